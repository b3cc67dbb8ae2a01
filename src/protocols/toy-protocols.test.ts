import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { reportFault } from '../engine/read-report.js';
import { type Lab, startLab } from '../lab/lab.js';
import { scratchDirectory } from '../testing/cli.js';
import { PackageCopy } from '../testing/package-copy.js';
import { reasonsByCheck } from '../testing/scenarios.js';

const TOYS = packagePath('docs/toy-protocols');
const PATH = '/.well-known/roster.json';
const memoOf = (url) => `"v=memo1 name=scribe url=${url}"`;
const rosterOf = (url) => ({ roster: [{ name: 'porter', url }] });
const SITES = [
  { name: 'memo', dns: { '_memo TXT': memoOf('https://memo.test/a') } },
  { name: 'memo-broken', dns: { '_memo TXT': memoOf('http://memo.test/a') } },
  { name: 'roster', http: { [PATH]: { json: rosterOf('https://roster.test/a') } } },
  { name: 'roster-broken', http: { [PATH]: { json: rosterOf('http://roster.test/a') } } },
  { name: 'catch-all', http: { '/*': { json: { ok: true } } } },
];
const copy = new PackageCopy();
let lab: Lab;

beforeAll(async () => {
  cpSync(TOYS, copy.folder, { recursive: true });
  const imports = "import { memo } from './memo/index.js';\nimport { roster } from './roster/index.js';\n";
  copy.edit('src/protocols/index.ts', /(export const PROTOCOLS.*)\];/, `${imports}$1, memo, roster];`);
  copy.build();
  const others = [
    {
      name: 'roster-twice',
      http: { [PATH]: { body: '{"roster":[],"roster":[{"name":"a","url":"https://a.test"}]}' } },
    },
    { name: 'roster-elsewhere', http: { '/uploads/roster.json': { json: rosterOf('https://a.test/') } } },
    { name: 'memo-bogus', dnssec: 'altered', dns: SITES[0].dns },
  ];
  lab = await startLab({ scenarios: [...SITES, ...others] });
}, 240_000);
afterAll(async () => {
  await lab?.close();
  copy.remove();
});

async function json(...args) {
  const { code, stdout, stderr } = await copy.assay(...args, '--format', 'json');
  expect(stdout, stderr).not.toBe('');
  return { code, report: JSON.parse(stdout) };
}

const ALL = ['--profile', 'all'];
const check = (target) => json('check', target, ...ALL, ...lab.flags);
const present = ({ profiles }) => profiles.filter(({ state }) => state);
const failures = (report) => Object.keys(reasonsByCheck(report, 'fail'));

describe('check', () => {
  test.each([
    ['memo.test', 0, ['memo verified'], ['scribe'], []],
    ['roster.test', 0, ['roster verified'], ['porter'], []],
    [`https://roster.test${PATH}`, 0, ['roster verified'], ['porter'], []],
    ['memo-broken.test', 1, ['memo failed'], ['scribe'], ['memo.txt.present']],
    ['memo-bogus.test', 1, ['memo failed'], [], ['memo.dnssec.not-bogus']],
    ['roster-broken.test', 1, ['roster failed'], ['porter'], ['roster.file.agents']],
    ['https://roster.test/gone/roster.json', 1, ['roster failed'], [], ['roster.file.status']],
    ['catch-all.test', 4, [], [], []],
  ])('of %s exits with %i', async (target, ...expected) => {
    const { code, report } = await check(target);
    expect(reportFault(report)).toBeUndefined();
    const states = present(report).map(({ id, state }) => `${id} ${state}`);
    expect([code, states, report.agents.map(({ name }) => name), failures(report)]).toEqual(expected);
  });

  test.each([
    ['roster-twice.test', 'verified', 'is written twice'],
    ['https://roster-elsewhere.test/uploads/roster.json', 'unverified', "not at the domain's well-known path"],
  ])('bars %s from a badge, with no code of the protocol', async (target, state, obstacle) => {
    const { report } = await check(target);
    expect(present(report)).toMatchObject([{ state }]);
    expect(report.agents).toMatchObject([{ badgeObstacle: expect.stringContaining(obstacle) }]);
  });

  test.each([
    ['memo-broken.test', ['memo']],
    ['roster-broken.test', ['roster']],
    [`https://roster.test${PATH}`, ['roster']],
    ['https://roster.test/gone/roster.json', undefined],
    ['catch-all.test', undefined],
  ])('with no --profile, %s is absent, and the report names %j', async (target, unaudited) => {
    const { code, report } = await json('check', target, ...lab.flags);
    expect([code, reportFault(report), report.unaudited]).toEqual([4, undefined, unaudited]);
  });

  test('says how to audit what is off', async () => {
    const { stdout } = await copy.assay('check', 'roster.test', ...lab.flags);
    expect(stdout.replace(/\s+/g, ' ')).toContain('Roster. Add --profile all');
  });

  test('previews both, with no code of the protocols', async () => {
    const from = scratchDirectory({
      [PATH]: rosterOf('http://a.test/'),
      zone: `_memo 60 TXT ${memoOf('https://a.test/')}`,
    });
    const { report } = await json('check', 'a.test', '--from', from, '--zone', `${from}/zone`, ...ALL, ...lab.flags);
    expect(present(report).map(({ id, verdict }) => `${id} ${verdict}`)).toEqual(['memo pass', 'roster fail']);
    expect(failures(report)).toEqual(['roster.file.agents']);
    expect(reasonsByCheck(report, 'skipped')).toMatchObject({
      'memo.dnssec.not-bogus': ['preview'],
      'roster.file.reachable': ['preview'],
    });
  });

  test('draws no DNS record for a protocol that has none', async () => {
    const { stdout } = await copy.assay('check', 'roster.test', '--format', 'html', ...ALL, ...lab.flags);
    expect(['Not used here', 'Announced'].filter((words) => stdout.includes(words))).toEqual(['Not used here']);
  });
});

