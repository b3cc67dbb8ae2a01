import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startPublishers } from './.build/testing/servers/publishers.js';
import { startRedis } from './.build/testing/servers/redis.js';
import { ASSAY, costOf, medians, NO_LIMITS, scratchFile, timedCrawl, whole } from './measure.mjs';
import { absentDomains } from './sweep.mjs';

/** The coordinator's own cost for each domain, which bounds how many workers it can feed. */
export async function workers({ rounds, scale }) {
  const [publishers, redis] = await Promise.all([startPublishers({ count: 1000 * scale }), startRedis()]);
  const worker = spawn(process.execPath, [ASSAY, 'worker', '--redis', redis.url], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  try {
    await once(worker.stderr, 'data');
    const flags = [...publishers.flags(publishers.nsd.address), ...NO_LIMITS, '--redis', redis.url];
    const [absent, pass] = [300_000 * scale, publishers.domains.length];
    const { sweep, audits } = await medians(rounds, {
      sweep: () => timedCrawl(scratchFile(absentDomains(absent)), [...flags, '--dns-only'], { absent }),
      audits: () => timedCrawl(scratchFile(publishers.domains), flags, { pass }),
    });
    return [
      [`Sweep of ${whole(absent)} absent domains`, sweep],
      [`Full audits of ${whole(pass)} publishers`, audits],
    ].map(([work, run]) => ({
      work: `${work} through Redis and one worker`,
      measured: `${whole(run.perSecond)} domains/s; the coordinator: ${costOf(run)}`,
    }));
  } finally {
    worker.kill();
    await Promise.all([publishers.stop(), redis.stop()]);
  }
}
