import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../base/errors.js';
import { parseTarget } from '../../base/target.js';
import { scratchDirectory } from '../../testing/cli.js';
import { readList } from '../../testing/lists.js';
import { TargetList } from './list.js';

async function read(content: string | Buffer, column?: string) {
  const path = join(scratchDirectory(), 'list.csv');
  writeFileSync(path, content);
  const list = await readList(path, { column });
  return { ...list, notices: list.notices.map((notice) => notice.replace(path, 'FILE')) };
}

test.each([
  ['hundreds of unusable lines and then a domain', `${'not a name\n'.repeat(400)}a.test\n`, false],
  ['a local host with a port', 'localhost:8443\n', false],
  ['comments and words alone', '# a.test\nnot a name\n', true],
])('whether a list of %s is empty', async (_, content, isEmpty) => {
  const path = join(scratchDirectory(), 'list.txt');
  writeFileSync(path, content);
  const outcome = await TargetList.open(path).then((list) => list.close(), String);
  expect(outcome).toEqual(isEmpty ? expect.stringContaining('holds no domain') : undefined);
});

test.each([
  ['one name a line', 'a.test\nb.test\n'],
  ['a BOM, CRLF and no final newline', '\ufeffa.test\r\nb.test'],
  ['CR alone', 'a.test\rb.test\r'],
  ['comments and empty lines', '# top sites, "2026\n\n a.test # ours, new\n \t\n#c.test\nb.test\n'],
  ['upper case and final dots', 'A.TEST.\nB.Test\n'],
  ['URLs of pages', 'https://a.test/about?x=1,2#top\nhttp://b.test\n'],
  ['hosts with a path or the usual port', 'a.test/about\nb.test:443\n'],
  ['quotes and commas from pasted code', '"a.test",\n\'b.test\'\n'],
  ['a header alone', 'Domain Name\na.test\nb.test\n'],
  ['ranks', '1,a.test\n2,b.test\n'],
  ['ranks with a hash', '#,Site\n#1,a.test\n#2,b.test\n'],
  ['a row that is commented out', '1,a.test\n#2,c.test\n3,b.test\n'],
  ['an error in another cell', '#N/A,a.test\n#DIV/0!,b.test\n'],
  ['ranks and spaces', '1 a.test\n2 b.test\n'],
  ['columns lined up with spaces', '   9 a.test\n  10 b.test\n'],
  ['a quoted note that names a domain', 'domain,note\na.test,"moved from\nc.test"\nb.test,\n'],
  ['tabs', 'rank\thost\n1\ta.test\n2\tb.test\n'],
  ['a header in another language', 'Rang;Adresse im Netz\n1;a.test\n2;b.test\n'],
  ['semicolons beside commas', 'sep=;\nOwner;Share;DOMAIN\nAcme, Inc.;1,5;a.test\nBeta;2,5;b.test\n'],
  ['title rows and empty rows', 'Our sites,,\nExported 2026-01-01,,\n,,\nRank,Domain,Note\n1,a.test,\n,,\n2,b.test,\n'],
  ['a note that names a domain', 'Source,lists.example\n\nRank,Domain\n1,a.test\n2,b.test\n'],
  ['quoted cells with line breaks', '"note","domain"\n"one,\n""two""","a.test"\n"", "b.test"\n'],
  ['a URL before other cells', 'https://a.test/,Acme\nhttps://b.test/,Beta\n'],
  ['dates, times, versions and mail', '12/31/2026,10:30,1.2.3,x@c.test,a.test\n1/2/2026,11:00,2.0,y@c.test,b.test\n'],
  ['a column headed "domain" beside another', 'referrer,domain\nc.test,a.test\nd.test,b.test\n'],
  ['two columns that agree', 'a.test,https://a.test/\nb.test,https://b.test/\n'],
  ['Latin-1 in another column', Buffer.from('Café,a.test\nThé,b.test\n', 'latin1')],
])('%s', async (_, content) => {
  expect(await read(content)).toMatchObject({ names: ['a.test', 'b.test'], unusable: 0 });
});

