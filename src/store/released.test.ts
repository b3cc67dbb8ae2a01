import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { exported, indexed, publisher, worldOf } from '../testing/crawls.js';
import { exportText } from './export.js';
import { readCrawls } from './reader.js';
import { MIGRATIONS } from './schema.js';

test.each(MIGRATIONS.map((_, index) => index + 1))(
  'a database of schema %i is read and crawled again',
  async (schema) => {
    const released = (ending: string) => readFileSync(new URL(`released/schema-${schema}.${ending}`, import.meta.url));
    const { db, run } = await worldOf(publisher('new'));
    writeFileSync(db, gunzipSync(released('db.gz')));

    const rows = String(released('jsonl')).trim().split('\n');
    expect(await exported(db)).toMatchObject(rows.map((row) => JSON.parse(row)));
    await readCrawls(db, (reader) => {
      const csv = [...exportText(reader, reader.crawl(), 'csv')].join('');
      expect(parse(csv, { columns: true })).toMatchObject(parse(released('csv'), { columns: true }));
      expect(reader.crawls().map(({ method }) => method)).toEqual(['full', 'dns-only']);
      expect(reader.report(reader.target(1, 'agentroot-good.test')?.id ?? 0)?.verdict).toBe('pass');
    });
    expect(await indexed(db)).toContain('agentroot-good.test verified');

    expect((await run(['new.test'], { again: true }))['agentroot-good.test']?.source).toBe('earlier');
    expect(await indexed(db)).toEqual(['new.test verified']);
  },
);
