import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assay, scratchDirectory } from '../../testing/cli.js';
import { reasonsByCheck } from '../../testing/scenarios.js';
import { lint } from './lint.js';

const ZONE = `{
  "domain": "rail.test",
  "records": [
    { "type": "mcp", "id": "Time_Tables", "name": "T", "description": "Departures.",
      "transport": "http", "tools": [] }
  ]
}`;
const POINTER = 'manifest=https://rail.test/.well-known/agentroot.json';
const one = async (name, content, options) => (await lint({ name, content }, options))[0];
const places = ({ results }) =>
  results.flatMap(({ check, outcome, findings }) =>
    outcome === 'fail' ? findings.map(({ line, column }) => `${check} ${line}:${column}`) : [],
  );

test('all findings come at once, each with its line and column, whatever the line ends', async () => {
  for (const content of [ZONE, ZONE.replaceAll('\n', '\r\n')]) {
    expect(places(await one('agentroot.json', content))).toEqual([
      'agentroot.record.id-format 4:28',
      'agentroot.record.mcp-transport 5:20',
    ]);
  }
  expect(places(await one('agentroot.json', '{\n  "domain": "a.test",\n}'))).toEqual(['agentroot.zone.parses 3:1']);
  const manifest =
    'apiVersion: ossa/v0.4.0\nspec:\n  discovery:\n    duadp:\n      enabled: true\n      protocols: mcp\n';
  expect(places(await one('agent', manifest))).toEqual(['duadp.manifest.shape 6:7']);
});

test('what needs a server is skipped, never passed', async () => {
  const skipped = reasonsByCheck(await one('agentroot.json', ZONE), 'skipped');
  for (const id of ['txt.present', 'dnssec.not-bogus', 'zone.status', 'zone.media-type', 'zone.domain-matches']) {
    expect(skipped[`agentroot.${id}`]).toEqual(['offline']);
  }
});

test('--domain lets the domain be compared', async () => {
  const outcome = async (domain) =>
    (await one('agentroot.json', ZONE, { domain })).results.find(({ check }) => check.endsWith('domain-matches'))
      .outcome;
  expect([await outcome('https://Rail.test/'), await outcome('other.test')]).toEqual(['pass', 'fail']);
});

test.each([
  ['staging.json', ZONE, 'agentroot'],
  ['agents', '{"uadp_version": "1.0"}', 'duadp'],
  ['agentroot.prod.json', '{,', 'agentroot'],
  ['out/ossa-agents.json', ZONE, 'duadp'],
])('%s is told by its name, or else by its content', async (name, content, profile) => {
  expect(await one(name, content)).toMatchObject({ verdict: 'fail', profiles: [{ id: profile }] });
});

describe('TXT records', () => {
  test.each([
    ['bare', `v=ar1 ${POINTER}`],
    ['bare, with a byte order mark, spaces and CRLF', `\ufeff v=ar1 ${POINTER} \r\n\r\n`],
    ['as dig prints them', `"v=ar1 " "${POINTER}"\n`],
    [
      'in a zone file',
      `$ORIGIN rail.test.\n; discovery\n@ IN A 127.0.0.1\n_agentroot 1h IN TXT "v=ar1 ${POINTER}" ; note\n`,
    ],
    ['with a TTL in several units', `_agentroot.rail.test. 1h30m IN TXT "v=ar1 ${POINTER}"\n`],
    ['over several lines', `_agentroot.rail.test. TXT ( "v=ar1\\032"\n  "${POINTER}" )\n`],
  ])('%s', async (_, content) => {
    const report = await one('records.txt', content, { domain: 'rail.test' });
    expect([report.verdict, places(report), report.profiles[0].documents]).toEqual(['pass', [], [POINTER.slice(9)]]);
  });

  test('of two protocols and two names give a report each, with the domain taken from the name', async () => {
    const content = [
      `_agentroot.rail.test. TXT "v=ar1 ${POINTER}"`,
      `_agentroot.api.rail.test. TXT "v=ar1" "${POINTER}"`,
      '_ossa-agent._tcp.rail.test. TXT "v=ossa1" "cap=a"',
    ].join('\n');
    const reports = await lint({ name: 'rail.zone', content });
    expect(reports.map((report) => [report.profiles[0].domain, places(report)])).toEqual([
      ['rail.test', []],
      ['rail.test', []],
      ['api.rail.test', ['agentroot.txt.version 2:1']],
    ]);
  });

  test('a line that is no record of ours is named', async () => {
    expect((await one('t', 'v=ar1 manifest=https://rail.test/\nagentroot.json')).profiles[0].notes).toEqual([
      't: ignored "agentroot.json"',
    ]);
  });
});

