import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { codeOf, UsageError } from '../base/errors.js';

export const LOOPBACK = '127.0.0.1';

export interface Listener {
  port: number;
  close(): Promise<void>;
}

export function portError(port: number, error: unknown): unknown {
  const cause = { EADDRINUSE: 'it is in use', EACCES: 'permission denied' }[codeOf(error)];
  return cause ? new UsageError(`cannot listen on port ${port}: ${cause}`) : error;
}

/** A TCP server on loopback that ends its connections when it closes. */
export async function listen(port: number, serve: (socket: Socket) => void): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
    serve(socket);
  });
  await once(server.listen({ port, host: LOOPBACK, backlog: 4096 }), 'listening').catch((error) => {
    throw portError(port, error);
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** A port that refuses connections. It is the near end of a connection of ours, so no other server is given it. */
export async function holdClosedPort(): Promise<Listener> {
  const far = await listen(0, () => {});
  const near = connect({ host: LOOPBACK, port: far.port, localAddress: LOOPBACK });
  await once(near, 'connect');
  return {
    port: near.localPort as number,
    close() {
      near.destroy();
      return far.close();
    },
  };
}
