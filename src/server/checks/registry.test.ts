import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { replay } from '../../audit/replay/replay.js';
import { packagePath } from '../../base/package.js';
import { PROTOCOLS } from '../../protocols/index.js';
import { readCrawls } from '../../store/reader.js';
import { search } from '../../store/search/search.js';
import { exported, hub, PATIENTLY, publisher, worldOf, ZONE_PATH } from '../../testing/crawls.js';
import { registryIn } from '../../testing/registries.js';
import { SAMPLES, SECRET } from '../../testing/sample-reports.js';
import { Registry } from './registry.js';

const TXT = '_agentroot TXT';
const PAGE = { page: 1, limit: 100 };
const urlOf = (name) => `https://${name}.test${ZONE_PATH}`;
const domainsIn = (index, query = {}) => [...new Set(index.search(query).agents.map(({ domain }) => domain))];

test('a submission is pending at once, then verified, with its entries as published and a report that replays', async () => {
  const world = await worldOf(publisher('a'), hub('b'));
  const { registry, index, check, events } = await registryIn(world);
  const accepted = await registry.submit(' A.test. ');
  expect(index.standing('a.test')).toMatchObject({ state: 'pending', entries: 0, submittedAt: expect.any(String) });
  expect(registry.progress('a.test')).toMatchObject({ stage: 'auditing' });
  const [result, joined] = await Promise.all([accepted.done, check('a.test')]);
  expect(joined).toEqual(result);
  expect(events).toMatchObject([{ event: 'checked', name: 'a.test', verdict: 'pass', wasSubmitted: true }]);
  expect(index.standing('a.test')).toMatchObject({
    ...{ state: 'verified', verdict: 'pass', report: result.report, entries: result.entries },
    profiles: [{ profile: 'agentroot', anchored: true, document: urlOf('a'), counts: { agent: 1, mcp: 1, skill: 1 } }],
  });

  const report = await index.report(result.report);
  expect((await replay(report)).verdict).toBe('pass');
  expect(report.run).toMatchObject({ optIns: [], profiles: PROTOCOLS.map(({ id }) => id) });
  const { records, ...frame } = JSON.parse(
    report.evidence.http.find(({ request }) => request.url === urlOf('a')).response.body,
  );
  expect(index.frame('a.test', 'agentroot')).toEqual(frame);
  const { rows, total } = index.entries({ ...PAGE, domain: 'a.test' });
  expect(new Set(rows.map(({ published }) => published))).toEqual(new Set(records));
  expect(total).toBe(records.length);

  await check('b.test');
  expect(index.search({ profile: 'duadp', withPublished: true }).agents[0].published).toHaveProperty('did');
  expect(index.counts().domains).toEqual({ verified: 2, unverified: 0, pending: 0, failed: 0 });
  expect(new Set(world.lab.requests.flatMap(({ method }) => method ?? []))).toEqual(new Set(['GET']));
  expect(await readCrawls(world.db, (reader) => reader.crawls())).toEqual([]);
});

test('a failure has its findings, and a domain that publishes nothing has a report too', async () => {
  const world = await worldOf(publisher('a', { http: { [ZONE_PATH]: { set: { '/domain': 'other.test' } } } }));
  const { index, check } = await registryIn(world, { profile: ['agentroot'] });
  const [failed, absent] = await Promise.all([check('a.test'), check('nothing.test')]);
  expect(failed.problems).toContainEqual(
    expect.objectContaining({ level: 'must', outcome: 'fail', reason: failed.reason }),
  );
  expect((await index.report(absent.report)).verdict).toBe('absent');
  const { domains, entries } = index.counts();
  expect([domains.failed, entries.filter(({ state }) => state !== 'failed')]).toEqual([2, []]);
  expect(domainsIn(index)).toEqual([]);
  expect(index.standing('unknown.test')).toBeUndefined();
});

