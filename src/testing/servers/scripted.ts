/** In-process loopback servers that do whatever a test tells them, however wrong. They need no system package. */
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import dnsPacket, { type Answer, type Packet } from 'dns-packet';

export interface Listening {
  port: number;
  /** Every TCP connection accepted so far. */
  sockets: Socket[];
  stop(): Promise<void>;
}

export async function listen(server: Server, host = '127.0.0.1', port = 0): Promise<Listening> {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(port, host), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    sockets,
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export interface Query {
  name: string;
  type: string;
  over: 'udp' | 'tcp';
  packet: Packet;
  wire: Buffer;
}

/** The packets to send back: none, one or several. */
export type DnsScript = (query: Query) => Buffer | Buffer[] | undefined | Promise<Buffer | undefined>;

export interface ScriptedDns {
  /** For the `resolver` option. */
  address: string;
  queries: Query[];
  stop(): Promise<void>;
}

export const RCODE = { FORMERR: 1, SERVFAIL: 2, NXDOMAIN: 3, REFUSED: 5 };

export function replyTo({ packet }: Query, parts: Packet = {}): Buffer {
  return dnsPacket.encode({ type: 'response', id: packet.id, questions: packet.questions, ...parts });
}

export function answerFrom(records: Answer[]): (query: Query) => Buffer {
  return (query) => {
    const here = records.filter(({ name }) => name === query.name);
    const answers = here.filter(({ type }) => type === query.type || type === 'CNAME');
    return replyTo(query, { answers, flags: here.length > 0 ? 0 : RCODE.NXDOMAIN });
  };
}

/** A UDP socket and a TCP server on one free port. */
export async function listenOnBoth(server: Server) {
  for (;;) {
    const tcp = await listen(server);
    const udp = createSocket('udp4');
    try {
      await once(udp.bind(tcp.port, '127.0.0.1'), 'listening');
    } catch {
      udp.close();
      await tcp.stop();
      continue;
    }
    const stop = async (): Promise<void> => {
      await Promise.all([once(udp.close(), 'close'), tcp.stop()]);
    };
    return { udp, port: tcp.port, stop };
  }
}

export async function startScriptedDns(script: DnsScript): Promise<ScriptedDns> {
  const queries: Query[] = [];
  let stopped = false;
  const repliesTo = async (wire: Buffer, over: Query['over']): Promise<Buffer[]> => {
    const packet = dnsPacket.decode(wire);
    const { name = '', type = '' } = packet.questions?.[0] ?? {};
    const query = { name: name === '.' ? '' : name, type, over, packet, wire };
    queries.push(query);
    const replies = [(await script(query)) ?? []].flat();
    return stopped ? [] : replies;
  };
  const { udp, port, stop } = await listenOnBoth(
    createServer((socket) =>
      socket.once('data', async (framed) => {
        for (const reply of await repliesTo(framed.subarray(2), 'tcp')) {
          socket.write(Buffer.of(reply.length >> 8, reply.length & 0xff));
          socket.write(reply);
        }
        socket.end();
      }),
    ),
  );
  udp.on('message', async (wire, from) => {
    for (const reply of await repliesTo(wire, 'udp')) udp.send(reply, from.port, from.address);
  });
  return {
    address: `127.0.0.1:${port}`,
    queries,
    stop() {
      stopped = true;
      return stop();
    },
  };
}
