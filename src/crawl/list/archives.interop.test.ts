import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assay, scratchDirectory } from '../../testing/cli.js';
import { exported, worldOf } from '../../testing/crawls.js';
import { readList } from '../../testing/lists.js';

const NAMES = Array.from({ length: 20_000 }, (_, index) => `site${index}.test`);
const TRANCO = NAMES.map((name, index) => `${index + 1},${name}\r\n`).join('');
const ZONE = '$ORIGIN test.\n@ 900 IN SOA a b 1 2 3 4 5\nzoned NS ns.zoned\nns.zoned A 192.0.2.1\n';

function made(command: string, name = 'list.zip'): string {
  const cwd = scratchDirectory({ 'top-1m.csv': TRANCO, 'test.zone': ZONE, '.DS_Store': 'x' });
  execFileSync('sh', ['-c', command], { cwd });
  return join(cwd, name);
}

test.each([
  'zip -q list.zip top-1m.csv .DS_Store',
  'zip -q -0 list.zip top-1m.csv',
  'zip -q -fz list.zip top-1m.csv',
  'zip -q - top-1m.csv | cat > list.zip',
  'gzip top-1m.csv && zip -q list.zip top-1m.csv.gz',
])('%s', async (command) => {
  expect((await readList(made(command))).names).toEqual(NAMES);
});

test.each([
  ['zip -q list.zip top-1m.csv test.zone', 'holds several files'],
  ['zip -q -P secret list.zip top-1m.csv', 'encrypted'],
  ['zip -q whole.zip top-1m.csv && head -c 50000 whole.zip > list.zip', 'damaged or cut short'],
  ['zip -q -0 list.zip top-1m.csv && LC_ALL=C sed -i s/site19000/sitx19000/ list.zip', 'checksum is wrong'],
])('%s is refused', async (command, cause) => {
  await expect(readList(made(command))).rejects.toThrow(cause);
});

test('a zip by URL and a gzipped zone are crawled together, and a damaged list leaves the crawl as it was', async () => {
  const { lab, db } = await worldOf({ name: 'lists', http: { '/': { body: '' } } });
  const body = readFileSync(made('echo 1,www.zipped.test > top.csv && zip -q list.zip top.csv'));
  lab.site('lists').handle('/top.zip', () => ({ status: 200, headers: {}, body }));
  const crawl = (...lists) => assay(['crawl', ...lists, '--registrable', '--dns-only', '--db', db, ...lab.flags]);
  expect(await crawl('https://lists.test/top.zip', made('gzip test.zone', 'test.zone.gz'))).toMatchObject({ code: 0 });

  const cut = made('gzip top-1m.csv', 'top-1m.csv.gz');
  writeFileSync(cut, readFileSync(cut).subarray(0, -100));
  expect(await crawl(cut)).toMatchObject({ code: 2, stderr: expect.stringContaining('damaged or cut short') });
  expect((await exported(db)).map(({ domain }) => domain)).toEqual(['zipped.test', 'zoned.test']);
});
