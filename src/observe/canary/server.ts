import { once } from 'node:events';
import { createServer as createPlainServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { Socket } from 'node:net';
import { codeOf, messageOf, UsageError } from '../../base/errors.js';
import type { Visit } from '../../model/canary.js';
import { formatHostPort } from '../../net/options.js';
import type { CanarySettings } from './settings.js';

/** A query is a few hundred bytes. */
const BODY_BYTES = 2 ** 16;
const CONNECTIONS = 1024;

const CAUSES: Record<string, string> = {
  EADDRINUSE: 'the port is in use',
  EACCES: 'permission denied; choose a port above 1023, or use --canary-listen behind a proxy',
  EADDRNOTAVAIL: 'this machine does not have that address',
};

interface Callbacks {
  onVisit(visit: Visit, response: ServerResponse): void;
  onEmptyConnection(): void;
}

function receive(request: IncomingMessage, response: ServerResponse, { onVisit }: Callbacks): void {
  const chunks: Buffer[] = [];
  let bytes = 0;
  request.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= BODY_BYTES) chunks.push(chunk);
    else if (!response.headersSent) response.writeHead(413, { connection: 'close' }).end();
  });
  request.on('end', () => {
    if (bytes > BODY_BYTES) return;
    const { method = 'GET', url: path = '/' } = request;
    const fields = Object.entries(request.headers).map(([name, value]) => [name, [value].flat().join(', ')]);
    onVisit({ method, path, headers: Object.fromEntries(fields), body: Buffer.concat(chunks).toString() }, response);
  });
}

/** The only listening socket of an audit. Resolves to the function that closes it. */
export async function serve({ listen, tls }: CanarySettings, callbacks: Callbacks): Promise<() => Promise<void>> {
  const server = tls ? createTlsServer(tls) : createPlainServer();
  const sockets = new Set<Socket>();
  const used = new WeakSet<Socket>();
  server.maxConnections = CONNECTIONS;
  // Closing an idle connection just as the node reuses it would lose a query, and look like the end of a loop.
  server.keepAliveTimeout = 0;
  server.on('connection', (socket: Socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
  });
  // A caller that rejects our certificate leaves during the handshake, or just after it.
  server.on('tlsClientError', callbacks.onEmptyConnection);
  server.on('secureConnection', (socket: Socket) => {
    socket.on('close', () => used.has(socket) || callbacks.onEmptyConnection());
  });
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    used.add(request.socket);
    receive(request, response, callbacks);
  });
  await once(server.listen(listen), 'listening').catch((error) => {
    const place = listen.host ? formatHostPort({ host: listen.host, port: listen.port }) : `port ${listen.port}`;
    throw new UsageError(`the canary cannot listen on ${place}: ${CAUSES[codeOf(error)] ?? messageOf(error)}`);
  });
  return async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    for (const socket of sockets) socket.destroy();
    await closed;
  };
}
