import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { assay, scratchDirectory } from '../testing/cli.js';
import { exported, launch, mostWithin, verdictsOf, whenDone } from '../testing/crawls.js';
import { stoppedAfterUse } from '../testing/lifetime.js';
import { type Plan, startPublishers } from '../testing/servers/publishers.js';
import { startRedis } from '../testing/servers/redis.js';
import { RCODE, replyTo, startScriptedDns } from '../testing/servers/scripted.js';
import { startUnbound } from '../testing/servers/unbound.js';

const NO_LIMITS = ['--rate', '0', '--ip-rate', '0', '--dns-rate', '0'];
vi.setConfig({ testTimeout: 180_000 });

/** Publishers on NSD and nginx, behind Unbound, and a list of them with as many names that do not exist. */
async function internet(plan: Plan) {
  const publishers = await startPublishers(plan);
  const unbound = await startUnbound(publishers.nsd);
  onTestFinished(async () => void (await Promise.all([publishers.stop(), unbound.stop()])));
  const dir = scratchDirectory();
  const [list, db] = [join(dir, 'list.txt'), join(dir, 'crawl.db')];
  writeFileSync(list, publishers.domains.flatMap((domain) => [domain, `no-${domain}`]).join('\n'));
  const command = (...flags: string[]) => ['crawl', list, '--db', db, ...publishers.flags(unbound.address), ...flags];
  const exportOf = async (file: string) => (await assay(['export', '--db', file])).stdout;
  const expectAsIfUndisturbed = async () => {
    expect((await assay(command(...NO_LIMITS, '--db', `${db}.clean`))).code).toBe(0);
    expect(await exportOf(db)).toBe(await exportOf(`${db}.clean`));
  };
  return { ...publishers, db, command, expectAsIfUndisturbed };
}

async function cluster(size: number) {
  const redis = stoppedAfterUse(await startRedis());
  const workers = Array.from({ length: size }, () => launch(['worker', '--redis', redis.url]));
  await Promise.all(workers.map((worker) => worker.says('waiting for work')));
  return { redis, workers, flags: ['--redis', redis.url] };
}

const fieldsIn = (nginx) => nginx.accessLog().map((line) => line.split(' '));

const withHints = { count: 40, hintsOf: (index: number) => (index % 10 === 0 ? ['api'] : []) };

/** Slow enough that there is time to kill something. */
const PACED = ['--rate', '0', '--ip-rate', '25'];

test('crawls NSD behind Unbound, and nginx', async () => {
  const robots = 'location = /robots.txt { if ($host = p1.crawl.test) { return 200 "User-agent: *\\nDisallow: /"; } }';
  const { command, db, nginx } = await internet({ ...withHints, count: 3, directives: robots });
  expect((await assay(command())).code).toBe(0);
  expect((await exported(db)).map(({ domain, verdict, source }) => `${domain} ${verdict} ${source}`)).toEqual([
    'api.p0.crawl.test pass subdomain',
    ...[0, 1, 2].map((index) => `no-p${index}.crawl.test absent list`),
    'p0.crawl.test pass list',
    'p1.crawl.test excluded list',
    'p2.crawl.test pass list',
  ]);
  expect(new Set(fieldsIn(nginx).map((line) => line[1])).size).toBe(4);
});

test('stops, and marks nothing, when Unbound loses the servers behind it', async () => {
  const { command, db, nsd } = await internet({ count: 100 });
  const crawler = launch(command('--dns-rate', '60', '--concurrency', '4', '--patience', '1', '--timeout', '5'));
  await whenDone(db, 5);
  await nsd.stop();
  expect(await crawler.finished).toMatchObject({ code: 3, stderr: expect.stringContaining('DNS does not answer') });
  expect(new Set(verdictsOf(await exported(db)))).toEqual(new Set(['pass', 'absent']));
});

