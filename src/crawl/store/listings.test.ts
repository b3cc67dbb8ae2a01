import { expect, test } from 'vitest';
import { exported, indexed, publisher, worldOf, ZONE_PATH } from '../../testing/crawls.js';
import { readCrawls } from './reader.js';

const again = { again: true };
const TXT = '_agentroot TXT';
const stateOf = (row?: { profiles: { state: string }[] }) => row?.profiles[0]?.state;

const matching = (db: string, words: string) =>
  readCrawls(db, ({ sql }) => sql('SELECT domain FROM agent_text(?) ORDER BY domain').pluck().all(words));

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
  const { lab, db, run } = await worldOf(publisher('a'));
  await run(['a.test']);
  lab.site('a').setRoute(ZONE_PATH, { set: { '/records/0/description': 'Books ferries.' } });
  await run(['a.test'], again);
  expect([await matching(db, 'rail journey'), await matching(db, 'ferries')]).toEqual([[], ['a.test']]);
});

test.each([
  ['its server', (site) => site.setRoute(ZONE_PATH, { status: 502 })],
  ['its DNS', (site) => site.setRecords(TXT, { fault: 'servfail' })],
])('a publisher is pending and keeps its records while %s gives no answer', async (_, spoil) => {
  const { lab, db, run } = await worldOf(publisher('a'));
  await run(['a.test']);
  spoil(lab.site('a'));
  expect(stateOf((await run(['a.test'], { ...again, retries: 1 }))['a.test'])).toBe('pending');
  expect(await indexed(db)).toEqual(['a.test pending']);
  expect(await matching(db, 'rail journey')).toEqual(['a.test']);
});

test('what is no longer listed is still verified, and an opt-out removes it', async () => {
  const { db, run } = await worldOf(publisher('a'), publisher('b'));
  await run(['a.test', 'b.test']);
  expect((await run(['b.test'], again))['a.test']).toMatchObject({ verdict: 'pass', source: 'earlier', depth: null });
  expect((await run(['b.test'], { ...again, exclude: ['a.test'] }))['a.test']?.verdict).toBe('excluded');
  expect(await indexed(db)).toEqual(['b.test verified']);
  expect(Object.keys(await run(['b.test'], again))).toEqual(['b.test']);
});

test('a crawl of one profile leaves the listings of another alone', async () => {
  const { db, run } = await worldOf(publisher('a'));
  await run(['a.test']);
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
