import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { holdClosedPort } from '../../lab/listener.js';
import { launch, PATIENTLY, plainSite, publisher, verdictsOf, worldOf } from '../../testing/crawls.js';
import { closedAfterUse, stoppedAfterUse } from '../../testing/lifetime.js';
import { startRedis } from '../../testing/servers/redis.js';
import { connectRedis } from './connection.js';
import { PREFIX } from './protocol.js';

vi.setConfig({ testTimeout: 120_000 });

/** A Redis with a user of these rights. `url` is that user's, and `admin` may do anything. */
async function redisWith(rights: string, ...settings: string[]) {
  const server = stoppedAfterUse(await startRedis(...settings));
  const admin = new Redis(server.url).on('error', () => {});
  onTestFinished(() => admin.disconnect());
  await admin.call('ACL', 'SETUSER', 'crawler', 'on', '>secret', ...rights.split(' '));
  return { admin, port: server.port, url: `redis://crawler:secret@${server.address}` };
}

const MANAGED = '~assay:* +@all -@admin';

async function clusterNode() {
  const { port: bus } = closedAfterUse(await holdClosedPort());
  return { bus, ...(await redisWith(MANAGED, '--cluster-enabled', 'yes', '--cluster-port', String(bus))) };
}

async function expectCrawlThrough(url: string) {
  const { run, notices } = await worldOf(publisher('one'), publisher('two'));
  await launch(['worker', '--redis', url]).says('waiting for work');
  const rows = await run(['one.test', 'two.test', 'x.test'], { redis: url, rate: 50, ipRate: 200, dnsRate: 500 });
  expect(verdictsOf(rows)).toEqual(['pass', 'pass', 'absent']);
  expect(notices).toContain('1 worker at work');
}

test('a crawl needs no admin command', async () => {
  const { url, admin } = await redisWith(MANAGED);
  await expectCrawlThrough(url);
  expect(await admin.call('ACL', 'LOG')).toEqual([]);
});

test('a crawl runs on a cluster, through a node that does not hold its keys', async () => {
  const [entry, holder] = [await clusterNode(), await clusterNode()];
  await expect(connectRedis(entry.url)).rejects.toThrow('cluster mode');
  const slot = Number(await entry.admin.call('CLUSTER', 'KEYSLOT', PREFIX));
  await entry.admin.call('CLUSTER', 'ADDSLOTSRANGE', 0, slot - 1);
  await holder.admin.call('CLUSTER', 'ADDSLOTSRANGE', slot, 16_383);
  await entry.admin.call('CLUSTER', 'MEET', '127.0.0.1', holder.port, holder.bus);
  for (const { admin } of [entry, holder]) {
    await vi.waitFor(async () => expect(await admin.call('CLUSTER', 'INFO')).toContain('cluster_state:ok'), PATIENTLY);
  }
  await expectCrawlThrough(entry.url);
});

test.each(['-@scripting', '-@blocking', '-@stream', '-@transaction', '-info', 'resetkeys ~other:*'])(
  'a user with %s is told at the start what is needed',
  async (lack) => {
    const { url } = await redisWith(`${MANAGED} ${lack}`);
    await expect(connectRedis(url)).rejects.toThrow(/^cannot use Redis at 127.*it needs a user with/);
  },
);

test('a wait that a worker was asked for outlasts the data of Redis', async () => {
  const { url, admin } = await redisWith(MANAGED);
  const busy = { '/robots.txt': { status: 429, headers: { 'retry-after': '3600' } } };
  const { run, requestsTo } = await worldOf(plainSite('busy', { http: busy }));
  await launch(['worker', '--redis', url]).says('waiting for work');
  await run(['busy.test'], { redis: url });
  await admin.flushall();
  for (const redis of [url, undefined]) {
    expect((await run(['busy.test'], { redis, again: true }))['busy.test']?.reason).toBe('asked-to-wait');
  }
  expect(requestsTo('busy.test')).toHaveLength(1);
});
