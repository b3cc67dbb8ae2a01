import { LRUCache } from 'lru-cache';
import { LIMITS } from '../base/limits.js';
import type { HttpConnection } from './http-connection.js';

/** Keeps a connection to each origin between the transports of one network. An idle one holds no process open. */
export class ConnectionPool {
  private readonly idle = new LRUCache<string, HttpConnection>({
    max: LIMITS.idleConnections,
    ttl: LIMITS.idleSeconds * 1000,
    ttlAutopurge: true,
    dispose: (connection, _, cause) => cause !== 'delete' && connection.close(),
  });

  take(origin: string): HttpConnection | undefined {
    const connection = this.idle.get(origin);
    this.idle.delete(origin);
    connection?.handshake.socket.ref();
    return connection;
  }

  keep(origin: string, connection: HttpConnection): void {
    connection.handshake.socket.unref();
    this.idle.set(origin, connection);
  }

  close(): void {
    for (const origin of [...this.idle.keys()]) this.take(origin)?.close();
  }
}
