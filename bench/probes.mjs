import { namesOf, startSites } from './.build/testing/servers/sites.js';
import { againstCurl, curl } from './curl.mjs';
import { atLeast, medians, NO_LIMITS, scratchFile, timedCrawl, whole } from './measure.mjs';

const MOST_MEGABYTES = 300;

/** What most of a full crawl is: sites that answer, and publish nothing. */
export async function probes({ rounds, scale }) {
  const [plain, shops, parked] = Object.entries({ plain: 3000, shop: 300, parked: 40 }).map(([kind, count]) =>
    namesOf(kind, Math.ceil(count * scale)),
  );
  const sites = await startSites([...plain, ...shops, ...parked]);
  const crawlOf = (domains, flags) => () =>
    timedCrawl(scratchFile(domains), [...sites.flags, ...flags], { absent: domains.length });
  try {
    const { floor, empty, heavy, paced, sentAway } = await medians(rounds, {
      floor: () => curl(sites.nginx, plain),
      empty: crawlOf(plain, NO_LIMITS),
      heavy: crawlOf(shops, NO_LIMITS),
      paced: crawlOf(plain.slice(0, parked.length), []),
      sentAway: crawlOf(parked, []),
    });
    return [
      againstCurl(`Full probes of ${whole(plain.length)} sites that publish nothing`, empty, floor, 0.7),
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
