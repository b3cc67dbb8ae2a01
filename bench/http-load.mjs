import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** One kept-alive connection. An HTTP library would cost as much as the server that it is to measure. */
async function openClient(origin) {
  const { hostname, port, host } = new URL(origin);
  const socket = connect({ host: hostname, port, noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  let heard = '';
  let pending;
  socket.on('error', (error) => pending.reject(error));
  socket.on('data', (chunk) => {
    heard += chunk;
    const bodyAt = heard.indexOf('\r\n\r\n') + 4;
    if (bodyAt < 4 || heard.length - bodyAt < Number(/content-length: (\d+)/i.exec(heard)?.[1])) return;
    if (heard.startsWith('HTTP/1.1 200')) pending.resolve();
    else pending.reject(new Error(heard));
    heard = '';
  });
  const get = (path) =>
    new Promise((resolve, reject) => {
      pending = { resolve, reject };
      socket.write(`GET ${path} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    });
  return { get, close: () => socket.destroy() };
}

/** Asks for `nextPath()` until time is up or it gives none. Any status but 200 throws. `pause` is in milliseconds. */
export async function load(origin, nextPath, { seconds = Number.POSITIVE_INFINITY, connections = 1, pause = 0 }) {
  const clients = await Promise.all(Array.from({ length: connections }, () => openClient(origin)));
  const start = performance.now();
  const times = [];
  const keepAsking = async ({ get, close }) => {
    for (let path = nextPath(); path && performance.now() - start < seconds * 1000; path = nextPath()) {
      const sent = performance.now();
      await get(path);
      times.push(performance.now() - sent);
      if (pause) await sleep(pause);
    }
    close();
  };
  await Promise.all(clients.map(keepAsking));
  const elapsed = (performance.now() - start) / 1000;
  return {
    seconds: elapsed / times.length,
    perSecond: times.length / elapsed,
    p99: Float64Array.from(times).sort()[Math.floor(times.length * 0.99)],
  };
}
