import { describe, expect, test } from 'vitest';
import { MissingExchange } from '../observe/evidence/replayer.js';
import { assay } from '../testing/cli.js';
import { auditScenario, labWith, reasonsByCheck } from '../testing/scenarios.js';
import { suiteWith } from '../testing/suites.js';
import { audit } from './auditor.js';
import { replay } from './replay/replay.js';

const lab = await labWith(
  ...['good', 'broken', 'dead-server', 'not-found', 'leaked-key', 'careless-records', 'no-endpoints'].map(
    (name) => `agentroot-${name}`,
  ),
  ...['duadp-bad-agents', 'duadp-private-key', 'nothing-published'],
);

describe('choosing checks', () => {
  test('--only keeps the prerequisites, so a dead server cannot pass', async () => {
    const report = await auditScenario(lab, 'agentroot-dead-server', { only: ['agentroot.record.id-unique'] });
    expect(report.verdict).toBe('inconclusive');
    expect(report.profiles.map(({ id }) => id)).toEqual(['agentroot']);
  });

  test('skipping the check that fails does not free those that need it', async () => {
    expect((await auditScenario(lab, 'agentroot-not-found', { skip: ['agentroot.zone.status'] })).verdict).toBe('fail');
  });

  test('--skip changes the verdict, visibly, and never the state', async () => {
    const skip = ['agentroot.zone.domain-matches', '*.mcp-*'];
    const report = await auditScenario(lab, 'agentroot-broken', { skip, profile: ['agentroot'] });
    expect(report).toMatchObject({ verdict: 'pass', run: { skip }, profiles: [{ state: 'failed' }] });
    expect(reasonsByCheck(report, 'skipped')['agentroot.zone.domain-matches']).toEqual(['not-selected']);
  });

  test('--only endpoints keeps the required checks that lead to them', async () => {
    const verdictOf = async (name) => (await auditScenario(lab, name, { only: ['endpoints.mcp'] })).verdict;
    expect([await verdictOf('agentroot-good'), await verdictOf('agentroot-not-found')]).toEqual(['pass', 'fail']);
  });

  test('probes and writes whose checks are all left out are not sent', async () => {
    const options = { endpoints: true, allowWrites: true, skip: ['endpoints', 'duadp-node.write'] };
    const { run, evidence } = await auditScenario(lab, 'agentroot-good', options);
    expect([run.optIns, evidence.http.filter(({ request }) => !request.url.includes('/.well-known/'))]).toEqual([
      [],
      [],
    ]);
  });

  test("an auditor's own must decides the verdict, but not the state", async () => {
    const suite = suiteWith({
      id: 'acme.docs',
      level: 'must',
      each: 'records',
      ifNone: 'fail',
      schema: { required: ['docs'] },
    });
    const report = await auditScenario(lab, 'agentroot-good', { suite, profile: ['agentroot'] });
    expect(report).toMatchObject({ verdict: 'fail', profiles: [{ state: 'verified' }] });
    expect(report.run.customChecks).toEqual({ added: ['acme.docs'], replaced: [] });
  });

  test.each([
    [{ only: ['agentroot.zoen'] }, 'no check matches'],
    [{ profile: ['agent-root'] }, 'is not one of'],
    [{ profile: ['duadp'], only: ['agentroot'] }, 'leave no check'],
    [{ at: '2027-03-01 10:00' }, '--at takes'],
    [{ allowWrites: true, credentials: { A: 'one-token', B: 'one-token' } }, 'hold the same token'],
    [{ auditor: ['acme'] }, '--auditor takes a DID'],
  ])('%j is refused', async (options, message) => {
    await expect(auditScenario(lab, 'agentroot-good', options)).rejects.toThrow(message);
  });
});

test.each([
  'AGENTROOT-GOOD.test.',
  ' agentroot-good.test ',
  'https://agentroot-good.test/',
  'http://agentroot-good.test',
])('the target %j is the domain', async (typed) => {
  expect(await audit(typed, { ...lab.options, endpoints: false })).toMatchObject({
    target: 'agentroot-good.test',
    verdict: 'pass',
  });
});

test('a private address is refused by the name of its flag, and is not held against the publisher', async () => {
  const report = await auditScenario(lab, 'agentroot-good', { allowPrivate: false });
  expect(report.verdict).toBe('inconclusive');
  expect(report.results.find(({ outcome }) => outcome === 'inconclusive').findings[0].message).toContain(
    '--allow-private',
  );
});

test("with a trust anchor that is not the resolver's, DNSSEC is skipped and the domain is not blamed", async () => {
  const report = await auditScenario(lab, 'agentroot-good', { trustAnchor: undefined });
  expect(report.verdict).toBe('pass');
  expect(reasonsByCheck(report, 'skipped')['agentroot.dnssec.not-bogus']).toEqual(['resolver-lacks-dnssec']);
});

test.each([
  ['agentroot-leaked-key', '0a1b2c3d4e5f6a7b8c9d'],
  ['duadp-private-key', 'c2NlbmFyaW8tcHJpdmF0ZS1oYWxm'],
])('the secret in %s stays in the evidence alone, even when its check is skipped', async (name, secret) => {
  for (const skip of [[], ['*.no-secrets']]) {
    const { evidence, ...rest } = await auditScenario(lab, name, { skip });
    expect(rest.containsSecrets).toBe(true);
    expect([JSON.stringify(evidence).includes(secret), JSON.stringify(rest).includes(secret)]).toEqual([true, false]);
  }
});

describe('replay', () => {
  test('follows the evidence, not the stored results', async () => {
    const report = await auditScenario(lab, 'agentroot-good');
    const { response } = report.evidence.http.find(({ request }) => request.url.endsWith('/agentroot.json'));
    response.body = response.body.replace('"agentroot-good.test"', '"other.test"');
    expect(reasonsByCheck(await replay(report), 'fail')).toEqual({
      'agentroot.zone.domain-matches': ['domain-mismatch'],
    });
  });

  test('stops at a missing exchange', async () => {
    const report = await auditScenario(lab, 'agentroot-good');
    await expect(replay({ ...report, evidence: { ...report.evidence, http: [] } })).rejects.toThrow(MissingExchange);
  });
});

test.each([
  ['agentroot-good', 0],
  ['agentroot-careless-records', 0],
  ['agentroot-no-endpoints', 1],
  ['duadp-bad-agents', 1],
  ['agentroot-dead-server', 3],
  ['nothing-published', 4],
])('the built command, with its compiled suite, judges %s as the YAML does, and exits %i', async (name, code) => {
  const run = await assay([
    'check',
    `${name}.test`,
    '--format',
    'json',
    '--no-endpoints',
    '--no-queries',
    ...lab.flags,
  ]);
  const report = JSON.parse(run.stdout);
  expect(run.code).toBe(code);
  expect(report.results).toEqual((await replay(report)).results);
});