describe.each([0, 3])('with %i workers', (size) => {
  const through = async () => (size > 0 ? await cluster(size) : { workers: [], flags: [] });

  test("nginx's log shows each host and address within its rate", async () => {
    // Every address has ten hosts that could together go faster than it allows, but for the last, which has one.
    const { command, nginx, db } = await internet({
      count: 31,
      addressOf: (index) => `127.0.0.${1 + Math.floor(index / 10)}`,
    });
    const { workers, flags } = await through();
    expect((await assay(command('--rate', '1', '--ip-rate', '4', ...flags))).code).toBe(0);
    await Promise.all(workers.map((worker) => worker.says('joined a crawl')));
    expect((await exported(db)).filter(({ verdict }) => verdict === 'pass')).toHaveLength(31);

    const log = fieldsIn(nginx);
    const timesBy = (field: number) =>
      [...new Set(log.map((line) => line[field]))].map((key) =>
        log.filter((line) => line[field] === key).map(([at]) => Number(at)),
      );
    // One more than the rate allows, since a loaded machine can hold a request back until the next is due.
    for (const times of timesBy(3)) expect(mostWithin(times, 0.5)).toBeLessThanOrEqual(2);
    for (const times of timesBy(3)) expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(times.length - 1.5);
    for (const times of timesBy(2)) expect(mostWithin(times, 1)).toBeLessThanOrEqual(4 + 1);
    for (const times of timesBy(2)) expect(mostWithin(times, 4)).toBeLessThanOrEqual(16 + 1);
  });

  test('a host that all targets share keeps its rate, and its Retry-After', async () => {
    const directives = `location = /.well-known/agentroot.json {
      if ($host != p0.crawl.test) { return 302 https://p0.crawl.test/shared/$host; } }
      location = /shared/p3.crawl.test { add_header Retry-After 2 always; return 503; }`;
    const { command, nginx } = await internet({ count: 15, directives });
    const { flags } = await through();
    expect((await assay(command('--rate', '3', '--ip-rate', '0', '--retries', '0', ...flags))).code).toBe(0);
    const log = fieldsIn(nginx).filter((line) => line[3] === 'p0.crawl.test');
    const times = log.map(([at]) => Number(at));
    expect(times.length).toBeGreaterThan(15);
    expect(mostWithin(times, 2)).toBeLessThanOrEqual(6 + 1);
    const refusedAt = Number(log.find((line) => line[6] === '503')?.[0]);
    // A request may already have been on its way.
    expect(times.filter((at) => at > refusedAt && at < refusedAt + 1.95).length).toBeLessThanOrEqual(1);
  });

  test("the resolver's log shows it within its rate", async () => {
    const times: number[] = [];
    const dns = await startScriptedDns((query) => {
      times.push(performance.now() / 1000);
      return replyTo(query, { flags: RCODE.NXDOMAIN });
    });
    onTestFinished(() => dns.stop());
    const { flags } = await through();
    const input = Array.from({ length: 100 }, (_, index) => `d${index}.test`).join('\n');
    const db = join(scratchDirectory(), 'crawl.db');
    const paced = ['--dns-only', '--resolver', dns.address, '--dns-rate', '50'];
    await assay(['crawl', '-', '--db', db, ...paced, ...flags], { input });
    expect(await exported(db)).toHaveLength(100);
    expect(mostWithin(times, 2)).toBeLessThanOrEqual(100 * 1.2);
  });

  test('killing the crawler changes nothing in the export', async () => {
    const { command, db, expectAsIfUndisturbed } = await internet(withHints);
    const { flags } = await through();
    const crawler = launch(command(...PACED, ...flags));
    await whenDone(db, 45);
    crawler.child.kill('SIGKILL');
    await crawler.finished;
    expect(await whenDone(db, 0)).toBeLessThan(84);
    expect((await assay(command(...PACED, ...flags))).code).toBe(0);
    await expectAsIfUndisturbed();
  });
});

test.each(['SIGKILL', 'SIGTERM'] as const)('%s to a worker changes nothing in the export', async (signal) => {
  const { command, db, expectAsIfUndisturbed } = await internet(withHints);
  const { workers, flags } = await cluster(1);
  const crawler = launch(command(...PACED, ...flags));
  await whenDone(db, 45);
  workers[0]?.child.kill(signal);
  expect((await workers[0]?.finished)?.code).toBe(signal === 'SIGTERM' ? 0 : null);
  await crawler.says('waiting for `assay worker`');
  launch(['worker', ...flags]);
  expect((await crawler.finished).code).toBe(0);
  await expectAsIfUndisturbed();
});

test('killing Redis, which comes back empty, changes nothing in the export', async () => {
  const { command, db, expectAsIfUndisturbed } = await internet(withHints);
  const { redis, flags } = await cluster(3);
  const crawler = launch(command(...PACED, ...flags));
  await whenDone(db, 45);
  process.kill(redis.pid, 'SIGKILL');
  await crawler.says('has stopped answering');
  const again = spawn('redis-server', ['--bind', '127.0.0.1', '--port', String(redis.port), '--save', ''], {
    stdio: 'ignore',
    cwd: redis.dir,
  });
  onTestFinished(() => void again.kill());
  expect(await crawler.finished).toMatchObject({ code: 0, stderr: expect.stringContaining('answers again') });
  await expectAsIfUndisturbed();
});

test('with Redis gone for good, the crawl stops and can be finished without it', async () => {
  const { command, db, expectAsIfUndisturbed } = await internet(withHints);
  const { redis, flags } = await cluster(1);
  const crawler = launch(command(...PACED, ...flags, '--patience', '1'));
  await whenDone(db, 45);
  process.kill(redis.pid, 'SIGKILL');
  expect(await crawler.finished).toMatchObject({ code: 3, stderr: expect.stringContaining('run the same command') });
  const refused = await assay(command('--redis', `redis://:hunter2@${redis.address}`));
  expect(refused).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^assay: cannot use Redis at 127[^@\n]*\n$/),
  });
  expect((await assay(command(...NO_LIMITS))).code).toBe(0);
  await expectAsIfUndisturbed();
});

test('a worker whose resolver is dead says so, marks nothing, and leaves its batches to another', async () => {
  const { command, expectAsIfUndisturbed } = await internet({ count: 5 });
  const { flags } = await cluster(0);
  const deaf = stoppedAfterUse(await startScriptedDns((query) => replyTo(query, { flags: RCODE.REFUSED })));
  const worker = launch(['worker', ...flags, '--resolver', deaf.address]);
  const crawler = launch(command(...NO_LIMITS, ...flags, '--patience', '2', '--retries', '0'));
  expect((await worker.finished).code).toBe(3);
  await crawler.says('DNS does not answer');
  launch(['worker', ...flags]);
  expect((await crawler.finished).code).toBe(0);
  await expectAsIfUndisturbed();
});
