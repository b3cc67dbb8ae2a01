import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { hub, publisher, worldOf, ZONE_PATH } from '../testing/crawls.js';
import { exportText } from './export.js';
import { readCrawls } from './reader.js';

const textOf = (db: string, format: 'csv' | 'jsonl') =>
  readCrawls(db, (reader) => [...exportText(reader, reader.crawl(), format)].join(''));

test('rows come in order of name, whatever the order of the list', async () => {
  const { db, run } = await worldOf();
  const names = Array.from({ length: 1100 }, (_, index) => `d${index}.test`);
  await run(names, { dnsOnly: true });
  const first = await textOf(db, 'jsonl');
  await run(names.toReversed(), { dnsOnly: true, again: true });
  expect(await textOf(db, 'jsonl')).toBe(first);
  const table: { domain: string }[] = parse(await textOf(db, 'csv'), { columns: true });
  expect(table.map(({ domain }) => domain)).toEqual(names.toSorted());
});

test("a publisher's URL cannot become a formula, whichever separator a spreadsheet assumes", async () => {
  const { db, run } = await worldOf(hub('a', ['https://x.test/a,=1+1;=2+2;@SUM(A1);.json']));
  await run(['a.test']);
  const text = await textOf(db, 'csv');
  for (const delimiter of [',', ';']) {
    const cells = parse(text, { delimiter, relax_column_count: true, relax_quotes: true }).flat();
    expect(cells.join()).toContain('2+2');
    expect(cells.filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);
  }
});

test('a secret that a publisher leaked is masked', async () => {
  const token = `ghp_${'a1'.repeat(18)}`;
  const { db, run } = await worldOf(
    hub('a', [`https://x.test/peers.json?token=${token}`]),
    publisher('b', { http: { [ZONE_PATH]: { set: { '/records/0/id': token, '/records/0/capabilities': [token] } } } }),
  );
  await run(['a.test', 'b.test']);
  for (const format of ['csv', 'jsonl'] as const) {
    expect(await textOf(db, format)).toContain('token=[masked]');
    expect(await textOf(db, format)).not.toContain(token);
  }
});