test.each([
  ['zone.txt', `_memo.a.test. IN TXT ${memoOf('https://a.test/')}`, 'memo', []],
  ['zone.txt', `_memo.a.test. IN TXT ${memoOf('a.test')}`, 'memo', ['memo.txt.present']],
  ['zone.txt', `memo.a.test. IN TXT ${memoOf('https://a.test/')}`, 'memo', ['memo.txt.present']],
  ['roster.json', JSON.stringify(rosterOf('https://a.test/')), 'roster', []],
  ['renamed.json', JSON.stringify(rosterOf('a.test')), 'roster', ['roster.file.agents']],
  ['roster.json', '{"roster": [,]}', 'roster', ['roster.file.parses']],
])('lint of %s with %s', async (file, content, profile, failed) => {
  writeFileSync(copy.path(file), content);
  const { code, report } = await json('lint', file);
  expect([code, report.run.profiles, failures(report)]).toEqual([failed.length, [profile], failed]);
});

describe('a crawl', () => {
  async function crawl(db, ...flags) {
    writeFileSync(copy.path('domains.txt'), SITES.map(({ name }) => `${name}.test\n`).join(''));
    const { code, stderr } = await copy.assay(
      'crawl',
      'domains.txt',
      '--db',
      db,
      '--again',
      '--retries',
      '0',
      ...flags,
      ...ALL,
      ...lab.flags,
    );
    expect(code, stderr).toBe(0);
    return stderr;
  }

  async function found(db, ...words) {
    const { report } = await json('search', '--db', db, ...words);
    return report.agents.map(({ domain, name, state }) => `${domain} ${name} ${state}`).sort();
  }

  const BOTH = ['memo.test scribe verified', 'roster.test porter verified'];

  test('of DNS alone finds the record, and cannot see the file', async () => {
    expect(await crawl('swept.db', '--dns-only')).toMatch(/cannot see profiles that have no DNS record: .*roster/);
    const blind = ['domains.txt', '--db', 'blind.db', '--dns-only', '--profile', 'roster', ...lab.flags];
    expect(await copy.assay('crawl', ...blind)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('cannot see'),
    });
    expect(await found('swept.db')).toEqual([BOTH[0]]);
  });

  test('in full finds both, for search and for the site', async () => {
    await crawl('full.db');
    expect(await found('full.db')).toEqual(BOTH);
    expect(await found('full.db', '--protocol', 'roster')).toEqual([BOTH[1]]);

    const { code, stderr } = await copy.assay('report', '--db', 'full.db', '--out', 'site');
    expect(code, stderr).toBe(0);
    const { protocols, failures } = JSON.parse(readFileSync(copy.path('site/summary.json'), 'utf8'));
    expect(protocols.slice(-2)).toMatchObject([
      { title: 'Memo', verdicts: { pass: 1, fail: 1 }, dnssec: { secure: 2 } },
      { title: 'Roster', verdicts: { pass: 1, fail: 1 }, dnssec: { none: 2 } },
    ]);
    expect(failures.map(({ check }) => check)).toEqual(['memo.txt.present', 'roster.file.agents']);
    expect(readFileSync(copy.path('site/index.html'), 'utf8')).toMatch(/Memo.*Roster/s);
  });

  test('keeps a file in the index through a sweep of DNS and an outage, until the file has gone', async () => {
    await crawl('kept.db');
    await crawl('kept.db', '--dns-only');
    expect(await found('kept.db')).toEqual(BOTH);
    lab.site('roster').setRoute(PATH, { status: 502 });
    await crawl('kept.db');
    expect(await found('kept.db')).toEqual([BOTH[0], 'roster.test porter pending']);
    lab.site('roster').setRoute(PATH, { status: 404 });
    await crawl('kept.db');
    expect(await found('kept.db')).toEqual([BOTH[0]]);
  });
});

test('each gets its reference page', () => {
  execFileSync(process.execPath, ['scripts/write-docs.mjs'], { cwd: copy.folder });
  expect(readFileSync(copy.path('docs/checks/memo.md'), 'utf8')).toContain('### memo.txt.present');
});

test('the guide shows the code that is tested', () => {
  const code = readFileSync(`${TOYS}/src/protocols/roster/index.ts`, 'utf8');
  expect(readFileSync(packagePath('docs/adding-a-protocol.md'), 'utf8')).toContain(code);
});