test('re-checks follow a publisher through an outage, the loss of its record and its return', async () => {
  const world = await worldOf(publisher('a'));
  await world.run(['a.test']);
  const { index } = await registryIn(world, { recheck: 0.2 });
  const site = world.lab.site('a');
  const records = site.records(TXT);
  const becomes = (state) => vi.waitFor(() => expect(index.standing('a.test').state).toBe(state), PATIENTLY);

  site.setRecords(TXT, { fault: 'servfail' });
  await becomes('pending');
  expect(domainsIn(index)).toEqual(['a.test']);
  site.setRecords(TXT, null);
  await becomes('failed');
  expect(domainsIn(index)).toEqual([]);
  site.setRecords(TXT, records);
  await becomes('verified');
  expect(domainsIn(index)).toEqual(['a.test']);
});

test('a URL with no DNS behind it is unverified, and does nothing to a verified domain', async () => {
  const elsewhere = (name) => ({
    '/zone.json': {
      json: {
        domain: `${name}.test`,
        records: [
          { type: 'skill', id: 'x', name: 'X', description: 'Extra.', skill_md: `https://${name}.test/SKILL.md` },
        ],
      },
    },
  });
  const world = await worldOf(publisher('a', { http: elsewhere('a') }), publisher('b', { http: elsewhere('b') }));
  world.lab.site('b').setRecords(TXT, null);
  world.lab.site('b').setRoute(ZONE_PATH, { status: 404, body: 'None' });
  const { index, check } = await registryIn(world);

  expect(await check('a.test', { orElse: 'https://a.test/zone.json' })).toMatchObject({ name: 'a.test' });
  const before = index.standing('a.test');
  expect((await check('https://a.test/zone.json')).profiles).toMatchObject([{ state: 'unverified' }]);
  await check('https://a.test/missing/agentroot.json');
  expect(index.standing('a.test')).toEqual(before);

  expect(await check('b.test', { orElse: 'https://b.test/zone.json' })).toMatchObject({
    name: 'https://b.test/zone.json',
  });
  expect(index.standing('b.test')).toMatchObject({ state: 'unverified', entries: 1 });
  expect(domainsIn(index, { text: 'extra' })).toEqual(['b.test']);
});

test("a publisher that is also listed by its document's URL goes with its record", async () => {
  const world = await worldOf(publisher('a'));
  const { index, check } = await registryIn(world);
  await Promise.all([check('a.test'), check(urlOf('a'))]);
  world.lab.site('a').setRecords(TXT, null);
  await check('a.test');
  await vi.waitFor(() => expect(index.standing('a.test')).toMatchObject({ state: 'failed', entries: 0 }), PATIENTLY);
});

test('a resolver that is away gives no result, and the submission still waits', async () => {
  const world = await worldOf(publisher('a'));
  await world.run(['a.test']);
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  onTestFinished(() => socket.close());
  await once(socket, 'listening');
  const silent = { resolver: [`127.0.0.1:${socket.address().port}`], timeout: 1, patience: 0 };
  const { registry, index, events } = await registryIn(world, silent);
  await registry.submit('a.test');
  await vi.waitUntil(() => events.some(({ message }) => message?.includes('put off')), PATIENTLY);
  expect([index.standing('a.test').state, registry.load().waiting]).toEqual(['verified', 1]);
});

test('a network that seems to inspect TLS stops failing publishers', async () => {
  const names = Array.from({ length: 10 }, (_, index) => `p${index}`);
  const { check } = await registryIn(await worldOf(...names.map((name) => publisher(name))), { ca: undefined });
  const results = await Promise.all(names.map((name) => check(`${name}.test`)));
  expect(results.map(({ verdict }) => verdict).sort()).toEqual([...Array(9).fill('fail'), 'inconclusive']);
});

