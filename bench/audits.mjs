import { NETWORK_DEFAULTS } from '../dist/net/options.js';
import { startPublishers } from './.build/testing/servers/publishers.js';
import { againstCurl, curl } from './curl.mjs';
import { delayTcp, delayUdp } from './delay.mjs';
import { atLeast, medians, NO_LIMITS, scratchFile, timedCrawl, whole } from './measure.mjs';

const DELAY = 100;
const SILENT = '127.0.0.2';
const isSilent = (index) => index % 20 === 19;

export async function audits({ rounds, scale }) {
  const count = 2000 * scale;
  const publishers = await startPublishers({ count, addressOf: (index) => (isSilent(index) ? SILENT : '127.0.0.1') });
  const { nsd, nginx, domains } = publishers;
  const [slowWeb, slowDns] = await Promise.all([delayTcp(nginx.port, DELAY, SILENT), delayUdp(nsd.port, DELAY)]);
  try {
    const list = scratchFile(domains);
    const direct = [...publishers.flags(nsd.address), ...NO_LIMITS];
    const slow = ['--connect-to', `:443::${slowWeb.port}`, ...publishers.flags(slowDns.address), ...NO_LIMITS];
    const silent = domains.filter((_, index) => isSilent(index)).length;

    const { floor, plain, delayed } = await medians(rounds, {
      floor: () => curl(nginx, domains),
      plain: () => timedCrawl(list, direct, { pass: count }),
      delayed: () => timedCrawl(list, slow, { pass: count - silent, inconclusive: silent }),
    });
    const delayedRate = count / (delayed.seconds - NETWORK_DEFAULTS.timeout);
    return [
      againstCurl(`Full audits of ${whole(count)} publishers`, plain, floor, 0.42),
      {
        work: `The same, with ${DELAY} ms on each reply and 5% of hosts hanging`,
        measured: `${whole(delayedRate)}/s; ${delayed.seconds.toFixed(1)} s in all, ${whole(delayed.megabytes)} MB`,
        floor: `undelayed: ${whole(plain.perSecond)}/s`,
        ...atLeast(delayedRate / plain.perSecond, 0.5),
      },
    ];
  } finally {
    slowWeb.stop();
    slowDns.stop();
    await publishers.stop();
  }
}
