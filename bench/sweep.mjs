import { writeFileSync } from 'node:fs';
import { encodeQuery } from '../dist/net/dns-wire.js';
import { DEFAULT_PROTOCOLS } from '../dist/protocols/index.js';
import { nthLabel } from './.build/testing/servers/dns-world.js';
import { startNsd, zoneText } from './.build/testing/servers/nsd.js';
import {
  atLeast,
  atMost,
  costOf,
  medians,
  NO_LIMITS,
  scratchFile,
  timedCrawl,
  timedWithCpu,
  whole,
} from './measure.mjs';

/** What a crawl asks by default. */
export const RECORDS = DEFAULT_PROTOCOLS.flatMap(({ records }) => records);

export function absentDomains(count) {
  return Array.from({ length: count }, (_, index) => `${nthLabel(index)}.test`);
}

/** A sweep's own queries, flags and all, 100 at a time. Its rate and CPU time are for each domain, as a crawl's are. */
export async function dnsperf({ port }, domains) {
  const queries = domains.flatMap((domain) =>
    RECORDS.map(({ prefix, type }) => encodeQuery({ name: `${prefix}.${domain}`, type }, true, false)),
  );
  const file = scratchFile();
  writeFileSync(file, Buffer.concat(queries.flatMap((query) => [Buffer.of(0, query.length), query])));
  const args = ['-s', '127.0.0.1', '-p', String(port), '-B', '-d', file, '-n', '1', '-q', '100'];
  const { stdout, seconds, cpuSeconds } = await timedWithCpu('dnsperf', args);
  return {
    seconds,
    perSecond: Number(/Queries per second:\s+([\d.]+)/.exec(stdout)[1]) / RECORDS.length,
    cpuMicroseconds: (cpuSeconds * 1e6) / domains.length,
  };
}

export function timedSweep(resolver, domains, expected = { absent: domains.length }, flags = NO_LIMITS) {
  return timedCrawl(scratchFile(domains), ['--dns-only', '--resolver', resolver.address, ...flags], expected);
}

export async function sweep({ rounds, scale }) {
  const nsd = await startNsd({ test: zoneText('test', 'ns A 127.0.0.1') });
  try {
    const domains = absentDomains(1_000_000 * scale);
    const some = domains.slice(0, domains.length / 10);
    const { floor, small, large } = await medians(rounds, {
      floor: () => dnsperf(nsd, domains.slice(0, some.length * 3)),
      small: () => timedSweep(nsd, some),
      large: () => timedSweep(nsd, domains),
    });
    const rowOf = (count, run) => ({
      work: `Sweep of ${whole(count)} plain denials, straight from NSD`,
      measured: `${whole(run.perSecond * RECORDS.length)} questions/s; ${costOf(run)}`,
      floor: `dnsperf: ${whole(floor.perSecond * RECORDS.length)}/s`,
      ...atLeast(run.perSecond / floor.perSecond, 0.35),
    });
    return [
      rowOf(some.length, small),
      rowOf(domains.length, large),
      {
        work: 'Peak memory of those sweeps',
        measured: `${whole(small.megabytes)} MB and ${whole(large.megabytes)} MB`,
        target: 'at most 300 MB',
        isMet: Math.max(small.megabytes, large.megabytes) <= 300,
      },
      {
        work: 'Time for each domain in the larger sweep',
        measured: `${whole(1e6 / large.perSecond)} µs`,
        floor: `the smaller: ${whole(1e6 / small.perSecond)} µs`,
        ...atMost(small.perSecond / large.perSecond, 1.3),
      },
    ];
  } finally {
    await nsd.stop();
  }
}
