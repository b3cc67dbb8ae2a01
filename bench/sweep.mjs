import { createHash } from 'node:crypto';
import { PROTOCOLS } from '../dist/protocols/index.js';
import { startNsd, zoneText } from './.build/testing/servers/nsd.js';
import { atLeast, atMost, costOf, medians, NO_LIMITS, scratchFile, timed, timedCrawl, whole } from './measure.mjs';

/** In no order, as a ranking has them: sorted names would flatter the database's index. */
export function absentDomains(count) {
  return Array.from(
    { length: count },
    (_, index) => `${createHash('md5').update(`${index}`).digest('hex').slice(0, 12)}.test`,
  );
}

async function dnsperf(nsd, questions) {
  const args = ['-s', '127.0.0.1', '-p', String(nsd.port), '-d', questions, '-n', '1', '-q', '100', '-D'];
  const { stdout, seconds } = await timed('dnsperf', args);
  return { seconds, perSecond: Number(/Queries per second:\s+([\d.]+)/.exec(stdout)[1]) };
}

export async function sweep({ rounds, scale }) {
  const nsd = await startNsd({ test: zoneText('test', 'ns A 127.0.0.1') });
  try {
    const domains = absentDomains(1_000_000 * scale);
    const sweepOf = (names) => {
      const [list, absent] = [scratchFile(names), names.length];
      return () => timedCrawl(list, ['--dns-only', '--resolver', nsd.address, ...NO_LIMITS], { absent });
    };
    const some = domains.slice(0, domains.length / 10);
    const questions = scratchFile(
      domains
        .slice(0, some.length * 3)
        .flatMap((name) =>
          PROTOCOLS.flatMap(({ records }) => records).map((record) => `${record.prefix}.${name} ${record.type}`),
        ),
    );
    const { floor, small, large } = await medians(rounds, {
      floor: () => dnsperf(nsd, questions),
      small: sweepOf(some),
      large: sweepOf(domains),
    });
    const rowOf = (count, run) => ({
      work: `\`--dns-only\` sweep of ${whole(count)} absent domains`,
      measured: `${whole(run.perSecond * PROTOCOLS.length)} questions/s; ${costOf(run)}`,
      floor: `dnsperf: ${whole(floor.perSecond)}/s`,
      ...atLeast((run.perSecond * PROTOCOLS.length) / floor.perSecond, 0.25),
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
