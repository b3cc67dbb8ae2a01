import { createHash } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { signUnderPrivateRoot } from './bind.js';
import type { Daemon } from './daemon.js';
import { startNsd } from './nsd.js';
import { RCODE, replyTo, type ScriptedDns, startScriptedDns } from './scripted.js';
import { startStockUnbound } from './unbound.js';

/** In no order, as a ranking has them: sorted names would flatter the database's index. */
export function nthLabel(index: number): string {
  return createHash('md5').update(`${index}`).digest('hex').slice(0, 12);
}

export interface DnsWorld {
  nsd: Daemon;
  /** Of every five, two are in a signed zone, and one has a wildcard TXT record. None publishes. */
  domains: string[];
  /** Three in a hundred of them. */
  lame: string[];
  /** A new resolver, with nothing in its cache. With `hasLame`, it finds the servers of `lame` silent. */
  startResolver(how?: { hasLame?: boolean; settings?: string }): Promise<Daemon>;
  stop(): Promise<void>;
}

/** Registered domains under a private root, on NSD. */
export async function startDnsWorld(count: number): Promise<DnsWorld> {
  const domains = Array.from({ length: count }, (_, index) => `${nthLabel(index)}.${index % 5 < 2 ? 'example' : 'test'}`);
  const lame = domains.filter((_, index) => [16, 49, 82].includes(index % 100));
  const lines = domains.flatMap((domain, index) => [
    `${domain}. A 127.0.0.1`,
    ...(index % 5 === 2 ? [`*.${domain}. TXT "v=spf1 -all"`] : []),
  ]);
  const under = (top: string): string => lines.filter((line) => line.includes(`.${top}. `)).join('\n');
  const { zones, trustAnchor } = await signUnderPrivateRoot({
    example: { records: under('example'), nsec3: {} },
    test: { records: under('test'), unsigned: true },
  });
  const nsd = await startNsd(zones);
  const silent = createSocket('udp4');
  await once(silent.bind(0, '127.0.0.1'), 'listening');
  const healthy = { '.': nsd.port, example: nsd.port, test: nsd.port };
  const all = { ...healthy, ...Object.fromEntries(lame.map((domain) => [domain, silent.address().port])) };
  return {
    nsd,
    domains,
    lame,
    startResolver: ({ hasLame, settings } = {}) => startStockUnbound(hasLame ? all : healthy, trustAnchor, settings),
    stop: async () => void (await Promise.all([nsd.stop(), once(silent.close(), 'close')])),
  };
}

/** Stands before a resolver, and answers REFUSED once a second has had `perSecond` questions, refused ones included. */
export async function startRefusingFront(resolver: { port: number }, perSecond: () => number): Promise<ScriptedDns> {
  const window = { second: 0, questions: 0 };
  return startScriptedDns(async (query) => {
    const second = Math.floor(performance.now() / 1000);
    if (second !== window.second) Object.assign(window, { second, questions: 0 });
    if (++window.questions > perSecond()) return replyTo(query, { flags: RCODE.REFUSED });
    const socket = createSocket('udp4').unref();
    socket.send(query.wire, resolver.port, '127.0.0.1');
    const [reply] = await once(socket, 'message', { signal: AbortSignal.timeout(10_000) }).catch(() => []);
    socket.close();
    return reply;
  });
}
