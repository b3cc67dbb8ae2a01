import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lint } from '../../audit/lint/lint.js';
import { crawl } from '../../crawl/crawl.js';
import { assay, scratchDirectory, workspace } from '../../testing/cli.js';
import { HOSTILE, reportAfter, schemaErrors, serveSamples, ZONE } from '../../testing/sample-reports.js';
import { diffOf } from './compare.js';
import { reportSide } from './report-side.js';

const changesIn = (before, after, failOn) => [
  ...diffOf(reportSide('a', before), reportSide('b', after), failOn).changes,
];

function changes(before, after, failOn) {
  return changesIn([before], [after], failOn).map(
    ({ kind, check, agent, profile, regression }) => `${kind} ${check ?? agent ?? profile}${regression ? '!' : ''}`,
  );
}

const WRONG = { set: { '/domain': 'other.test' } };
const NO_TXT = { dns: { '_agentroot TXT': null } };
const SERVFAIL = { dns: { '_agentroot TXT': { fault: 'servfail' } } };
const SOUND = [{}];

test.each([
  ['nothing', SOUND, SOUND, []],
  ['a new failure', SOUND, [WRONG], ['regressed agentroot.zone.domain-matches!']],
  ['a repair', [WRONG], SOUND, ['fixed agentroot.zone.domain-matches']],
  ['a 404, once', SOUND, [{ status: 404 }], ['regressed agentroot.zone.status!']],
  [
    'a 404 whose check is skipped',
    SOUND,
    [{ status: 404 }, { skip: ['agentroot.zone.status'] }],
    ['regressed agentroot!'],
  ],
  ['a 503', SOUND, [{ status: 503 }], ['undecided agentroot.zone.status']],
  ['a failure hidden by a 503', [WRONG], [{ status: 503 }], ['undecided agentroot.zone.status']],
  ['a failure seen after a 503', [{ status: 503 }], [WRONG], ['undecided agentroot.zone.domain-matches']],
  ['a failure that is skipped', [WRONG], [WRONG, { skip: ['agentroot.zone.domain-matches'] }], []],
  ['DNS that does not answer', SOUND, [{}, {}, SERVFAIL], ['undecided agentroot']],
  ['a withdrawal', SOUND, [{ status: 404 }, {}, NO_TXT], ['gone agentroot!']],
  [
    'an unannounced file that does not answer',
    [{}, {}, NO_TXT],
    [{ status: 503 }, {}, NO_TXT],
    ['undecided agentroot'],
  ],
  ['an arrival', [{ status: 404 }, {}, NO_TXT], SOUND, ['new agentroot']],
  ['a renamed agent', SOUND, [{ set: { '/records/0/id': 'c' } }], ['new c', 'gone a']],
  ['a moved endpoint', SOUND, [{ set: { '/records/1/endpoint': 'https://changing.test/v2' } }], ['endpoint-changed b']],
  [
    'a failure that spreads',
    [{ set: { '/records/0/endpoint': 7 } }],
    [{ set: { '/records/0/endpoint': 7, '/records/1/endpoint': 7 } }],
    ['regressed agentroot.record.agent-endpoint!', 'endpoint-changed b'],
  ],
])('%s', async (_, before, after, expected) => {
  expect(changes(await reportAfter(...before), await reportAfter(...after))).toEqual(expected);
});

test('a warning is a regression only with --fail-on should', async () => {
  const pair = [await reportAfter({}), await reportAfter({ set: { '/subdomains': ['a b'] } })];
  expect(changes(...pair)).toEqual(['regressed agentroot.subdomain.label']);
  expect(changes(...pair, 'should')).toEqual(['regressed agentroot.subdomain.label!']);
});

test('a check that has changed is not held against the publisher', async () => {
  const after = await reportAfter(WRONG);
  after.results.find(({ outcome }) => outcome === 'fail').rule = 'another';
  expect(changes(await reportAfter({}), after)).toEqual(['undecided agentroot.zone.domain-matches']);
});

describe('a failure that spreads', () => {
  const [one, both] = [{ '/records/0/endpoint': 7 }, { '/records/0/endpoint': 7, '/records/1/endpoint': 7 }];

  test.each([
    ['a warning', { '/subdomains': ['a b'] }, 'regressed agentroot.record.agent-endpoint!'],
    ['what may have hidden it', { '/records/1': 7 }, 'undecided agentroot.record.agent-endpoint'],
  ])('while %s is mended', async (_, mended, expected) => {
    const before = await reportAfter({ set: { ...one, ...mended } });
    expect(changes(before, await reportAfter({ set: both }))).toContain(expected);
  });
});

test('endpoints behind a zone file that was not read are neither fixed nor regressed', async () => {
  const pair = [await reportAfter({}, { endpoints: true }), await reportAfter({ status: 503 }, { endpoints: true })];
  for (const [before, after] of [pair, pair.toReversed()]) {
    const found = changesIn([before], [after], 'should').filter(({ check }) => check?.startsWith('endpoints.'));
    expect(new Set(found.map(({ kind }) => kind))).toEqual(new Set(['undecided']));
  }
});

