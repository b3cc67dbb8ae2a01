import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { packagePath } from '../../base/package.js';
import { scratchDirectory } from '../../testing/cli.js';
import { exported, PATIENTLY } from '../../testing/crawls.js';
import { stoppedAfterUse } from '../../testing/lifetime.js';
import {
  type DnsWorld,
  refusingPast,
  startDnsWorld,
  startFront,
  unboundSettingsIn,
  withSpecialNames,
} from '../../testing/servers/dns-world.js';
import { startPublishers } from '../../testing/servers/publishers.js';
import { RCODE } from '../../testing/servers/scripted.js';
import { startUnbound } from '../../testing/servers/unbound.js';
import { crawl } from '../crawl.js';
import { CrawlStopped } from '../options.js';

vi.setConfig({ testTimeout: 240_000, hookTimeout: 120_000 });

let world: DnsWorld;
beforeAll(async () => {
  world = await startDnsWorld(1000);
});
afterAll(() => world.stop());

/** With no retry, so that a row which our own trouble spoiled would stay. */
function sweepOf(list: string[], resolver: { address: string }, options = {}) {
  const db = join(scratchDirectory(), 'crawl.db');
  const notices: string[] = [];
  const speeds: number[] = [];
  const finished = crawl(list, {
    ...{ db, resolver: [resolver.address], dnsOnly: true, dnsRate: 0, retries: 0 },
    onNotice: (notice) => notices.push(notice),
    onProgress: ({ dnsSlowedTo }) => dnsSlowedTo && speeds.push(dnsSlowedTo),
    ...options,
  });
  const undecided = async () => (await exported(db)).filter(({ verdict }) => verdict === 'inconclusive');
  return { finished, notices, speeds, undecided: async () => (await undecided()).map(({ domain }) => domain) };
}

test.each([
  ['its defaults, which they fill', true],
  ['the settings in the docs, which they do not', false],
])('lame domains alone are inconclusive behind Unbound with %s', async (_, isStock) => {
  const settings = isStock ? '' : unboundSettingsIn(packagePath('docs/crawling.md'));
  const unbound = stoppedAfterUse(await world.startResolver({ hasLame: true, settings }));
  const healthy = world.domains.filter((domain) => !world.lame.includes(domain)).slice(0, 600);
  // More than the 1,000 of its wait-limit.
  const lame = Array.from({ length: 1200 }, (_, index) => `s${index}.${world.lame[index % world.lame.length]}`);
  const list = healthy.flatMap((domain, index) => [...lame.slice(2 * index, 2 * index + 2), domain]);
  const { finished, undecided, notices } = sweepOf(list, unbound, { concurrency: 400 });
  expect((await finished).verdicts).toMatchObject({ absent: healthy.length });
  expect(await undecided()).toEqual(lame.toSorted());
  expect(notices.join().includes('wait-limit'), notices.join('\n')).toBe(isStock);
});

test('a resolver that refuses past 100 questions a second slows the crawl, and every row is right', async () => {
  const front = stoppedAfterUse(await startFront(stoppedAfterUse(await world.startResolver()), refusingPast(100)));
  const { finished, notices, speeds } = sweepOf(world.domains.slice(0, 300), front);
  expect((await finished).verdicts).toMatchObject({ absent: 300 });
  expect(front.queries.length).toBeLessThan(1.5 * 900);
  expect(notices.join()).toContain('slowing to');
  expect(Math.min(...speeds)).toBeLessThan(100);
});

test("so does Unbound's own limit, which drops questions", async () => {
  const unbound = stoppedAfterUse(
    await world.startResolver({ settings: '  ip-ratelimit: 100\n  ip-ratelimit-factor: 0' }),
  );
  const { finished, notices } = sweepOf(world.domains.slice(0, 300), unbound);
  expect((await finished).verdicts).toMatchObject({ absent: 300 });
  expect(notices.join()).toContain('slowing to');
});

test('refusals spoil no audit either', async () => {
  const { nsd, nginx, domains } = stoppedAfterUse(await startPublishers({ count: 25 }));
  const front = stoppedAfterUse(await startFront(stoppedAfterUse(await startUnbound(nsd)), refusingPast(30)));
  const toNginx = { ca: nginx.ca, connectTo: [nginx.connectTo], allowPrivate: true, rate: 0, ipRate: 0 };
  const { finished, notices } = sweepOf(domains, front, { ...toNginx, dnsOnly: false });
  expect((await finished).verdicts).toMatchObject({ pass: 25 });
  expect(notices.join()).toContain('slowing to');
});

async function outage(how: number | 'silence', patience: number) {
  const state = { asked: 0, isBack: false };
  const failing = () => (++state.asked > 300 && !state.isBack ? how : undefined);
  const through = stoppedAfterUse(await startFront(world.nsd, failing));
  // A block list is one more thing that it answers from by itself.
  const settings = `${unboundSettingsIn(packagePath('docs/crawling.md'))}  local-zone: "blocked." always_nxdomain`;
  const unbound = stoppedAfterUse(await world.startResolver({ through, settings }));
  const list = withSpecialNames(world.domains.slice(0, 300)).flatMap((name, index) => [name, `n${index}.blocked`]);
  return { state, list, ...sweepOf(list, unbound, { patience, dnsRate: 500 }) };
}

test.each([RCODE.SERVFAIL, 'silence'] as const)(
  'an outage (%s) stops the crawl and stores nothing, though Unbound still answers for .localhost and .onion',
  async (how) => {
    const { finished, undecided } = await outage(how, 1);
    await expect(finished).rejects.toThrow(CrawlStopped);
    expect(await undecided()).toEqual([]);
  },
);

test('after an outage, the failures that Unbound has cached are not stored', async () => {
  const { state, list, finished, notices } = await outage(RCODE.SERVFAIL, 60);
  await vi.waitFor(() => expect(notices.join()).toContain('DNS has stopped answering'), PATIENTLY);
  state.isBack = true;
  expect((await finished).verdicts).toMatchObject({ absent: list.length });
  expect(notices).toContain('DNS answers again; going on');
});
