import { startNginx } from './.build/testing/servers/nginx.js';
import { startNsd, zoneText } from './.build/testing/servers/nsd.js';
import { costOf, medians, NO_LIMITS, scratchFile, timedCrawl, whole } from './measure.mjs';

/** What most of a full crawl is: sites that answer, and publish nothing. */
export async function probes({ rounds, scale }) {
  const domains = Array.from({ length: 4000 * scale }, (_, index) => `s${index}.crawl.test`);
  const nsd = await startNsd({ test: zoneText('test', domains.map((domain) => `${domain}. A 127.0.0.1`).join('\n')) });
  const nginx = await startNginx({ names: ['*.crawl.test'] });
  try {
    const list = scratchFile(domains);
    const flags = ['--resolver', nsd.address, '--ca', nginx.caFile, '--connect-to', nginx.connectTo, '--allow-private'];
    const { run } = await medians(rounds, {
      run: () => timedCrawl(list, [...flags, ...NO_LIMITS], { absent: domains.length }),
    });
    const work = `Full probes of ${whole(domains.length)} sites that publish nothing`;
    return [{ work, measured: `${whole(run.perSecond)}/s; ${costOf(run)}` }];
  } finally {
    await Promise.all([nsd.stop(), nginx.stop()]);
  }
}