test.each([
  ['notes.txt', 'hello', 'cannot tell what notes.txt is'],
  ['empty.txt', '', 'cannot tell what empty.txt is'],
  ['other.json', '{}', 'give --profile'],
  ['staging.json', '{\n"a": 1,}', 'staging.json:2: not JSON: a comma follows'],
  ['t.txt', '"v=ar1 type=agent', 't.txt:1: a quote is not closed'],
  ['agent.yaml', 'spec: {}', 'has no spec.discovery.duadp'],
  ['t.txt', Buffer.from('\ufeffv=ar1 skill=x', 'utf16le'), 'not UTF-8'],
])('%s holding %j is refused', async (name, content, message) => {
  await expect(one(name, content)).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringContaining(message),
  });
});

test('the command takes files, a value and standard input, and exits by the worst', async () => {
  const file = join(scratchDirectory(), 'agentroot.json');
  writeFileSync(file, ZONE);
  expect(await assay(['lint', `v=ar1 ${POINTER}`, '-'], { input: '"v=ossa1"' })).toMatchObject({ code: 0 });
  expect(await assay(['lint', `v=ar1 ${POINTER}`, file])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${file}:4:28`),
  });
  expect(await assay(['lint', `${file}x`])).toEqual({
    code: 2,
    stdout: '',
    stderr: `assay: cannot read ${file}x: no such file\n`,
  });
});

test.each([
  ['agentroot.rail.test.', `"v=ar1 ${POINTER}"`, ['agentroot.txt.present 1:1']],
  ['@', `"v=ar1 ${POINTER}"`, ['agentroot.txt.present 1:1']],
  ['_ossa-agent', '"v=ossa1"', ['duadp.txt.version 1:1']],
  ['_agentroot TXT "x"\nwww HTTPS 1 . alpn=h2\n', `"v=ar1 ${POINTER}"`, ['agentroot.txt.present 3:1']],
  ['_agentroot TXT "x"\nwww 60 IN LOC 52 N 4 E 0m\n', `"v=ar1 ${POINTER}"`, ['agentroot.txt.present 3:1']],
  ['_AgentRoot.api', `"v=ar1 ${POINTER}"`, []],
  ['$ORIGIN _agentroot.rail.test.\n@', `"v=ar1 ${POINTER}"`, []],
])('the name %j of a zone-file line is checked', async (owner, value, expected) => {
  expect(places(await one('rail.zone', `${owner} IN TXT ${value}`))).toEqual(expected);
});

test('a string that no name server would load is refused', async () => {
  const line = `_agentroot TXT "v=ar1 type=skill index=https://rail.test/${'a'.repeat(255)}"`;
  await expect(one('rail.zone', line)).rejects.toThrow(/^rail.zone:1: .* a string holds 255 bytes at most/);
});

test('a manifest that holds itself is told so', async () => {
  const report = await one('a.yaml', 'spec: { discovery: { duadp: { enabled: true, protocols: &p [*p] } } }');
  expect(places(report)).toEqual(['duadp.manifest.parses 1:61']);
});

test('a second YAML document is never dropped in silence, unless it is empty', async () => {
  const sound = '---\nspec: { discovery: { duadp: { enabled: true } } }\n---\n';
  expect((await one('a.yaml', `${sound}# end\n`)).verdict).toBe('pass');
  await expect(one('a.yaml', `${sound}spec: { discovery: { duadp: 1 } }`)).rejects.toThrow('a.yaml:3: a second');
});
