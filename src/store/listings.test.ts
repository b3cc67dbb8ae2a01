import { describe, expect, test } from 'vitest';
import type { Scenario } from '../lab/lab.js';
import { exported, hub, indexed, peerUrl, publisher, worldOf, ZONE_PATH } from '../testing/crawls.js';
import type { ExportRow } from './export.js';
import { search } from './search/search.js';

const again = { again: true };
const TXT = '_agentroot TXT';
const INLINE = '"v=ar1 type=agent name=Rail endpoint=https://{domain}/agent protocol=a2a"';
const stateOf = (row?: { profiles: { state: string }[] }) => row?.profiles[0]?.state;

/** A world whose every domain has been crawled once. */
async function crawled(...scenarios: Scenario[]) {
  const world = await worldOf(...scenarios);
  await world.run(scenarios.map(({ name }) => `${name}.test`));
  return world;
}

const matching = async (db: string, text: string) => (await search({ db, text })).map(({ domain }) => domain).sort();

test('records leave the index when DNS goes, and return with it', async () => {
  const { lab, db, run } = await worldOf(publisher('a'), publisher('b'));
  const list = ['a.test', 'b.test'];
  await run(list);
  expect(await matching(db, 'rail journey')).toEqual(list);

  const site = lab.site('a');
  const records = site.records(TXT);
  site.setRecords(TXT, null);
  expect(stateOf((await run(list, again))['a.test'])).toBe('failed');
  expect(await indexed(db)).toEqual(['b.test verified']);
  expect(await matching(db, 'rail journey')).toEqual(['b.test']);

  expect((await run(list, { ...again, dnsOnly: true }))['a.test']).toMatchObject({
    verdict: 'absent',
    profiles: [{ id: 'agentroot', verdict: 'absent', state: 'failed' }],
  });

  site.setRecords(TXT, records ?? null);
  await run(list, again);
  expect(await indexed(db)).toEqual(['a.test verified', 'b.test verified']);
  expect(await matching(db, 'rail journey')).toEqual(list);
  expect((await exported(db, 2)).map(stateOf)).toEqual(['failed', 'verified']);
});

test('the index holds what is published now', async () => {
  const { lab, db, run } = await crawled(publisher('a'));
  lab.site('a').setRoute(ZONE_PATH, { set: { '/records/0/description': 'Books ferries.' } });
  await run(['a.test'], again);
  expect([await matching(db, 'rail journey'), await matching(db, 'ferries')]).toEqual([[], ['a.test']]);
});

test.each([
  ['its server', (site) => site.setRoute(ZONE_PATH, { status: 502 })],
  ['its DNS', (site) => site.setRecords(TXT, { fault: 'servfail' })],
])('a publisher is pending and keeps its records while %s gives no answer', async (_, spoil) => {
  const { lab, db, run } = await crawled(publisher('a'));
  spoil(lab.site('a'));
  expect(stateOf((await run(['a.test'], { ...again, retries: 1 }))['a.test'])).toBe('pending');
  expect(await indexed(db)).toEqual(['a.test pending']);
  expect(await matching(db, 'rail journey')).toEqual(['a.test']);
});

test('what is no longer listed is still verified, and an opt-out removes it', async () => {
  const { db, run } = await crawled(publisher('a'), publisher('b'));
  expect((await run(['b.test'], again))['a.test']).toMatchObject({ verdict: 'pass', source: 'earlier', depth: null });
  expect((await run(['b.test'], { ...again, exclude: ['a.test'] }))['a.test']?.verdict).toBe('excluded');
  expect(await indexed(db)).toEqual(['b.test verified']);
  expect(Object.keys(await run(['b.test'], again))).toEqual(['b.test']);
});

test('a crawl of one profile leaves the listings of another alone', async () => {
  const { db, run } = await crawled(publisher('a'));
  await run(['a.test'], { ...again, profile: ['duadp'] });
  expect(await indexed(db)).toEqual(['a.test verified']);
});

test.each(['before', 'after'])('an entry by URL seen %s a DNS-verified one never overrides it', async (order) => {
  const record = {
    type: 'agent',
    id: 'other',
    name: 'Other',
    description: 'An impostor.',
    endpoint: 'https://a.test/x',
  };
  const upload = { json: { domain: 'a.test', records: [record] } };
  const { db, run } = await worldOf(publisher('a', { http: { '/uploads/agentroot.json': upload } }));
  const url = 'https://a.test/uploads/agentroot.json';
  await run([order === 'before' ? url : 'a.test']);
  expect(await indexed(db)).toEqual([order === 'before' ? `${url} unverified` : 'a.test verified']);
  expect(stateOf((await run([url, 'a.test']))[url])).toBe('unverified');
  expect(await indexed(db)).toEqual(['a.test verified']);
  expect(await matching(db, 'impostor')).toEqual([]);
});

