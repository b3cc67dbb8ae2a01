import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { assay, scratchDirectory } from '../testing/cli.js';
import { exported, indexed, publisher, worldOf, ZONE_PATH } from '../testing/crawls.js';
import { openForWriting } from './file.js';
import { refreshAllListings } from './listings.js';
import { readCrawls } from './reader.js';
import { storeCheck } from './registry/checks.js';
import { statementsOf } from './statements.js';

const DERIVED = ['listings', 'crawled', 'entries', 'standings', 'profile_standings', 'schedule', 'indexed_agents'];

/** What the index holds once it is worked out afresh, which shows whether all that it rests on is still there. */
function indexOf(path) {
  const { db, close } = openForWriting(path);
  refreshAllListings(statementsOf(db));
  const rows = DERIVED.map((table) => db.prepare(`SELECT * FROM ${table} ORDER BY 1, 2`).all());
  const checks = db.prepare('SELECT * FROM targets WHERE crawl < 0').all();
  close();
  return { rows, checks };
}

const crawlsIn = (db) => readCrawls(db, (reader) => reader.crawls().map(({ id }) => id));

test('old crawls go, and the index, the registry and the next crawl are as they would have been', async () => {
  const { lab, db, dir, run } = await worldOf(...['steady', 'silent', 'leaver'].map((name) => publisher(name)));
  const list = ['steady.test', 'silent.test', 'leaver.test', 'nothing.test'];
  await run(list);
  lab.site('silent').setRoute(ZONE_PATH, { status: 503, headers: { 'retry-after': '0' } });
  lab.site('leaver').setRecords('_agentroot TXT', null);
  for (const _ of [2, 3]) await run(list, { again: true });
  const file = openForWriting(db);
  const outcome = { verdict: 'inconclusive', reason: 'timeout', at: Date.now() } as const;
  storeCheck(statementsOf(file.db), { name: 'steady.test', wasSubmitted: true }, outcome, ['agentroot']);
  file.close();
  const [before, untouched] = [indexOf(db), join(dir, 'untouched.db')];
  expect(await indexed(db)).toEqual(['silent.test pending', 'steady.test pending']);
  copyFileSync(db, untouched);

  const asked = await assay(['drop', '--db', db, '--keep', '1']);
  expect(asked.stdout).toMatch(/^Crawl 1 of .*: 4 rows and 1 report with evidence; the index rests on 2 more/);
  expect(asked.stdout).toContain('Nothing was changed');
  expect(await crawlsIn(db)).toEqual([1, 2, 3]);

  expect((await assay(['drop', '--db', db, '--keep', '1', '--yes'])).stdout).toContain('Dropped 2 crawls');
  expect(await crawlsIn(db)).toEqual([3]);
  const left = await readCrawls(db, ({ sql }) =>
    sql('SELECT name FROM targets WHERE crawl IN (1, 2) ORDER BY 1').pluck().all(),
  );
  expect(left).toEqual(['leaver.test', 'silent.test']);
  expect(indexOf(db)).toEqual(before);
  expect(await exported(db)).toEqual(await exported(untouched));
  await expect(exported(db, 1)).rejects.toThrow('crawl 1 was dropped');
  expect((await assay(['diff', db])).stderr).toContain('no crawl before crawl 3');

  const next = ['nothing.test', 'leaver.test'];
  expect(await run(next, { again: true })).toEqual(await run(next, { again: true, db: untouched }));
  expect(await indexed(db)).toEqual(await indexed(untouched));
  expect(await crawlsIn(db)).toEqual([3, 4]);
});

test('the latest crawl stays, and so does the one that the next will be compared with', async () => {
  const db = join(scratchDirectory(), 'crawl.db');
  writeFileSync(db, gunzipSync(readFileSync(new URL('released/schema-1.db.gz', import.meta.url))));
  new Sqlite(db).exec('UPDATE crawls SET finished_at = NULL WHERE id = 2').close();
  const drop = (...args) => assay(['drop', '--db', db, '--yes', ...args]);
  expect(await drop('2')).toMatchObject({ code: 2, stderr: expect.stringContaining('it is the latest') });
  expect(await drop('1')).toMatchObject({ code: 2, stderr: expect.stringContaining('will be compared with it') });
  expect((await drop('--keep', '1')).stdout).toContain('No crawl is to be dropped');
  expect(await drop()).toMatchObject({ code: 2 });
  expect(await crawlsIn(db)).toEqual([1, 2]);
});
