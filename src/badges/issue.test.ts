import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { eligibilityOf } from '../audit/replay/eligibility.js';
import { replay } from '../audit/replay/replay.js';
import { suiteFor } from '../audit/suite.js';
import { LIMITS } from '../base/limits.js';
import { DAY } from '../base/time.js';
import { didKeyOf } from '../crypto/did.js';
import { digestOf, signDocument } from '../crypto/proof.js';
import { REGISTRY } from '../lab/extras/attest.js';
import { parseJson } from '../model/document.js';
import { bitAt, revocationsIn } from '../protocols/kit/badges/bitstring.js';
import { BadgeChecker } from '../protocols/kit/badges/checker.js';
import { obstaclesTo } from '../protocols/kit/badges/summary.js';
import { entryDigest } from '../protocols/kit/entries.js';
import { auditor, PLACES, publishBadges, reportOn, withValue } from '../testing/badges.js';
import { labWith, rowOf } from '../testing/scenarios.js';
import { safeFileName } from './folder.js';
import { createSigner, generateKey, issueBadges, revokeBadges, signReport, verify } from './index.js';

const names = ['attested', 'attestation-expiring', 'attestation-lifted', 'key-server-down', 'key-private'];
const badged = ['badged', 'badge-expired', 'badge-revoked', 'badge-by-url', 'badge-apart'];
const lab = await labWith('duadp-good', 'node-good', ...[...names, ...badged].map((name) => `trust-${name}`));
const good = await reportOn(lab, 'trust-attested');

const issueOn = (signed, options = {}) =>
  issueBadges(signed, { signer: auditor, ...PLACES, staging: true, ...options });