test('international names, documents and other ports keep their meaning', async () => {
  const { names } = await read('Bücher.test\nhttps://a.test/x/agentroot.json\nhttps://a.test:8443/about\n');
  expect(names).toEqual(['xn--bcher-kva.test', 'https://a.test/x/agentroot.json', 'https://a.test:8443/']);
});

test('unusable lines are shown with their numbers', async () => {
  expect((await read('not a name\na.test\n\n"stray\nb.test\nc.test,d.test\n10.0.0.1\ne.test\n')).notices).toEqual([
    'FILE, line 1: "not a name" is neither a domain nor an HTTPS URL',
    'FILE, line 4: "stray" is not a full domain name',
    'FILE, line 6: "c.test,d.test" is neither a domain nor an HTTPS URL',
    'FILE, line 7: "10.0.0.1" is neither a domain nor an HTTPS URL',
    'FILE: 4 unusable lines skipped',
  ]);
  expect((await read('note,domain\r\n"two\r\nlines",a.test\r\nlost,\r\n')).notices).toContain(
    'FILE, line 4: column 2 is empty',
  );
  const many = await read(`a.test\n${'bad\n'.repeat(500)}`);
  expect(many.notices).toHaveLength(21);
  expect(many.unusable).toBe(500);
});

test('an ambiguous column is asked for', async () => {
  const table = 'From,To\na.test,c.test\nb.test,d.test\n';
  await expect(read(table)).rejects.toThrow('has domains in columns 1 ("From") and 2 ("To"); choose one with --column');
  for (const column of ['2', 'to'])
    expect(await read(table, column)).toMatchObject({ names: ['c.test', 'd.test'], unusable: 0 });
  await expect(read(table, 'via')).rejects.toThrow('has no column "via"');
  await expect(read(table, '3')).rejects.toThrow('no domains in that column');
});

test.each([
  ['UTF-16', Buffer.from('\ufeffa.test\n', 'utf16le'), 'not UTF-8 text'],
  ['an archive', gzipSync('a.test\n'), 'unpack it'],
  ['an open quote', '1,a.test\n2,b.test\n3,"c.test\n4,d.test\n', 'line 3: a quote is not closed'],
  [
    'a stray quote that a later one closes',
    'a.test,x\nb.test,"5 inch\nc.test,x\nd.test,"y"\n',
    'line 2: a quote is not',
  ],
  ['a stray quote in a comment', '# top, "sites\n1,a.test\n2,"b.test"\n3,c.test\n', 'line 1: a quote is not closed'],
  ['an endless line', 'a'.repeat(3 * 2 ** 20), 'over 1 MiB'],
])('%s is refused with its cause', async (_, content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test('a long list comes through whole, whatever falls on the edge of a chunk', async () => {
  const names = Array.from({ length: 30_000 }, (_, index) => `n${index}.test`);
  expect((await read(names.map((name) => `"é€,𝄞",${name}\r\n`).join(''))).names).toEqual(names);
});

test('any text gives canonical targets or a usage error', async () => {
  const piece = fc.oneof(
    fc.constantFrom('a.test', 'domain', ',', ';', '"', '\n', '\r\n', '#', ' ', 'https://', '/'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
    const result = await read(pieces.join('')).catch((error) =>
      error instanceof UsageError ? { names: [] } : Promise.reject(error),
    );
    for (const name of result.names) expect(parseTarget(name).name).toBe(name);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test.each(['n/a', '12/31/2026'])('the cell %s is named whole when it is refused', async (cell) => {
  const { notices } = await read(`a.test\n${cell}\n`);
  expect(notices[0]).toBe(`FILE, line 2: "${cell}" is neither a domain nor an HTTPS URL`);
});
