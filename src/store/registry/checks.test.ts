import { expect, test } from 'vitest';
import { DAY } from '../../base/time.js';
import { exported, publisher, worldOf } from '../../testing/crawls.js';
import { emptyIndex } from '../../testing/indexes.js';
import { KEPT } from './pruning.js';

const NOW = Date.now();
const GONE = { verdict: 'absent', reason: 'no-record' };
const OUTAGE = { verdict: 'inconclusive', reason: 'dns-servfail' };
const times = (count, act) => Array.from({ length: count }, (_, index) => act(index));
const rowsIn = (sql, table) => sql(`SELECT count(*) FROM ${table}`).pluck().get();

test("old checks are pruned, but not a crawl's, a submitted one or one that changed the verdict", async () => {
  const world = await worldOf(publisher('a'));
  await world.run(['a.test']);
  const crawled = await exported(world.db);
  const { index, check, sql } = emptyIndex(world.db);
  const reportOf = (madeUp, at = NOW) => {
    check('a.test', madeUp, at);
    return index.standing('a.test').report;
  };
  const exist = (ids) => Promise.all(ids.map(async (id) => (await index.reportGzip(id)) !== undefined));
  const ids = [
    index.standing('a.test').report,
    reportOf({}),
    reportOf({ wasSubmitted: true }),
    reportOf({ state: 'failed' }),
  ];
  times(KEPT.latest + 1, () => reportOf({}));
  expect(await exist(ids)).toEqual([true, false, true, true]);
  reportOf({}, NOW + KEPT.notableFor + DAY);
  expect(await exist(ids)).toEqual([true, false, false, false]);
  expect(rowsIn(sql, 'reports')).toBe(1 + KEPT.latest);
  times(KEPT.notable + 5, () => reportOf({ wasSubmitted: true }));
  expect(rowsIn(sql, 'reports')).toBe(1 + KEPT.notable);
  expect(rowsIn(sql, 'published')).toBe(rowsIn(sql, 'agents'));
  expect(await exported(world.db)).toEqual(crawled);
});

test('pruning takes nothing that the index rests on, however long an outage lasts', () => {
  const { index, check } = emptyIndex();
  check('a.test', {}, NOW);
  times(20, (month) => check('a.test', OUTAGE, NOW + month * 30 * DAY));
  expect(index.search({ withPublished: true }).agents).toMatchObject([{ state: 'pending', published: { id: 'a' } }]);
  // A file that outlives its record stays out, even when the check that saw the record is old.
  times(20, (month) => check('a.test', { state: 'unverified' }, NOW + (20 + month) * 30 * DAY));
  expect(index.standing('a.test').state).toBe('failed');
  expect(index.search({}).agents).toEqual([]);
});

test('a publisher that has failed for 90 days is checked no more, until it is submitted', () => {
  const { index, check, schedule } = emptyIndex();
  check('a.test', {}, NOW);
  check('a.test', GONE, NOW + 89 * DAY);
  expect(schedule.size()).toBe(1);
  check('a.test', GONE, NOW + 91 * DAY);
  expect([schedule.size(), index.standing('a.test').state]).toEqual([0, 'failed']);
  schedule.submit({ name: 'a.test', host: 'a.test' }, NOW + 92 * DAY);
  check('a.test', { wasSubmitted: true }, NOW + 92 * DAY);
  expect([schedule.size(), schedule.waiting(), index.standing('a.test').state]).toEqual([1, [], 'verified']);
});

test('a submission that never publishes is forgotten after a week', () => {
  const { index, check, schedule, sql } = emptyIndex();
  schedule.submit({ name: 'a.test', host: 'a.test' }, NOW);
  check('a.test', { ...GONE, wasSubmitted: true }, NOW);
  check('a.test', GONE, NOW + 6 * DAY);
  expect(index.standing('a.test')).toMatchObject({ state: 'failed', reason: 'no-record' });
  check('a.test', GONE, NOW + 8 * DAY);
  expect(['standings', 'schedule', 'targets', 'history'].map((table) => rowsIn(sql, table))).toEqual([0, 0, 0, 0]);
});

test('a re-check does not answer for a submission that came meanwhile', () => {
  const { check, schedule } = emptyIndex();
  schedule.submit({ name: 'a.test', host: 'a.test' }, NOW);
  check('a.test');
  expect(schedule.waiting()).toEqual(['a.test']);
});

test('counts follow a domain from state to state', () => {
  const { check, index } = emptyIndex();
  for (const name of ['a.test', 'b.test', 'c.example']) check(name);
  expect(index.counts().byTld).toEqual({ test: 2, example: 1 });
  check('c.example', { state: 'failed' });
  const { byTld, entries } = index.counts();
  expect(byTld).toEqual({ test: 2 });
  expect(entries).toMatchObject([
    { state: 'verified', count: 2 },
    { state: 'failed', count: 1 },
  ]);
});
