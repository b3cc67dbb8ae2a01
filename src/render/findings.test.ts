import { beforeAll, describe, expect, test } from 'vitest';
import { lint } from '../audit/lint/lint.js';
import { answerOf, conclude } from '../badges/verification.js';
import { LIMITS } from '../base/limits.js';
import { fault, inconclusive } from '../model/problems.js';
import { REASONS } from '../model/reasons.js';
import type { Report } from '../model/report.js';
import { undecidedBy } from '../observe/signature.js';
import { HOSTILE, reportAfter, SECRET } from '../testing/sample-reports.js';
import { auditAlone, rowOf } from '../testing/scenarios.js';
import { suiteWith } from '../testing/suites.js';
import { FORMATS } from './formats.js';
import { gate } from './gate/gate.js';
import { verificationText } from './verification-text.js';

const record = (id, more) => ({
  type: 'payment',
  id,
  name: 'Pay',
  description: 'Pays.',
  endpoint: 'https://a.test/',
  ...more,
});
const zoneOf = (records) => ({ name: 'agentroot.json', content: JSON.stringify({ domain: 'a.test', records }) });
const linted = async (records, options) => (await lint(zoneOf(records), options))[0];
const findingsOf = (report, id) => rowOf(report, id).findings;
const render = async (format, report) => (await FORMATS[format].load())([gate(report)], {});

describe.each(Object.keys(FORMATS).filter((format) => format !== 'json'))('%s', (format) => {
  // A lint report lists no agents and holds no evidence, so a name can only come from a finding.
  test.each([
    ['a failure', { endpoint: 7 }],
    ['a warning', { endpoint: 'http://a.test/' }],
    ['a suggestion', { pricing: 'dear' }],
  ])('names the entry of %s', async (_, change) => {
    const output = await render(format, await linted([record('sound'), record('faulty', change)]));
    expect(output).toContain('faulty');
    expect(output).not.toContain('sound');
  });

  test('names the entries of findings that a long list only counts', async () => {
    const ids = Array.from({ length: 9 }, (_, n) => `pay-${n}`);
    const output = await render(format, await linted(ids.map((id) => record(id, { endpoint: 7, pricing: 'dear' }))));
    for (const id of ids) expect(output.split(id).length - 1, id).toBeGreaterThanOrEqual(2);
  });

  test('names the skill within a record', async () => {
    const skill = record('fares', { type: 'skill', skills: [{ id: 'off-peak', name: 'A', description: 'B' }] });
    expect(await render(format, await linted([skill]))).toMatch(/fares[\s\S]{0,80}off-peak/);
  });

  test('keeps a name as text, and masks a secret in it', async () => {
    const output = await render(format, await linted([...HOSTILE, SECRET].map((name) => record(undefined, { name }))));
    expect(output).toContain('alert(1)');
    expect(output.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e\uffff]|Zq7|##\[/u);
    if (format === 'html' || format === 'junit') expect(output).not.toMatch(/<script>|<injected/);
  });

  describe('of an undecided check', () => {
    let report: Report;
    beforeAll(async () => {
      report = await reportAfter({ status: 503 });
    });
    const withoutAdvice = () =>
      JSON.parse(
        JSON.stringify(report, (name, value) => (name === 'trouble' || name === 'nextStep' ? undefined : value)),
      );

    test.each([
      ['this release', () => report],
      ['a release that gave no advice', withoutAdvice],
    ])('says whose trouble it is and what to do, in place of the fix, for a report of %s', async (_, read) => {
      const output = await render(format, read());
      const { fix } = report.results.find(({ outcome }) => outcome === 'inconclusive');
      expect(output).toContain('probably the publisher');
      expect(output).toContain(REASONS.unavailable.inconclusive.nextStep);
      expect(output).not.toContain(fix.slice(0, 20));
    });
  });
});

describe('a finding', () => {
  test("of an auditor's own check names its entry", async () => {
    const suite = suiteWith({
      id: 'acme.docs',
      level: 'must',
      profile: 'agentroot',
      each: 'records',
      schema: { required: ['docs'] },
    });
    const report = await linted([record('documented', { docs: 'https://a.test/' }), record('bare')], { suite });
    expect(findingsOf(report, 'acme.docs')).toMatchObject([
      { subject: 'agentroot.json#/records/1/docs', entries: ['bare'] },
    ]);
  });

  test('names an inline record in a linted zone file, by its text when it has no name', async () => {
    const content =
      '_agentroot.a.test. TXT "v=ar1 type=a2a name=Help+Desk"\n_agentroot.a.test. TXT "v=ar1 type=agent"\n';
    const [report] = await lint({ name: 'a.zone', content });
    const names = findingsOf(report, 'agentroot.inline.endpoint').map(({ entries }) => entries);
    expect(names).toEqual([['Help Desk'], ['v=ar1 type=agent']]);
  });

  test('bounds a long name', async () => {
    const [{ entries }] = findingsOf(await linted([record('A'.repeat(100_000))]), 'agentroot.record.id-format');
    expect(entries).toEqual([`${'A'.repeat(200)}…`]);
  });

  test('counts the entries that share its subject, past the limit', async () => {
    const server = { type: 'mcp', transport: 'streamable-http', endpoint: 'https://{domain}/mcp' };
    const records = Array.from({ length: LIMITS.entriesPerFinding + 3 }, (_, n) => record(`r${n}`, server));
    const report = await reportAfter({ set: { '/records': records } }, { endpoints: true });
    const [{ entries, omittedEntries }] = findingsOf(report, 'endpoints.mcp.protocol');
    expect([entries.length, omittedEntries]).toEqual([LIMITS.entriesPerFinding, 3]);
    expect(await render('text', report)).toContain('"r19" and 3 more');
  });

  test("puts a peer's silence down to a third party, and keeps the row's fix", async () => {
    const report = await auditAlone('duadp-peer-unavailable');
    expect(report.results.find(({ outcome }) => outcome === 'inconclusive')).toMatchObject({
      fix: expect.any(String),
      findings: [{ reason: 'unavailable', trouble: 'third-party' }],
    });
  });
});

test.each([
  [fault('not-found', 'gone'), 'third-party', "a filter's or another third party's"],
  [inconclusive('private-address', 'not public'), 'ours', 'this machine'],
])("verify says whose trouble a signer's unread DID document is: %#", (problem, trouble, words) => {
  const signature = answerOf(undecidedBy("the signer's DID document", problem));
  const blocked = { outcome: 'blocked', message: '' };
  const verification = conclude('report', {
    answers: { signature, issuer: blocked, reproduced: blocked, current: blocked },
  });
  expect(signature).toMatchObject({ outcome: 'inconclusive', reason: problem.reason, trouble });
  expect(verificationText(verification)).toContain(words);
  expect(verificationText(verification)).toContain(signature.nextStep);
});