test('checks change no figure of a crawl, earlier or later', async () => {
  const world = await worldOf(publisher('a'), publisher('b'), publisher('c'));
  const apart = { db: `${world.db}.apart` };
  const crawlBoth = (list, options) =>
    Promise.all([world.run(list, options), world.run(list, { ...options, ...apart })]);
  const { index, check } = await registryIn(world);
  await Promise.all([crawlBoth(['a.test', 'b.test']), check('c.test')]);
  world.lab.site('b').setRecords(TXT, null);
  await check('b.test');
  expect(domainsIn(index)).toEqual(['a.test', 'c.test']);
  await crawlBoth(['a.test'], { again: true, dnsOnly: true });

  const figures = async (db) => [
    await readCrawls(db, (reader) => reader.crawls().map(({ targets, verdicts }) => ({ targets, verdicts }))),
    [await exported(db, 1), await exported(db, 2)].flat().map(({ checkedAt, ...row }) => row),
  ];
  expect(await figures(world.db)).toEqual(await figures(apart.db));
  expect((await exported(world.db)).map(({ domain, source }) => `${domain} ${source}`)).toEqual([
    'a.test list',
    'b.test earlier',
  ]);
  expect((await search({ db: world.db, domain: 'c.test' })).length).toBeGreaterThan(0);
});

test('a leaked secret is in nothing that is given out, and a check does not store it', async () => {
  const world = await worldOf(...SAMPLES.filter(({ name }) => name === 'leaking'));
  await world.run(['leaking.test']);
  const { index, check } = await registryIn(world);
  const crawled = index.standing('leaking.test').report;
  for (const id of [crawled, (await check('leaking.test')).report]) {
    expect(await index.report(id)).toMatchObject({ containsSecrets: true, evidence: { http: [], dns: [] } });
    expect(String(gunzipSync(await index.reportGzip(id)))).not.toContain(SECRET);
  }
  const given = JSON.stringify([
    index.search({ includeFailed: true, withPublished: true }),
    index.latestCheck('leaking.test'),
    index.frame('leaking.test', 'agentroot'),
  ]);
  expect(given).toContain('[masked]');
  expect(given).not.toContain(SECRET);
  const stored = await readCrawls(world.db, ({ sql }) =>
    sql('SELECT json_gzip FROM reports ORDER BY target').pluck().all(),
  );
  expect(stored.map((zipped) => gunzipSync(zipped).includes(SECRET))).toEqual([true, false]);
});

test('a private address is not connected to', async () => {
  const world = await worldOf(publisher('a'));
  const { resolver, ca } = world.lab.options;
  const { check } = await registryIn({ ...world, lab: { options: { resolver, ca } } });
  const [port] = /\d+$/.exec(world.lab.options.connectTo[0]);
  expect(await check(`https://127.0.0.1:${port}${ZONE_PATH}`)).toMatchObject({ reason: 'private-address' });
  expect(world.lab.requests.filter(({ protocol }) => protocol === 'https')).toEqual([]);
});

