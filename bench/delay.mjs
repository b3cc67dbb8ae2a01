import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const LOOPBACK = '127.0.0.1';

/** Holds back all that a TCP server sends, its part of the handshake included. At `silentAddress` nothing is ever sent. */
export async function delayTcp(port, delay, silentAddress) {
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: LOOPBACK, noDelay: true });
    client.on('error', () => {}).pipe(server);
    client.on('close', () => server.destroy());
    server.on('data', (chunk) => setTimeout(() => client.write(chunk), delay));
    server.on('error', () => {}).on('close', () => setTimeout(() => client.end(), delay));
  });
  await once(proxy.listen(0, LOOPBACK), 'listening');
  const silent = createServer((client) => client.on('error', () => {}).resume());
  await once(silent.listen(proxy.address().port, silentAddress), 'listening');
  return { port: proxy.address().port, stop: () => [proxy, silent].map((server) => server.close()) };
}

/** Holds back each reply of a DNS server. */
export async function delayUdp(port, delay) {
  const [front, back] = [0, 1].map(() => createSocket({ type: 'udp4', recvBufferSize: 2 ** 20 }));
  const askers = new Map();
  let next = 0;
  front.on('message', (query, from) => {
    next = (next + 1) % 0x10000;
    askers.set(next, { id: query.readUInt16BE(0), from });
    query.writeUInt16BE(next, 0);
    back.send(query, port, LOOPBACK);
  });
  back.on('message', (reply) => {
    const { id, from } = askers.get(reply.readUInt16BE(0));
    reply.writeUInt16BE(id, 0);
    setTimeout(() => front.send(reply, from.port, from.address), delay);
  });
  await Promise.all([front, back].map((socket) => once(socket.bind(0, LOOPBACK), 'listening')));
  return { address: `${LOOPBACK}:${front.address().port}`, stop: () => [front, back].map((socket) => socket.close()) };
}