const issue = (report, options = {}) => issueOn(signReport(report, options.signer ?? auditor), options);
const blocking = async (report, isStaging) => obstaclesTo(isStaging, eligibilityOf(report, await suiteFor()).obstacles);
const tiersOf = ({ agents }) => [agents[0].claimedTier, agents[0].provenTier];
const failures = ({ results }) =>
  results.filter(({ outcome }) => outcome === 'fail').map(({ check, findings }) => `${check} ${findings[0].reason}`);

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
    const { verdict, subject } = await verify(badges[0].badge, lab.options);
    expect([verdict, subject.agent.profile]).toEqual(['pass', 'duadp-node']);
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
    const report = await reportOn(lab, 'trust-attested', { queries: true });
    Object.assign(report.run, { staging: [], trustAnchors: [] });
    const row = rowOf(report, 'duadp.dnssec.not-bogus');
    expect(await blocking(report, false)).toEqual([]);
    Object.assign(row, { outcome: 'skipped', findings: [{ reason: 'resolver-lacks-dnssec', message: 'no DNSSEC' }] });
    expect([(await blocking(report, false)).length, (await blocking(report, true)).length]).toEqual([1, 0]);
  });

  test('a must that failed in another profile, or in an opt-in group that ran, holds back every badge', async () => {
    const blockingWith = (row) =>
      blocking({ ...good, results: [...good.results, { level: 'must', findings: [], ...row }] }, true);
    expect(await blockingWith({ profile: 'agentroot', check: 'agentroot.zone.parses', outcome: 'fail' })).toHaveLength(
      1,
    );
    const canary = { profile: 'duadp', check: 'duadp.canary.stays-local' };
    expect(await blockingWith({ ...canary, outcome: 'fail' })).toHaveLength(1);
    expect(await blockingWith({ ...canary, outcome: 'inconclusive' })).toEqual([]);
  });

  test('leaving out the mesh queries holds back all but a staging badge', async () => {
    expect((await issue(good, { staging: false })).refusals).toContain('the audit was run without its queries');
  });

  test('an old report gives no fresh badge', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * DAY });
    expect((await issue(good)).refusals[0]).toContain('supported a badge only until');
  });

  test.each([
    ['does not replay', signDocument(withValue(good, ['agents', '1', 'badgeObstacle'], undefined), auditor)],
    ['altered', { ...signReport(good, auditor), target: 'a.test' }],
    ['this key', signReport(good, createSigner(generateKey()))],
    ['not signed', good],
  ])('a report that is unsound or not ours is refused: %s', async (refusal, report) => {
    expect((await issueOn(report)).refusals).toEqual([expect.stringContaining(refusal)]);
  });

  test('a report that holds a secret, or comes from lint, is not signed', async () => {
    const leaky = await reportOn(lab, 'trust-key-private');
    expect(() => signReport(leaky, auditor)).toThrow('holds a secret');
    expect(() => signReport({ ...good, kind: 'lint' }, auditor)).toThrow('holds no evidence');
  });

  test('nor is one with a secret in a document that does not parse, though a web page may hold a key', async () => {
    const signedWith = async (body) => {
      lab.site('trust-attestation-lifted').setRoute(REGISTRY, { body });
      return signReport(await reportOn(lab, 'trust-attestation-lifted'), auditor);
    };
    const token = `AIza${'a1B2c'.repeat(7)}`;
    await expect(signedWith(`{"token": "${token}",}`)).rejects.toThrow('holds a secret');
    expect(await signedWith(`<html>${token}</html>`)).toHaveProperty('proof');
  });

  test('a credential is not signed by passing as a report or a crawl summary', async () => {
    const { statusList } = await issue(good);
    for (const guise of [good, { format: 1, kind: 'crawl-summary' }]) {
      expect(() => signReport({ ...guise, ...statusList }, auditor)).toThrow('is a credential');
    }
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
    await expect(issue(good, { statusList: { ...statusList, validFrom: 'x' } })).rejects.toThrow('was altered');
    await expect(issue(good, { statusList, statusUrl: 'https://b.test/s' })).rejects.toThrow('is the one for');
    const revoke = (badge, signer) => () => revokeBadges([badge], { signer, statusList });
    expect(revoke(badges[0].badge, createSigner(generateKey()))).toThrow('belongs to');
    expect(revoke({ ...badges[0].badge, staging: false }, auditor)).toThrow('altered');
  });

  test.each([undefined, 'did:web:audit.test'])(
    "takes no list or badge that another key signed in the issuer's name (%s)",
    async (did) => {
      const [signer, forger] = [createSigner(generateKey(), { did }), createSigner(generateKey())];
      const forged = (document) =>
        signDocument(document, { ...forger, method: `${signer.did}#${forger.key.multikey}` });
      const { statusList, badges } = await issue(good, { signer });
      await expect(issue(good, { signer, statusList: forged(statusList) })).rejects.toThrow('not signed with this key');
      expect(() => revokeBadges([forged(badges[0].badge)], { signer, statusList })).toThrow('not signed with this key');
    },
  );

  test('cannot fill the memory of a checker, however many are linked', async () => {
    const { statusList, badges } = await issue(good);
    const encodedList = `u${gzipSync(Buffer.alloc(LIMITS.statusListBytes)).toString('base64url')}`;
    const fetchJson = async (id) => {
      const list = { ...statusList, id, credentialSubject: { statusPurpose: 'revocation', encodedList } };
      return parseJson(Buffer.from(JSON.stringify(signDocument(list, auditor))));
    };
    const checker = new BadgeChecker({ fetchJson }, { now: Date.now(), run: { staging: ['--ca'] } });
    const on = (url) => checker.currency(withValue(badges[0].badge, ['credentialStatus', 'statusListCredential'], url));
    expect(await on('https://a.test/1')).toBeUndefined();
    expect(await on('https://a.test/2')).toMatchObject({
      outcome: 'inconclusive',
      message: expect.stringContaining('limit'),
    });
  });

  test('of a did:web outlives a change of key', async () => {
    const [old, next] = [1, 2].map(() => createSigner(generateKey(), { did: 'did:web:audit.test' }));
    const { statusList, badges } = await issue(good, { signer: old });
    expect(() => revokeBadges([badges[0].badge], { signer: next, statusList })).toThrow('--earlier-key');
    const list = revokeBadges([badges[0].badge], { signer: next, statusList, earlierKey: [didKeyOf(old.key)] });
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

  test('that was renewed is left undecided, not called forged, once the check of the old badge is retired', async () => {
    const report = await reportOn(lab, 'trust-badge-revoked');
    const { badges } = await publishBadges(lab, report);
    report.tool.version = '0.0.1';
    report.results.push({ ...rowOf(report, 'duadp.badge.current'), check: 'duadp.badge.retired' });
    const older = signReport(report, auditor);
    lab.site('trust-auditor').setRoute('/report.json', { json: older });
    const badge = signDocument(withValue(badges[0].badge, ['evidence', '0', 'digest'], digestOf(older)), auditor);
    expect((await verify(badge, lab.options)).verdict).toBe('inconclusive');
  });

  test('that is marked as staging does not count outside a staging run', async () => {
    const report = await reportOn(lab, 'trust-badged');
    expect(tiersOf(report)).toEqual(['audited', 'audited']);
    // The lab can only be reached by a staging run, so the same evidence is judged as a public run would judge it.
    const outside = await replay({ ...report, run: { ...report.run, staging: [] } });
    expect(tiersOf(outside)).toEqual(['audited', 'org-verified']);
    expect(failures(outside)).toEqual(['duadp.badge.current staging-badge']);
  });

  test('has its report read past the ordinary size limit only when its issuer is recognised', async () => {
    lab.site('trust-badge-apart').setRoute('audit/report.json', { padTo: LIMITS.bodyBytes + 1 });
    expect(tiersOf(await reportOn(lab, 'trust-badge-apart'))).toEqual(['audited', 'audited']);
    const stranger = await reportOn(lab, 'trust-badge-apart', { auditor: [] });
    expect([stranger.verdict, ...tiersOf(stranger)]).toEqual(['pass', 'audited', 'org-verified']);
    expect(rowOf(stranger, 'duadp.badge.supported').outcome).toBe('not-applicable');
  });

  test("has a stranger's report held to the values of an ordinary document", async () => {
    const body = `{"results":[${'0,'.repeat(LIMITS.jsonValues)}0]}`;
    lab.site('trust-badge-apart').setRoute('audit/report.json', { body, padTo: 0 });
    const stranger = await reportOn(lab, 'trust-badge-apart', { auditor: [] });
    expect(rowOf(stranger, 'duadp.badge.supported').outcome).toBe('not-applicable');
  });

  test('is void with a key written twice', async () => {
    const site = lab.site('trust-badge-by-url');
    site.setRoute('audit/badge.json', {
      body: site.body('audit/badge.json').toString().replace('{', '{"staging":false,'),
    });
    expect(failures(await reportOn(lab, site.name))).toEqual(['duadp.badge.authentic duplicate-key']);
  });
});

test('an entry whose trust was null keeps its digest when the badge is added', () => {
  expect(entryDigest({ id: 'a', trust: null })).toBe(entryDigest({ id: 'a', trust: { level: 'audited', badges: [] } }));
});

test.each([
  ['code-reviewer', 'code-reviewer'],
  ['../../etc/passwd', 'etc-passwd'],
  ['Übersetzer 2', 'Übersetzer-2'],
  ['..', 'agent'],
  ['NUL', '_NUL'],
  ['é'.repeat(500), 'é'.repeat(50)],
])('the file of %s is %s', (name, stem) => expect(safeFileName(name)).toBe(stem));
