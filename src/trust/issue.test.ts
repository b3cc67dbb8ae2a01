import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { replay } from '../audit/replay.js';
import { suiteFor } from '../audit/suite.js';
import { REGISTRY } from '../lab/extras/attest.js';
import type { Lab } from '../lab/lab.js';
import { LIMITS } from '../limits.js';
import type { Report } from '../report/report.js';
import { auditor, labWith, PLACES, publishBadges, reportOn } from '../testing/badges.js';
import { DAY } from '../time.js';
import { safeFileName } from './badge-folder.js';
import { eligibilityOf, obstaclesTo } from './eligibility.js';
import { createSigner, generateKey, issueBadges, revokeBadges, signReport, verify } from './index.js';
import { signDocument } from './proof.js';
import { bitAt, revocationsIn } from './status-list.js';

let lab: Lab;
let good: Report;
const issue = (report, options = {}) =>
  issueBadges(signReport(report, auditor), { signer: auditor, ...PLACES, staging: true, ...options });
const tiersOf = ({ agents }) => [agents[0].claimedTier, agents[0].provenTier];
const failures = ({ results }) =>
  results.filter(({ outcome }) => outcome === 'fail').map(({ check, findings }) => `${check} ${findings[0].reason}`);

beforeAll(async () => {
  const names = ['attested', 'attestation-expiring', 'attestation-lifted', 'key-server-down', 'key-private'];
  const badged = ['badged', 'badge-expired', 'badge-by-url', 'badge-apart'];
  lab = await labWith('duadp-good', 'node-good', ...[...names, ...badged].map((name) => `trust-${name}`));
  good = await reportOn(lab, 'trust-attested');
}, 60_000);
afterAll(() => lab?.close());
afterEach(() => vi.useRealTimers());

describe('issuing', () => {
  test('gives a badge to the agent that proved tier 2, and says why the other has none', async () => {
    const { badges, refusals } = await issue(good);
    expect(badges.map(({ badge }) => badge.credentialSubject.name)).toEqual(['translator']);
    expect(refusals).toEqual(['proofreader (duadp): it has no attestation, so org-verified is not proven']);
    expect(Date.parse(badges[0].badge.validUntil) - Date.parse(good.run.observedAt)).toBe(90 * DAY);
    expect(badges[0].svg).toContain(`staging, until ${badges[0].badge.validUntil.slice(0, 10)}`);
  });

  test("a node's resource that its own did:web signed gets a badge that verifies", async () => {
    const { badges } = await publishBadges(lab, await reportOn(lab, 'node-good'));
    expect(await verify(badges[0].badge, lab.options)).toMatchObject({
      verdict: 'pass',
      subject: { agent: { profile: 'duadp-node' } },
    });
  });

  test('a badge ends with the attestation', async () => {
    const report = await reportOn(lab, 'trust-attestation-expiring');
    expect((await issue(report)).badges[0].badge.validUntil).toBe(report.agents[0].provenUntil);
  });

  test.each([
    ['duadp-good', {}, 'it has no attestation'],
    ['trust-auditor', {}, 'the audit found no agent'],
    ['trust-attestation-lifted', {}, 'duadp.attestation.signature failed'],
    ['trust-key-server-down', {}, 'duadp.attestation.signature was inconclusive'],
    ['trust-attested', { at: new Date().toISOString() }, 'run with --at'],
    ['trust-attested', { only: ['duadp'] }, 'run with --only'],
    ['trust-attested', { skip: ['duadp.agent.version'] }, 'run with --skip'],
  ])('%s with %o is refused', async (name, options, refusal) => {
    const { badges, statusList, refusals } = await issue(await reportOn(lab, name, options));
    expect([badges, statusList]).toEqual([[], undefined]);
    expect(refusals.join('\n')).toContain(refusal);
  });

  test('a staging audit needs --staging', async () => {
    expect(await issue(good, { staging: false })).toMatchObject({
      badges: [],
      refusals: expect.arrayContaining([expect.stringContaining('--staging')]),
    });
  });

  test('a must that was skipped, but not for an opt-in, holds back all but a staging badge', async () => {
    const report = structuredClone(good);
    Object.assign(report.run, { staging: [], trustAnchors: [] });
    const row = report.results.find(({ check }) => check === 'duadp.dnssec.not-bogus');
    const blocking = async (isStaging) =>
      obstaclesTo('duadp', isStaging, eligibilityOf(report, await suiteFor()).obstacles);
    expect(await blocking(false)).toEqual([]);
    Object.assign(row, { outcome: 'skipped', findings: [{ reason: 'resolver-lacks-dnssec', message: 'no DNSSEC' }] });
    expect([(await blocking(false)).length, (await blocking(true)).length]).toEqual([1, 0]);
  });

  test('an old report gives no fresh badge', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * DAY });
    expect((await issue(good)).refusals[0]).toContain('supported a badge only until');
  });

  test("a report that does not replay, is altered, or is another key's is refused", async () => {
    const doctored = structuredClone(good);
    delete doctored.agents[1].badgeObstacle;
    const refusalOf = async (report) =>
      (await issueBadges(report, { signer: auditor, ...PLACES, staging: true })).refusals;
    expect(await refusalOf(signDocument(doctored, auditor))).toEqual([expect.stringContaining('does not replay')]);
    expect(await refusalOf({ ...signReport(good, auditor), target: 'a.test' })).toEqual([
      expect.stringContaining('altered'),
    ]);
    expect(await refusalOf(signReport(good, createSigner(generateKey())))).toEqual([
      expect.stringContaining('this key'),
    ]);
    expect(await refusalOf(good)).toEqual([expect.stringContaining('not signed')]);
  });

  test('a report that holds a secret, or comes from lint, is not signed', async () => {
    const leaky = await reportOn(lab, 'trust-key-private');
    expect(() => signReport(leaky, auditor)).toThrow('holds a secret');
    expect(() => signReport({ ...good, kind: 'lint' }, auditor)).toThrow('holds no evidence');
  });
});

