import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../base/errors.js';
import { scratchDirectory } from '../testing/cli.js';
import { exported, publisher, worldOf } from '../testing/crawls.js';
import { openForReading, openForWriting } from './file.js';
import { readCrawls } from './reader.js';
import { MIGRATIONS } from './schema.js';

const run = (path: string, sql: string) => new Sqlite(path).exec(sql).close();

describe.each<[string, (path: string) => unknown, string]>([
  ['a text file', (path) => writeFileSync(path, 'example.com\n'.repeat(100)), 'is not a crawl database'],
  ['a file of one byte', (path) => writeFileSync(path, '\n'), 'is not a crawl database'],
  ["another program's database", (path) => run(path, 'PRAGMA application_id = 0'), 'not one of a crawl'],
  ['a newer database', (path) => run(path, 'PRAGMA user_version = 99'), 'is from a newer assay (schema 99'],
  ['a database cut in half', (path) => truncateSync(path, readFileSync(path).length / 2), 'damaged or cut short'],
  [
    'a database cut in its last page',
    (path) => truncateSync(path, readFileSync(path).length - 100),
    'damaged or cut short',
  ],
  ['a database cut in its header', (path) => truncateSync(path, 60), 'crawl.db is'],
])('%s', (_, spoil, cause) => {
  test('is refused in one line, and left as it is', async () => {
    const world = await worldOf(publisher('a'));
    await world.run(['a.test']);
    spoil(world.db);
    const before = readFileSync(world.db);
    for (const use of [() => world.run(['b.test']), () => exported(world.db)]) {
      const error = await use().catch((error) => error);
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).toContain(cause);
      expect(readFileSync(world.db).equals(before)).toBe(true);
    }
  });
});

test('a missing or empty file, or a directory, is not read as a crawl with no results', async () => {
  const path = join(scratchDirectory(), 'crawl.db');
  await expect(exported(path)).rejects.toThrow('no such file');
  expect(existsSync(path)).toBe(false);
  writeFileSync(path, '');
  await expect(exported(path)).rejects.toThrow('holds no crawl');
  mkdirSync(`${path}.d`);
  expect(() => openForWriting(`${path}.d`)).toThrow('it is a directory');
});

test('the lock holds under another name for the file, and goes with its holder', () => {
  const path = join(scratchDirectory(), 'crawl.db');
  const first = openForWriting(path);
  symlinkSync(path, `${path}.link`);
  expect(() => openForWriting(`${path}.link`)).toThrow('another crawl is running');
  first.close();
  openForWriting(`${path}.link`).close();
});

test('a reader keeps its snapshot while a crawl writes, and cannot write', async () => {
  const { db, run } = await worldOf();
  await run(['a.test']);
  await readCrawls(db, async (reader) => {
    expect(Object.keys(await run(['b.test']))).toEqual(['a.test', 'b.test']);
    expect([...reader.targets(1)].map(({ name }) => name)).toEqual(['a.test']);
    expect(() => reader.sql('DELETE FROM targets').run()).toThrow('readonly');
  });
});

test('an older database is upgraded whole or not at all', async () => {
  const { db, run } = await worldOf();
  await run(['a.test']);
  copyFileSync(db, `${db}.copy`);
  const step = "ALTER TABLE targets ADD COLUMN note TEXT DEFAULT 'kept'";
  const upgraded = openForReading(db, [...MIGRATIONS, step]);
  expect(upgraded.prepare('SELECT name, note FROM targets').all()).toEqual([{ name: 'a.test', note: 'kept' }]);
  upgraded.close();

  expect(() => openForWriting(`${db}.copy`, [...MIGRATIONS, step, 'DROP TABLE nothing'])).toThrow();
  const row = await readCrawls(`${db}.copy`, ({ sql }) => sql('SELECT * FROM targets').get());
  expect(row).not.toHaveProperty('note');
});