test('the names in a linted zone file are each compared with themselves', async () => {
  const [broken, sound] = ['v=ar1; type=agent', 'v=ar1 type=agent name=a endpoint=https://a.test/'];
  const side = (values) => {
    const lines = Object.entries(values).map(([name, value]) => `_agentroot.${name}.test. TXT "${value}"`);
    return lint({ name: 'zone', content: lines.join('\n') });
  };
  const regressions = async (before, after) =>
    changesIn(await side(before), await side(after)).filter(({ regression }) => regression).length;
  expect(await regressions({ b: sound }, { a: sound, b: broken })).toBe(1);
  expect(await regressions({ a: sound, b: broken }, { b: broken, a: sound })).toBe(0);
});

test('keys and tiers', async () => {
  const plain = await reportAfter({});
  const signed = (key) => ({
    ...plain,
    agents: plain.agents.with(0, { ...plain.agents[0], key, provenTier: 'org-verified' }),
  });
  expect(changes(signed('did:key:a'), signed('did:key:b'))).toEqual(['key-changed a']);
  expect(changes(plain, signed('did:key:a'))).toEqual(['fixed a']);
  expect(changes(signed('did:key:a'), plain)).toEqual(['regressed a!']);
  const troubled = structuredClone(plain);
  troubled.evidence.http[0].failure = { code: 'timeout', message: '' };
  expect(changes(signed('did:key:a'), troubled)).toEqual(['undecided a']);
});

describe('assay diff', () => {
  test('two reports', async () => {
    const after = await reportAfter({ set: { '/records/0/id': HOSTILE[3] } });
    const { run, read } = workspace({
      a: await reportAfter({}),
      b: { format: 1, kind: 'batch', reports: [after, { ...after, target: 'z.test' }] },
      other: { ...after, target: 'other.test' },
      newer: { ...after, format: 2 },
      foreign: {},
    });
    const diff = (line) => run(`diff ${line}`);

    const { code, stdout } = await diff('a b');
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ regressed +agentroot.record.id-format \(must\)[\s\S]*1 regression in 2 targets/);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect((await diff('a a')).code).toBe(0);
    await diff('a b --out d.json');
    expect(schemaErrors('diff', JSON.parse(read('d.json')))).toEqual([]);
    for (const line of ['a', 'a other', 'a newer', 'a foreign', 'a missing', 'a b --out a', 'a b --from 1']) {
      expect(await diff(line)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(/^assay: .*\n$/) });
    }
  });

  test('two crawls, in one database or in two', async () => {
    const cwd = scratchDirectory();
    const steady = ['leaving', 'silenced', 'steady'].map((name) => ({ name, base: 'agentroot-good' }));
    const { lab } = await serveSamples(steady);
    const names = ['passing', 'missing', 'nothing', 'leaving', 'silenced', 'steady'].map((name) => `${name}.test`);
    const run = (db, list) => crawl(list, { ...lab.options, db: join(cwd, db), again: true, retries: 0 });
    await run('one.db', names);
    await run('both.db', names);
    expect((await assay(['diff', 'one.db'], { cwd })).stderr).toMatch(/no crawl before/);

    lab.site('passing').setRoute(ZONE, WRONG);
    lab.site('missing').setRoute(ZONE, { status: 200 });
    lab.site('leaving').setRoute(ZONE, { status: 404 });
    lab.site('leaving').setRecords('_agentroot TXT', null);
    lab.site('silenced').setRecords('_agentroot TXT', { fault: 'servfail' });
    await run('both.db', [...names, 'warned.test']);

    for (const args of [['both.db'], ['one.db', 'both.db'], ['both.db', '--from', '1', '--to', '2']]) {
      const { code, stdout } = await assay(['diff', ...args, '--format', 'json'], { cwd });
      const diff = JSON.parse(stdout);
      expect(schemaErrors('diff', diff)).toEqual([]);
      expect([code, diff.summary.targets, diff.summary.regressions]).toEqual([1, 7, 2]);
      expect(diff.changes.map(({ target, kind }) => `${target} ${kind}`)).toEqual([
        'leaving.test gone',
        'missing.test fixed',
        'passing.test regressed',
        'silenced.test undecided',
        'warned.test new',
      ]);
    }
    expect((await assay(['diff', 'one.db', 'both.db', '--to', '1'], { cwd })).code).toBe(0);
  });
});

test('a regression names its entry', async () => {
  const found = changesIn([await reportAfter({})], [await reportAfter({ remove: ['/records/1/endpoint'] })]);
  expect(found.find(({ kind }) => kind === 'regressed').message).toContain('(entry "b")');
});
