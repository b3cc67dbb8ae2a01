import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { integers } from '../net/dns-wire.js';
import { parseQuery, replyTo } from './dns-reply.js';
import { type Listener, LOOPBACK, listen, portError } from './listener.js';
import type { Log } from './request-log.js';
import type { Resolver } from './resolver.js';

/** A free TCP port may be taken for UDP. */
const PORT_TRIES = 10;

function serveStream(socket: Socket, respond: (wire: Buffer) => Buffer | undefined): void {
  let pending = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 2 && pending.length >= 2 + pending.readUInt16BE(0)) {
      const end = 2 + pending.readUInt16BE(0);
      const reply = respond(pending.subarray(2, end));
      if (reply) socket.write(Buffer.concat([integers([reply.length, 2]), reply]));
      pending = pending.subarray(end);
    }
  });
}

/** UDP and TCP on one port. */
export async function serveDns(resolver: Resolver, port: number, log: Log): Promise<Listener> {
  const respond = (wire: Buffer, transport: 'udp' | 'tcp'): Buffer | undefined => {
    const query = parseQuery(wire);
    if (!query) return undefined;
    log({ protocol: 'dns', transport, name: query.name, type: query.type });
    return replyTo(query, resolver, transport);
  };
  for (let tries = 1; ; tries++) {
    const tcp = await listen(port, (socket) => serveStream(socket, (wire) => respond(wire, 'tcp')));
    const udp = createSocket({ type: 'udp4', recvBufferSize: 2 ** 22 }, (wire, peer) => {
      const reply = respond(wire, 'udp');
      // A datagram that cannot be sent is lost, like any other.
      if (reply) udp.send(reply, peer.port, peer.address, () => {});
    });
    const close = async (): Promise<void> => {
      await Promise.all([tcp.close(), once(udp.close(), 'close')]);
    };
    try {
      await once(udp.bind(tcp.port, LOOPBACK), 'listening');
      return { port: tcp.port, close };
    } catch (error) {
      await close();
      if (port !== 0 || tries === PORT_TRIES) throw portError(tcp.port, error);
    }
  }
}
