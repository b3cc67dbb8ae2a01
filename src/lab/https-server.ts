import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { createSecureContext, TLSSocket } from 'node:tls';
import { messageOf } from '../base/errors.js';
import { hostOf } from '../base/names.js';
import type { Authority } from './authority.js';
import { sendReply } from './http-reply.js';
import { type Listener, LOOPBACK, listen } from './listener.js';
import type { Log } from './request-log.js';
import type { Reply } from './scenario.js';
import type { Site } from './site.js';

const NOT_FOUND: Reply = { status: 404, headers: { 'content-type': 'text/plain' }, body: 'Not found\n' };
const PLAIN_REFUSAL = 'HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Length: 0\r\n\r\n';
const OLD_TLS = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1' } as const;
const HANDSHAKE_RECORD = 22;
const RECORD_HEADER = 5;

/** The server name in a ClientHello (RFC 8446, section 4.1.2). Node's SNI callback comes too late to speak plain HTTP. */
function serverNameIn(hello: Buffer): string | undefined {
  let offset = RECORD_HEADER + 4 + 2 + 32;
  // The session id, the cipher suites and the compression methods.
  for (const width of [1, 2, 1]) offset += width + hello.readUIntBE(offset, width);
  for (offset += 2; offset < hello.length; offset += 4 + hello.readUInt16BE(offset + 2)) {
    if (hello.readUInt16BE(offset) !== 0) continue;
    return hello.toString('latin1', offset + 9, offset + 9 + hello.readUInt16BE(offset + 7)).toLowerCase();
  }
  return undefined;
}

/** The first TLS record, which is left on the socket. It never comes if the client leaves first. */
function peekRecord(socket: Socket): Promise<Buffer> {
  return new Promise((resolve) => {
    let received = Buffer.alloc(0);
    socket.on('data', function gather(chunk) {
      received = Buffer.concat([received, chunk]);
      const isPartial = received.length < RECORD_HEADER || received.length < RECORD_HEADER + received.readUInt16BE(3);
      if (received[0] === HANDSHAKE_RECORD && isPartial) return;
      socket.off('data', gather).pause().unshift(received);
      resolve(received);
    });
  });
}

/** One port for every host and port: the server name picks the certificate, and the Host header picks the route. */
export function serveHttps(
  siteOf: (host: string) => Site | undefined,
  authority: Authority,
  port: number,
  log: Log,
): Promise<Listener> {
  const answer = async (req: IncomingMessage, res: ServerResponse): Promise<void> => {
    const { method = 'GET', headers } = req;
    const url = new URL(`https://${headers.host}${req.url}`);
    const host = hostOf(url);
    const body = await buffer(req);
    log({ protocol: 'https', host, method, url: url.href, headers, body: body.toString() });
    const reply = await siteOf(host)?.replyTo({ method, url, headers, body, req, res });
    if (reply !== 'handled') await sendReply(res, reply ?? NOT_FOUND, url.pathname);
  };
  const http = createServer({ keepAliveTimeout: 30_000 }, (req, res) => {
    answer(req, res).catch((error) => {
      if (res.headersSent) res.destroy();
      else res.writeHead(500, { 'content-type': 'text/plain' }).end(`The lab failed: ${messageOf(error)}\n`);
    });
  });

  const greet = async (socket: Socket): Promise<unknown> => {
    const hello = await peekRecord(socket);
    if (hello[0] !== HANDSHAKE_RECORD) return socket.resume().end(PLAIN_REFUSAL);
    const host = serverNameIn(hello) ?? LOOPBACK;
    log({ protocol: 'tls', host });
    const fault = siteOf(host)?.tlsFaultOf(host);
    if (fault === 'plain-http') return socket.resume().end(PLAIN_REFUSAL);
    if (fault === 'stall') return socket.resume();
    if (fault === 'reset' || fault === 'refused') return socket.resetAndDestroy();
    const credentials = await authority.certificateFor(host, fault);
    if (socket.destroyed) return undefined;
    const secureContext = createSecureContext({ ...credentials, ...(fault === 'old-tls' && OLD_TLS) });
    const secure = new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols: ['http/1.1'] });
    return http.emit('connection', secure);
  };
  return listen(port, (socket) => greet(socket).catch(() => socket.destroy()));
}