describe('the status list', () => {
  const isRevoked = (list, { credentialStatus }) =>
    bitAt(revocationsIn(list), Number(credentialStatus.statusListIndex));

  test('keeps its revocations when more badges are issued, and gives no place twice', async () => {
    const first = await issue(good);
    const revoked = revokeBadges([first.badges[0].badge], { signer: auditor, statusList: first.statusList });
    const second = await issue(good, { statusList: revoked });
    expect([first, second].map(({ badges }) => isRevoked(second.statusList, badges[0].badge))).toEqual([true, false]);
  });

  test('is not signed again when it was edited, or is for another URL or issuer', async () => {
    const { statusList, badges } = await issue(good);
    await expect(issue(good, { statusList: { ...statusList, validFrom: 'x' } })).rejects.toThrow('was changed');
    await expect(issue(good, { statusList, statusUrl: 'https://b.test/s' })).rejects.toThrow('is the one for');
    expect(() => revokeBadges([badges[0].badge], { signer: createSigner(generateKey()), statusList })).toThrow(
      'belongs to',
    );
    expect(() => revokeBadges([{ ...badges[0].badge, staging: false }], { signer: auditor, statusList })).toThrow(
      'altered',
    );
  });

  test('of a did:web outlives a change of key', async () => {
    const [old, next] = [1, 2].map(() => createSigner(generateKey(), { did: 'did:web:audit.test' }));
    const { statusList, badges } = await issueBadges(signReport(good, old), { signer: old, ...PLACES, staging: true });
    const list = revokeBadges([badges[0].badge], { signer: next, statusList });
    expect([isRevoked(list, badges[0].badge), list.proof.verificationMethod]).toEqual([true, next.method]);
  });
});

describe('a published badge', () => {
  test('can be renewed after it has expired, and the new report does not hold the old one', async () => {
    const lapsed = await reportOn(lab, 'trust-badge-expired');
    expect(lapsed.verdict).toBe('fail');
    const { badges } = await publishBadges(lab, lapsed);
    Object.assign(lab.site('trust-badge-expired').json(REGISTRY).agents[0], badges[0].snippet);
    const renewed = await reportOn(lab, 'trust-badge-expired', { auditor: [auditor.did] });
    expect([renewed.verdict, ...tiersOf(renewed)]).toEqual(['pass', 'audited', 'audited']);
    const { response } = renewed.evidence.http.find(({ request }) => request.url === PLACES.reportUrl);
    expect(response.summaryOf).toMatch(/^[0-9a-f]{64}$/);
    expect(response.body).not.toContain(lapsed.evidence.seed);
  });

  test('that is marked as staging does not count outside a staging run', async () => {
    const report = await reportOn(lab, 'trust-badged');
    expect(tiersOf(report)).toEqual(['audited', 'audited']);
    // The lab can only be reached by a staging run, so the same evidence is judged as a public run would judge it.
    const outside = await replay({ ...report, run: { ...report.run, staging: [] } });
    expect([...tiersOf(outside), ...failures(outside)]).toEqual([
      'audited',
      'org-verified',
      'duadp.badge.current staging-badge',
    ]);
  });

  test('has its report read past the ordinary size limit only when its issuer is recognised', async () => {
    lab.site('trust-badge-apart').setRoute('audit/report.json', { padTo: LIMITS.bodyBytes + 1 });
    expect(tiersOf(await reportOn(lab, 'trust-badge-apart'))).toEqual(['audited', 'audited']);
    const stranger = await reportOn(lab, 'trust-badge-apart', { auditor: [] });
    expect([stranger.verdict, ...tiersOf(stranger)]).toEqual(['pass', 'audited', 'org-verified']);
    expect(stranger.results.find(({ check }) => check === 'duadp.badge.supported').outcome).toBe('not-applicable');
  });

  test('is void with a key written twice', async () => {
    const site = lab.site('trust-badge-by-url');
    site.setRoute('audit/badge.json', {
      body: site.body('audit/badge.json').toString().replace('{', '{"staging":false,'),
    });
    expect(failures(await reportOn(lab, site.name))).toEqual(['duadp.badge.authentic duplicate-key']);
  });
});

test.each([
  ['code-reviewer', 'code-reviewer'],
  ['../../etc/passwd', 'etc-passwd'],
  ['Übersetzer 2', 'Übersetzer-2'],
  ['..', 'agent'],
  ['NUL', '_NUL'],
  ['é'.repeat(500), 'é'.repeat(50)],
])('the file of %s is %s', (name, stem) => expect(safeFileName(name)).toBe(stem));
