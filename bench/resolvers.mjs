import { readFileSync } from 'node:fs';
import {
  refusingPast,
  startDnsWorld,
  startFront,
  unboundSettingsIn,
  withSpecialNames,
} from './.build/testing/servers/dns-world.js';
import { RCODE } from './.build/testing/servers/scripted.js';
import { atLeast, atMost, costOf, here, medians, whole } from './measure.mjs';
import { dnsperf, RECORDS, timedSweep } from './sweep.mjs';

const LIMIT = 100;
const OUTAGE = { afterQuestions: 300, seconds: 5 };

/** Linux counts it in hundredths of a second. */
function cpuMicrosecondsOf({ pid }) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15);
  return (Number(user) + Number(system)) * 10_000;
}

async function using(starting, measure) {
  const server = await starting;
  try {
    return await measure(server);
  } finally {
    await server.stop();
  }
}

/** Sweeps of registered domains through Unbound, which starts each with an empty cache. */
export function resolvers({ rounds, scale }) {
  return using(startDnsWorld(60_000 * scale), async ({ nsd, domains, lame, startResolver }) => {
    const verdicts = { absent: domains.length - lame.length, inconclusive: lame.length };
    const withLame = (settings) => () =>
      using(startResolver({ hasLame: true, settings }), (unbound) => timedSweep(unbound, domains, verdicts));
    const few = domains.slice(0, 400);
    const mixed = withSpecialNames(domains.slice(0, 1000));

    const refusing = (unbound) =>
      using(startFront(unbound, refusingPast(LIMIT)), async (front) => ({
        ...(await timedSweep(front, few)),
        questions: front.queries.length,
      }));
    const outage = () => {
      let [asked, end] = [0, 0];
      const failing = () => {
        if (++asked === OUTAGE.afterQuestions) end = Date.now() + OUTAGE.seconds * 1000;
        return Date.now() < end ? RCODE.SERVFAIL : undefined;
      };
      // With no retry, any row from the outage would stay, and spoil the count.
      const flags = ['--retries', '0'];
      return using(startFront(nsd, failing), (through) =>
        using(startResolver({ through }), (unbound) => timedSweep(unbound, mixed, undefined, flags)),
      );
    };
    const { floor, clean, stock, tuned, refused, paused } = await medians(rounds, {
      floor: () => using(startResolver(), (unbound) => dnsperf(unbound, domains.slice(0, domains.length / 3))),
      clean: () =>
        using(startResolver(), async (unbound) => ({
          ...(await timedSweep(unbound, domains)),
          resolverMicroseconds: cpuMicrosecondsOf(unbound) / domains.length,
        })),
      stock: withLame(''),
      tuned: withLame(unboundSettingsIn(here('../docs/crawling.md'))),
      refused: () => using(startResolver(), refusing),
      paused: outage,
    });

    const lameRow = (work, run) => ({
      work,
      measured: `${run.seconds.toFixed(1)} s, ${whole(run.megabytes)} MB; no healthy domain inconclusive`,
      floor: `none lame: ${clean.seconds.toFixed(1)} s`,
      ...atMost(run.seconds / clean.seconds, 7),
    });
    const needed = few.length * RECORDS.length;
    const atFullRate = (mixed.length * RECORDS.length) / 500;
    return [
      {
        work: `Sweep of ${whole(domains.length)} domains through a stock Unbound, by CPU`,
        measured: `${whole(clean.perSecond)} domains/s; ${costOf(clean)}; Unbound: ${whole(clean.resolverMicroseconds)} µs`,
        floor: `dnsperf: ${whole(floor.perSecond)} domains/s; ${whole(floor.cpuMicroseconds)} µs CPU each`,
        ...atLeast(floor.cpuMicroseconds / clean.cpuMicroseconds, 0.4),
      },
      lameRow('The same, with 3% lame', stock),
      lameRow('The same, with the recommended Unbound settings', tuned),
      {
        work: `${few.length} of them, through a resolver that refuses past ${LIMIT} questions a second`,
        measured: `${whole(refused.questions)} questions in ${refused.seconds.toFixed(1)} s; every row right`,
        floor: `${whole(needed)} questions`,
        ...atMost(refused.questions / needed, 1.5),
      },
      {
        work: `${whole(mixed.length)} names, some \`.localhost\` or \`.onion\`, with an outage of ${OUTAGE.seconds} s`,
        measured: `${paused.seconds.toFixed(1)} s; no inconclusive row`,
        floor: `the outage, and 500 questions/s: ${(atFullRate + OUTAGE.seconds).toFixed(1)} s`,
        ratio: (paused.seconds / (atFullRate + OUTAGE.seconds)).toFixed(2),
      },
    ];
  });
}
