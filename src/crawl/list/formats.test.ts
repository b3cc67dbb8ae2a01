import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratchDirectory } from '../../testing/cli.js';
import { readList } from '../../testing/lists.js';

function read(name, content, options = {}) {
  const path = join(scratchDirectory(), name);
  writeFileSync(path, content);
  return readList(path, options);
}

const SOA = 'SOA ns.nic.test. admin.nic.test. 1 2 3 4 5';
const FLAT_ZONE = `test.\t900\tin\t${SOA}
test.\t900\tin\tns\tns.nic.test.
a.test.\t900\tin\tns\tns1.a.test.
a.test.\t900\tin\tns\tns.host.example.
a.test.\t900\tin\tds\t1 13 2 abcd
ns1.a.test.\t900\tin\ta\t192.0.2.1
0p9mhaveqvm6t7vbl5lop2u3t2rp3tom.test.\t900\tin\tnsec3\t1 1 0 - 2t7b4g4vsa5smi47k61mv5bv1a22bojr NS
outside.example.\t900\tin\tns\tns.host.example.
b.test.\t900\tin\tns\tns.host.example.
`;
const RELATIVE_ZONE = `$ORIGIN TEST.\n$TTL 900\n@ IN ${SOA.replace('1 2', '(\n1 2')} )\n NS ns.nic\nA NS NS1.A\n NS NS2.A\nNS1.A A 192.0.2.1\nB NS NS1.A`;
const CERTIFICATES = [
  { issuer_name: 'C=US, CN=ca.example', common_name: 'x.example', name_value: '*.A.test\nadmin@a.test' },
  { id: 2, issuer: { name: 'ca.example' }, dns_names: ['b.test'] },
];
const LINES = CERTIFICATES.map((row) => `${JSON.stringify(row)}\n`).join('');

test.each([
  ['test.zone', FLAT_ZONE],
  ['TEST.ZONE.GZ', gzipSync(RELATIVE_ZONE)],
  ['crlf.zone', `\ufeff${RELATIVE_ZONE.replaceAll('\n', '\r\n')}`],
  ['excerpt.zone', FLAT_ZONE.replace(/^.*\n/, '').replace(/outside.*\n/, '')],
  ['test.txt.gz', gzipSync(FLAT_ZONE), { listFormat: 'zone' }],
  ['log.json', `\ufeff${JSON.stringify(CERTIFICATES, null, 2)}`],
  ['log.jsonl.gz', gzipSync(LINES)],
  ['names.json', '["a.test", "*.b.test"]'],
  ['members.csv.gz', Buffer.concat([gzipSync('1,a.test\n'), gzipSync('2,b.test\n')])],
  ['hosts.txt', 'www.a.test\nhttps://x.y.b.test/agentroot.json\n', { registrable: true }],
])('%s gives its domains and nothing else', async (name, content, options = {}) => {
  expect((await read(name, content, options)).names).toEqual(['a.test', 'b.test']);
});

test('a registrable domain goes by the public suffix list', async () => {
  const { names } = await read('hosts', 'www.example.co.uk\na.me.github.io\n', { registrable: true });
  expect(names).toEqual(['example.co.uk', 'me.github.io']);
});

test('several lists are read in order, each in its own format', async () => {
  const dir = scratchDirectory({ 'one.txt': 'c.test\n', 'two.zone': FLAT_ZONE, 'three.jsonl': LINES, 'none.txt': '' });
  const [first, ...moreLists] = ['one.txt', 'two.zone', 'three.jsonl'].map((name) => join(dir, name));
  const { names, notices } = await readList(first, { moreLists });
  expect(names).toEqual(['c.test', 'a.test', 'b.test', 'a.test', 'b.test']);
  expect(notices[0]).toMatch(/three.jsonl, item 1: .*"@"/);
  await expect(readList(first, { moreLists: [join(dir, 'none.txt')] })).rejects.toThrow('none.txt holds no domain');
});

test('a zone that delegates nothing may be one of several lists', async () => {
  const bare = join(scratchDirectory({ 'bare.zone': `bare. ${SOA}\n` }), 'bare.zone');
  expect((await readList(bare, { moreLists: [join(scratchDirectory({ list: 'a.test' }), 'list')] })).names).toEqual([
    'a.test',
  ]);
  await expect(readList(bare)).rejects.toThrow('bare.zone holds no domain');
});

test('a long zone comes through whole, whatever falls on the edge of a chunk', async () => {
  const names = Array.from({ length: 30_000 }, (_, index) => `n${index}.test`);
  const zone = `test. ${SOA}\r\n${names.map((name) => `${name}. NS ns.nic.test.\r\n`).join('')}`;
  expect((await read('test.zone.gz', gzipSync(zone))).names).toEqual(names);
});

test.each([
  ['cut.csv.gz', gzipSync('a.test\nb.test\n').subarray(0, -4), 'damaged or cut short'],
  ['page.csv.gz', '<html>Sign in', 'damaged or cut short'],
  ['page.zip', '<html>Sign in', 'damaged or cut short'],
  ['cut.json', JSON.stringify(CERTIFICATES).slice(0, -1), 'cut short, or is not JSON'],
  ['cut.jsonl', LINES.slice(0, -5), 'cut short, or is not JSON'],
  ['deep.json', '['.repeat(1000), 'nesting'],
  ['cut.zone', `${FLAT_ZONE}c.test. 900 in ns`, 'line 10: the record has no data'],
  ['nameless.zone', RELATIVE_ZONE.replace('$ORIGIN TEST.', ''), '$ORIGIN'],
  ['endless.zone', 'a'.repeat(3 * 2 ** 20), 'longer than any record'],
  ['test.txt', FLAT_ZONE, 'give --list-format zone'],
  ['log.txt', LINES, 'give --list-format json'],
])('%s is refused with its cause', async (name, content, cause) => {
  await expect(read(name, content)).rejects.toThrow(cause);
});