test('an opt-out is refused, hidden and not visited, for as long as it is given', async () => {
  const world = await worldOf(publisher('a'), publisher('b'));
  await world.run(['a.test', 'b.test']);
  const first = await registryIn(world);
  const { report } = first.index.standing('a.test');
  await first.registry.close();

  const asked = world.requestsTo('a.test').length;
  const { registry, index, events } = await registryIn(world, { exclude: ['a.test'], recheck: 0.1 });
  expect(await registry.submit('www.a.test')).toMatchObject({ refused: 'opted-out' });
  expect(await registry.submit('b.test', { orElse: urlOf('a') })).toMatchObject({ refused: 'opted-out' });
  expect([index.standing('a.test'), index.latestCheck('a.test'), await index.report(report)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(domainsIn(index, { includeFailed: true })).toEqual(['b.test']);
  await vi.waitFor(() => expect(events.length).toBeGreaterThan(1), PATIENTLY);
  expect(world.requestsTo('a.test')).toHaveLength(asked);
  await registry.close();
  expect((await registryIn(world)).index.standing('a.test').state).toBe('verified');
});

test('the queue and each host have limits, and what waits at closing is checked after the next start', async () => {
  const world = await worldOf(publisher('a'), publisher('b'), publisher('c'));
  const { registry, check } = await registryIn(world, { queueLimit: 2, concurrency: 1, cooldown: 60 });
  await check('c.test');
  expect(await registry.submit(urlOf('c'))).toMatchObject({ refused: 'too-soon', retryAfter: expect.any(Number) });
  await expect(registry.submit('http://a.test/x')).rejects.toThrow('https://');
  await expect(registry.submit(`https://a.test/x?key=${SECRET}`)).rejects.toThrow('shown to everyone');
  await expect(Registry.open({ ...world.lab.options, db: world.db })).rejects.toThrow('another registry is running');
  process.kill(registry.load().auditPid, 'SIGSTOP');
  const [, second, third] = await Promise.all(['a.test', 'b.test', 'd.test'].map((name) => registry.submit(name)));
  expect(third).toMatchObject({ refused: 'queue-full' });
  expect(['a.test', 'b.test'].map((name) => registry.progress(name).stage).sort()).toEqual(['auditing', 'queued']);
  await registry.close(0);
  expect(await second.done).toBeUndefined();

  const { index } = await registryIn(world);
  await vi.waitFor(() => expect(index.counts().domains.verified).toBe(3), PATIENTLY);
});

test("a host's Retry-After holds after a restart, and for a crawl", async () => {
  const world = await worldOf(
    publisher('a', { http: { [ZONE_PATH]: { status: 429, headers: { 'retry-after': '3600' } } } }),
  );
  const held = { verdict: 'inconclusive', reason: 'asked-to-wait' };
  const first = await registryIn(world);
  expect(await first.check('a.test')).toMatchObject({ reason: 'rate-limited' });
  await first.registry.close();

  const asked = world.requestsTo('a.test').length;
  expect(await (await registryIn(world)).check('a.test')).toMatchObject(held);
  expect((await world.run(['a.test']))['a.test']).toMatchObject(held);
  expect(world.requestsTo('a.test')).toHaveLength(asked);
});

test('a submission waits for another writer without holding up reads', async () => {
  const world = await worldOf(publisher('a'));
  const { index, check } = await registryIn(world);
  const writer = new Sqlite(world.db).exec('BEGIN IMMEDIATE');
  const result = check('a.test');
  expect(index.standing('a.test')).toBeUndefined();
  writer.close();
  expect((await result).verdict).toBe('pass');
});

test('audits go on after their process dies, and only a check that ends it twice is given up', async () => {
  const slow = { http: { [ZONE_PATH]: { delay: 60_000 } } };
  const world = await worldOf(publisher('fatal', slow), publisher('a', slow));
  const { registry, check } = await registryIn(world);
  const asked = (name) => world.requestsTo(`${name}.test`).filter(({ path }) => path === ZONE_PATH).length;
  const results = Promise.all([check('fatal.test'), check('a.test')]);
  for (const times of [1, 2]) {
    await vi.waitFor(() => expect(asked('fatal') >= times && asked('a') > 0).toBe(true), PATIENTLY);
    world.lab.site('a').setRoute(ZONE_PATH, { delay: null });
    process.kill(registry.load().auditPid, 'SIGKILL');
  }
  expect(await results).toMatchObject([{ verdict: 'inconclusive', reason: 'internal-error' }, { verdict: 'pass' }]);
});

test("0.1.0's database gives its entries as published, from its reports", async () => {
  const world = await worldOf();
  writeFileSync(world.db, gunzipSync(readFileSync(packagePath('src/store/released/schema-1.db.gz'))));
  const old = new Sqlite(world.db);
  const tables = [
    'crawls',
    'checks',
    'targets',
    'reports',
    'profiles',
    'problems',
    'links',
    'expiries',
    'indexed_agents',
    'listings',
  ];
  const rowsIn = (db) => tables.map((table) => db.prepare(`SELECT * FROM ${table}`).all());
  const before = rowsIn(old);
  old.close();

  const { index } = await registryIn(world, { recheck: 1e10 });
  const { rows } = index.entries(PAGE);
  expect(new Set(rows.map(({ profile }) => profile))).toEqual(new Set(['agentroot', 'duadp']));
  for (const { name, published } of rows) expect(published.id ?? published.name).toBe(name);
  const standing = index.standing('agentroot-good.test');
  expect(standing).toMatchObject({ state: 'verified', profiles: [{ document: urlOf('agentroot-good') }] });
  expect((await index.report(standing.report)).tool.version).toBe('0.1.0');
  expect(await readCrawls(world.db, ({ db }) => rowsIn(db))).toMatchObject(before);
});