test('a crawl of one profile does not judge the URL of another by its own rules', async () => {
  const { db, run } = await worldOf(publisher('a', { dns: { [TXT]: null } }), hub('b'));
  const url = `https://a.test${ZONE_PATH}`;
  await run([url]);
  expect(Object.keys(await run(['b.test'], { ...again, profile: ['duadp'] }))).toEqual(['b.test']);
  expect(await indexed(db)).toEqual(['b.test verified', `${url} unverified`]);
});

describe('a node that needs no DNS record', () => {
  const MANIFEST = '/.well-known/duadp.json';
  const NODE_TXT = '_duadp TXT';
  const node = (dns: Scenario['dns'] = { [NODE_TXT]: null }): Scenario => ({ name: 'a', base: 'node-small', dns });
  const nodeIn = (row?: ExportRow) => row?.profiles.find(({ id }) => id === 'duadp-node')?.state;

  test('keeps its records while we cannot reach it, and is tried again', async () => {
    const { lab, db, run, notices } = await crawled(node());
    lab.site('a').setRoute('/robots.txt', { fault: 'hang' });
    const rows = await run(['a.test'], { ...again, timeout: 1, retries: 1 });
    expect(rows['a.test']).toMatchObject({ verdict: 'absent', reason: 'timeout' });
    expect(nodeIn(rows['a.test'])).toBe('pending');
    expect(await indexed(db)).toEqual(['a.test pending']);
    expect(notices).toContain('trying 1 undecided target again');
  });

  test('keeps them too when another profile at its domain is audited', async () => {
    const { lab, db, run } = await crawled(node({ [NODE_TXT]: null, [TXT]: INLINE }));
    lab.site('a').setRoute(MANIFEST, { status: 502 });
    expect(nodeIn((await run(['a.test'], again))['a.test'])).toBe('pending');
    expect(await indexed(db)).toEqual(['a.test pending', 'a.test verified']);
  });

  test('loses them when its server says that the file has gone', async () => {
    const { lab, db, run } = await crawled(node());
    lab.site('a').setRoute(MANIFEST, { status: 404 });
    expect(nodeIn((await run(['a.test'], again))['a.test'])).toBe('failed');
    expect(await indexed(db)).toEqual([]);
  });

  test.each([MANIFEST, '/api/v1/skills'])('loses them with the record that it had, though %s is down', async (path) => {
    const { lab, db, run } = await crawled(node({}));
    expect(await indexed(db)).toEqual(['a.test verified']);
    lab.site('a').setRecords(NODE_TXT, null);
    lab.site('a').handle(path, () => ({ status: 502 }));
    expect((await run(['a.test'], again))['a.test']?.reason).toBe('unavailable');
    expect(await indexed(db)).toEqual([]);
  });
});

test('records leave when their DNS goes, though the question of another profile has no answer', async () => {
  const { lab, db, run } = await worldOf(publisher('a', { dns: { '_duadp TXT': { fault: 'servfail' } } }));
  await run(['a.test'], { dnsOnly: true });
  expect(await indexed(db)).toEqual(['a.test verified']);
  lab.site('a').setRecords(TXT, null);
  expect((await run(['a.test'], { ...again, dnsOnly: true }))['a.test']?.verdict).toBe('inconclusive');
  expect(await indexed(db)).toEqual([]);
});

test.each([
  ['a zone', publisher('a'), `https://a.test${ZONE_PATH}`, TXT],
  ['a registry', hub('a'), peerUrl('a.test'), '_ossa-agent._tcp SRV'],
  ['a node', { name: 'a', base: 'node-small' }, 'https://a.test/.well-known/duadp.json', '_duadp TXT'],
])(
  'the verified URL of %s is pending while DNS is silent, and goes with its record',
  async (_, scenario, url, record) => {
    const { lab, db, run } = await worldOf(scenario);
    await run([url]);
    expect(await indexed(db)).toEqual([`${url} verified`]);
    lab.site('a').setRecords(record, { fault: 'servfail' });
    await run([url], again);
    expect(await indexed(db)).toEqual([`${url} pending`]);
    lab.site('a').setRecords(record, null);
    await run([url], again);
    expect(await indexed(db)).toEqual([]);
  },
);
