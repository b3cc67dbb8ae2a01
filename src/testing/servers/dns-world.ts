import { createHash } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { signUnderPrivateRoot } from './bind.js';
import type { Daemon } from './daemon.js';
import { startNsd } from './nsd.js';
import { type Query, RCODE, replyTo, type ScriptedDns, startScriptedDns } from './scripted.js';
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
  /** A new Unbound, which reaches NSD directly or `through` a front. With `hasLame`, the servers of `lame` are silent. */
  startResolver(how?: { hasLame?: boolean; settings?: string; through?: { address: string } }): Promise<Daemon>;
  stop(): Promise<void>;
}

/** Registered domains under a private root, on NSD. */
export async function startDnsWorld(count: number): Promise<DnsWorld> {
  const domains = Array.from(
    { length: count },
    (_, index) => `${nthLabel(index)}.${index % 5 < 2 ? 'example' : 'test'}`,
  );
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
  const lameServers = Object.fromEntries(lame.map((domain) => [domain, silent.address().port]));
  return {
    nsd,
    domains,
    lame,
    startResolver({ hasLame, settings, through = nsd } = {}) {
      const port = Number(through.address.split(':')[1]);
      return startStockUnbound(
        { '.': port, example: port, test: port, ...(hasLame && lameServers) },
        trustAnchor,
        settings,
      );
    },
    stop: async () => void (await Promise.all([nsd.stop(), once(silent.close(), 'close')])),
  };
}

/** Passes each question on to a server, unless `turnAway` gives what to meet it with: a response code, or silence. */
export function startFront(
  server: { port: number },
  turnAway: (query: Query) => number | 'silence' | undefined,
): Promise<ScriptedDns> {
  return startScriptedDns(async (query) => {
    const flags = turnAway(query);
    if (flags === 'silence') return undefined;
    if (flags) return replyTo(query, { flags });
    const socket = createSocket('udp4').unref();
    socket.send(query.wire, server.port, '127.0.0.1');
    const [reply] = await once(socket, 'message', { signal: AbortSignal.timeout(10_000) }).catch(() => []);
    socket.close();
    return reply;
  });
}

/** For `startFront`: REFUSED once a second has had so many questions, refused ones included. */
export function refusingPast(perSecond: number): () => number | undefined {
  const window = { second: 0, questions: 0 };
  return () => {
    const second = Math.floor(performance.now() / 1000);
    if (second !== window.second) Object.assign(window, { second, questions: 0 });
    return ++window.questions > perSecond ? RCODE.REFUSED : undefined;
  };
}

/** Names that Unbound answers for by itself, spread through a list. */
export function withSpecialNames(domains: string[]): string[] {
  return domains.flatMap((domain, index) =>
    index % 10 === 0 ? [domain, `${nthLabel(index)}.${index % 20 ? 'onion' : 'localhost'}`] : domain,
  );
}

/** The Unbound settings that a page of the docs recommends. */
export function unboundSettingsIn(page: string): string {
  const settings = /^```\w*\n(server:\n.*?)^```/ms.exec(readFileSync(page, 'utf8'))?.[1];
  if (!settings) throw new Error(`${page} has no Unbound settings`);
  return settings;
}
