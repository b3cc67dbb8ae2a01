import { namesOf, startSites } from './.build/testing/servers/sites.js';
import { againstCurl, curl } from './curl.mjs';
import { atLeast, atMost, costOf, medians, NO_LIMITS, scratchFile, timedCrawl, whole } from './measure.mjs';

const MOST_MEGABYTES = 300;

async function withTraffic(nginx, measure) {
  const before = nginx.accessLog().length;
  const run = await measure();
  const lines = nginx.accessLog().slice(before);
  return { ...run, requests: lines.length, connections: new Set(lines.map((line) => line.split(' ')[1])).size };
}

/** What most of a full crawl is: sites that answer, and publish nothing. */
export async function probes({ rounds, scale }) {
  const [plain, shops, parked] = Object.entries({ plain: 3000, shop: 300, parked: 30 }).map(([kind, count]) =>
    namesOf(kind, Math.ceil(count * scale)),
  );
  const sites = await startSites([...plain, ...shops, ...parked]);
  const crawlOf = (domains, flags) => () =>
    timedCrawl(scratchFile(domains), [...sites.flags, ...flags], { absent: domains.length });
  const each = (count) => (count / plain.length).toFixed(1);
  try {
    const { floor, empty, wide, heavy, paced, sentAway } = await medians(rounds, {
      floor: () => curl(sites.nginx, plain),
      empty: crawlOf(plain, NO_LIMITS),
      wide: () => withTraffic(sites.nginx, crawlOf(plain, [...NO_LIMITS, '--profile', 'all'])),
      heavy: crawlOf(shops, NO_LIMITS),
      paced: crawlOf(plain.slice(0, parked.length), []),
      sentAway: crawlOf(parked, []),
    });
    return [
      againstCurl(`Full probes of ${whole(plain.length)} sites that publish nothing`, empty, floor, 0.7),
      {
        work: 'The same, with `--profile all`',
        measured: `${costOf(wide)}; ${each(wide.requests)} requests on ${each(wide.connections)} connections each`,
        floor: `the default profiles: ${(empty.cpuMicroseconds / 1000).toFixed(1)} ms CPU each`,
        ...atMost(wide.cpuMicroseconds / empty.cpuMicroseconds, 1.5),
      },
      {
        work: `${whole(shops.length)} sites that answer every path with 2 MB of HTML`,
        measured: `${whole(heavy.megabytes)} MB; ${whole(heavy.perSecond)}/s`,
        floor: `sites that answer 404: ${whole(empty.megabytes)} MB`,
        ratio: (heavy.megabytes / empty.megabytes).toFixed(2),
        target: `at most ${MOST_MEGABYTES} MB`,
        isMet: heavy.megabytes <= MOST_MEGABYTES,
      },
      {
        work: `${whole(parked.length)} parked domains that redirect to one sales host, at the default rates`,
        measured: `${sentAway.perSecond.toFixed(1)}/s`,
        floor: `other sites on one address: ${paced.perSecond.toFixed(1)}/s`,
        ...atLeast(sentAway.perSecond / paced.perSecond, 0.9),
      },
    ];
  } finally {
    await sites.stop();
  }
}
