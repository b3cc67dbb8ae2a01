import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { packagePath } from '../base/package.js';
import { member } from '../base/values.js';
import { digestOf, signDocument } from '../crypto/proof.js';
import { createAjv } from '../engine/ajv.js';
import { REGISTRY } from '../lab/extras/attest.js';
import { combinedVerdict, verdictOf } from '../model/verdict.js';
import { verificationText } from '../render/verification-text.js';
import { auditor, pathsIn, publishBadges, reportOn, silentResolver, withValue } from '../testing/badges.js';
import { labWith, rowOf } from '../testing/scenarios.js';
import { suiteWith } from '../testing/suites.js';
import { createSigner, generateKey, publicForm, revokeBadges, signReport, verify } from './index.js';

const FAILING = 'duadp.attestation.current';
const lab = await labWith('trust-attested', 'trust-attestation-expired');
const good = await reportOn(lab, 'trust-attested');
const failed = await reportOn(lab, 'trust-attestation-expired');
const { signed, statusList, badges: issued } = await publishBadges(lab, good);
const { badge } = issued[0];
const silent = await silentResolver();

const offline = (document, options = {}) => verify(document, { resolver: [silent.address], timeout: 0.2, ...options });
const online = (document, options = {}) => verify(document, { ...lab.options, ...options });
const outcomes = ({ answers }) => Object.values(answers).map(({ outcome, reason }) => reason ?? outcome);
const serve = (path, json) => lab.site('trust-auditor').setRoute(path, { json });

function resigned(report, ...edits) {
  const copy = structuredClone(report);
  for (const edit of edits) edit(copy);
  return signDocument(copy, auditor);
}

function recount(report) {
  for (const profile of report.profiles.filter(({ verdict }) => verdict !== 'absent')) {
    profile.verdict = verdictOf(report.results.filter((row) => row.profile === profile.id));
  }
  report.verdict = combinedVerdict(report.profiles.map(({ verdict }) => verdict));
}

function whitewash(report) {
  for (const row of report.results.filter(({ outcome }) => outcome === 'fail' || outcome === 'blocked')) {
    Object.assign(row, { outcome: 'pass', examined: 1, findings: [], cause: undefined, blockedBy: undefined });
  }
  recount(report);
}

function backdate(report) {
  report.tool.version = '0.0.1';
  report.suite = { version: '0.0.1', digest: '0'.repeat(64) };
}

function withoutKeys({ evidence }) {
  evidence.http = evidence.http.filter(({ request }) => !request.url.endsWith('.pem'));
}

function asFirstRelease(report) {
  report.tool = { name: report.tool.name, version: '0.1.0' };
}

describe('a signed report', () => {
  test('verifies with no network, and its issuer is asked about only with --auditor', async () => {
    expect(outcomes(await offline(signed))).toEqual(['pass', 'not-asked', 'pass', 'not-applicable']);
    expect(await offline(signed, { auditor: [auditor.did] })).toMatchObject({ verdict: 'pass', exact: true });
    expect(silent.questions).toBe(0);
    const other = await offline(signed, { auditor: ['did:web:other.test'] });
    expect(other.verdict).toBe('fail');
    expect(outcomes(other)).toEqual(['pass', 'unrecognised-issuer', 'pass', 'not-applicable']);
  });

  test('of a failed audit verifies, and says that the audit failed', async () => {
    const verification = await offline(signReport(failed, auditor));
    expect(verification).toMatchObject({ verdict: 'pass', subject: { auditVerdict: 'fail', staging: true } });
    expect(verificationText(verification)).toMatch(/whose audit gave: fail[\s\S]*STAGING/);
  });

  test('says which checks the auditor left out', async () => {
    const narrowed = await reportOn(lab, 'trust-attestation-expired', { skip: ['duadp.attestation'] });
    const verification = await offline(signReport(narrowed, auditor));
    expect(verificationText(verification)).toContain('run with --skip duadp.attestation');
  });

  test('survives a byte order mark, other line ends and other spacing', async () => {
    const saved = `\ufeff${JSON.stringify(signed, null, '\t').replaceAll('\n', '\r\n')}`;
    expect((await offline(saved)).verdict).toBe('pass');
  });

  test.each([
    ['report', () => signed],
    ['badge', () => badge],
  ])('changing any value in a %s fails it', { timeout: 120_000 }, async (_, original) => {
    const document = original();
    const paths = pathsIn(document);
    const nudge = (old) => (typeof old === 'number' ? old + 1 : typeof old === 'string' ? `${old}x` : !old);
    const fails = async (path, value) => {
      const verification = await offline(withValue(document, path, value));
      expect([path, verification.verdict, verification.subject]).toEqual([path, 'fail', undefined]);
    };
    // What decides how the file is read is tried in full, and the rest at random.
    for (const path of paths.filter((steps) => steps.length === 1 || steps[0] === 'proof')) {
      await fails(path, nudge(member(document, ...path)));
    }
    const changes = fc.tuple(
      fc.constantFrom(...paths),
      fc.option(fc.jsonValue({ maxDepth: 2 }), { freq: 2, nil: undefined }),
    );
    const property = fc.asyncProperty(changes, async ([path, given]) => {
      const old = member(document, ...path);
      const value = JSON.parse(JSON.stringify(given === undefined ? nudge(old) : given));
      fc.pre(!isDeepStrictEqual(value, old));
      await fails(path, value);
    });
    await fc.assert(property, { seed: 20_270_301, numRuns: 250 });
  });

  test.each([
    ['a duplicate key', (text) => text.replace('{', '{"verdict":"fail",'), 'duplicate-key'],
    ['a number with no canonical form', (text) => text.replace('"format":1', '"format":1e999'), 'altered'],
    ['a lone surrogate', (text) => text.replace('"target":"', '"target":"\\ud800'), 'altered'],
    ['an added member', (text) => text.replace('{', '{"__proto__":1,'), 'bad-signature'],
    ['no proof', (text) => JSON.stringify({ ...JSON.parse(text), proof: undefined }), 'not-signed'],
  ])('with %s fails', async (_, edit, reason) => {
    expect(outcomes(await offline(edit(JSON.stringify(signed))))).toEqual([reason, 'blocked', 'blocked', 'blocked']);
  });

  test.each([
    ['truncated', () => JSON.stringify(signed).slice(0, 5000), 'ends before the JSON is complete'],
    ['too full to search for duplicate keys', () => `[${'0,'.repeat(LIMITS.signedValues)}0]`, 'is past the limit'],
    ['empty', () => '', 'is empty'],
    ['foreign', () => '{"name":"a package"}', 'is not a signed report'],
    ['foreign, though signed', () => signDocument({ format: 1, kind: 'invoice' }, auditor), 'is not a signed report'],
    ['validly signed but newer', () => signDocument({ ...good, format: 2 }, auditor), 'upgrade assay'],
    ['a newer badge', () => signDocument({ ...badge, format: 2 }, auditor), 'upgrade assay'],
  ])('a file that is %s is a usage error', async (_, make, message) => {
    const error = await offline(make()).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(message);
  });
});

describe('edited and signed again with a good key', () => {
  const setting = (members, partOf?) => (report) => Object.assign(partOf ? partOf(report) : report, members);
  const failingRow = (report) => rowOf(report, FAILING);
  const demote = setting({ level: 'may' }, failingRow);
  const restate = setting({ state: 'verified' }, ({ profiles }) => profiles[0]);
  const promote = setting({ provenTier: 'audited' }, ({ agents }) => agents[0]);
  const passOff = setting({ verdict: 'pass' });
  const empty = (report) => Object.assign(report, { profiles: [], agents: [], results: [] }).run.profiles.splice(0);
  const asSummary = setting({ kind: 'crawl-summary', run: undefined, evidence: undefined });
  test.each([
    ['the verdict alone', [passOff]],
    ['every row', [whitewash]],
    ['a rule digest', [whitewash, setting({ rule: '0'.repeat(16) }, failingRow)]],
    ['a tier', [promote]],
    ['a row taken out, as 0.1.0', [whitewash, (report) => COVERS.dropped(report), asFirstRelease]],
    ['a message', [setting({ message: 'fine' }, (report) => failingRow(report).findings[0])]],
    ['the evidence', [(report) => report.evidence.http.splice(0)]],
    ['the staging mark', [setting({ staging: [] }, ({ run }) => run)]],
    ['the state, with the check called custom', [restate, (report) => report.run.customChecks.added.push(FAILING)]],
    ['every profile', [empty, recount]],
    ['the verdict, as a crawl summary', [passOff, asSummary]],
    ['the shape', [setting({ agents: 'none' })]],
  ])('%s: it fails', async (_, edits) => {
    const { verdict, answers } = await offline(resigned(failed, ...edits));
    expect([verdict, answers.signature.outcome, answers.reproduced.outcome]).toEqual(['fail', 'pass', 'fail']);
  });

  test.each([
    ['every row', [whitewash, restate]],
    ['a level', [demote, recount]],
    ['the state', [restate]],
    ['a tier', [promote]],
    ["an agent's capabilities", [(report) => report.agents[0].capabilities.push('payments')]],
  ])('%s, and the versions: it is not verified', async (_, edits) => {
    expect(outcomes(await offline(resigned(failed, backdate, ...edits)))[2]).toBe('partly-reproduced');
  });

  const COVERS = {
    backdate,
    asFirstRelease,
    demote: (report) => Object.assign(rowOf(report, FAILING) ?? {}, { level: 'should' }),
    rules: (report) => report.results.forEach((row) => void Object.assign(row, { rule: 'f'.repeat(16) })),
    rule: (report) => Object.assign(rowOf(report, FAILING) ?? {}, { rule: 'e'.repeat(16) }),
    prerequisite: (report) => Object.assign(rowOf(report, 'duadp.attestation.fields'), { rule: 'd'.repeat(16) }),
    replaced: (report) => report.run.customChecks.replaced.push(FAILING),
    added: (report) => report.run.customChecks.added.push(FAILING),
    renamed: (report) => Object.assign(rowOf(report, FAILING) ?? {}, { check: 'duadp.attestation.old' }),
    dropped: (report) => Object.assign(report, { results: report.results.filter(({ check }) => check !== FAILING) }),
    noEvidence: (report) => report.evidence.http.splice(0),
    restate,
  };

  test('no mixture of covers gets an altered verdict through', { timeout: 120_000 }, async () => {
    const property = fc.asyncProperty(fc.subarray(Object.keys(COVERS)), async (names) => {
      const forged = resigned(failed, whitewash, ...names.map((name) => COVERS[name]), recount);
      expect(forged.verdict).toBe('pass');
      expect((await offline(forged)).verdict).not.toBe('pass');
    });
    await fc.assert(property, { seed: 7, numRuns: 120 });
  });
});

describe('made by another release', () => {
  const named = ({ differences }) => differences.map(({ check, kind }) => `${kind} ${check}`);

  test('unchanged checks are replayed, whatever their wording was', async () => {
    const reworded = (report) => Object.assign(rowOf(report, FAILING), { title: 'Older words' });
    const verification = await offline(resigned(failed, backdate, reworded));
    expect(verification).toMatchObject({ verdict: 'pass', exact: false, differences: [] });
  });

  test('a profile that this release does not know, and that was absent, changes nothing', async () => {
    const wider = resigned(good, backdate, ({ run, profiles }) => {
      run.profiles.push('fourth');
      profiles.push({ ...profiles.find(({ verdict }) => verdict === 'absent'), id: 'fourth' });
    });
    expect((await offline(wider)).verdict).toBe('pass');
  });

  test('a new check and a `should` that differs are named, and it verifies', async () => {
    const older = resigned(good, backdate, (report) => {
      rowOf(report, 'duadp.document.unique-keys').outcome = 'fail';
      report.results = report.results.filter(({ check }) => check !== 'duadp.attestation.issued');
    });
    const verification = await offline(older);
    expect(verification).toMatchObject({ verdict: 'pass', exact: false });
    expect(named(verification)).toEqual(['changed duadp.document.unique-keys', 'new duadp.attestation.issued']);
    expect(verificationText(verification)).toContain('unique-keys: reported fail, replayed pass');
  });

  test('a check that is gone, or that asks for more than was recorded, is named and left undecided', async () => {
    const retire = (report) => report.results.push({ ...rowOf(report, FAILING), check: 'duadp.retired' });
    const older = resigned(good, backdate, retire, withoutKeys);
    const verification = await offline(older);
    expect(outcomes(verification)).toEqual(['pass', 'not-asked', 'partly-reproduced', 'not-applicable']);
    expect(named(verification)).toEqual([
      'changed duadp.trust.no-secrets',
      'unrecorded duadp.attestation.signature',
      'removed duadp.retired',
    ]);
  });

  test("an auditor's own check is named, and replayed with --suite", async () => {
    const rule = { each: 'agents', ifNone: 'fail', schema: { required: ['status'] } };
    const suite = suiteWith({ id: 'acme.status', level: 'must', profile: 'duadp', ...rule });
    const { signed: custom, badges } = await publishBadges(lab, await reportOn(lab, 'trust-attested', { suite }));
    const without = await offline(custom);
    expect([without.verdict, ...named(without)]).toEqual(['inconclusive', 'custom acme.status']);
    expect(await offline(custom, { suite })).toMatchObject({ verdict: 'pass', exact: true });
    expect((await online(badges[0].badge)).verdict).toBe('pass');
    serve('/report.json', signed);
    serve('/status.json', statusList);
  });
});

describe('a badge on the report of another build', () => {
  const withBrokenKeys = ({ evidence }) => {
    for (const { request, response } of evidence.http) if (request.url.endsWith('.pem')) response.body = 'gone';
  };
  const restingOn = (report) => {
    serve('/report.json', report);
    return signDocument(withValue(badge, ['evidence', '0', 'digest'], digestOf(report)), auditor);
  };
  afterEach(() => serve('/report.json', signed));

  test.each([
    ['agrees', () => {}, 'pass', 'pass'],
    ['cannot replay a must', withoutKeys, 'partly-reproduced', 'pass'],
    ['fails a must', withBrokenKeys, 'partly-reproduced', 'partly-reproduced'],
  ])('where this one %s', async (_, edit, forStrangers, forThoseWhoTrust) => {
    const older = restingOn(resigned(good, asFirstRelease, edit));
    expect(outcomes(await online(older))[2]).toBe(forStrangers);
    expect(outcomes(await online(older, { auditor: [auditor.did] }))[2]).toBe(forThoseWhoTrust);
  });

  test('that is undecided fails nobody, and cancels no other badge', async () => {
    const report = resigned(good, asFirstRelease, withBrokenKeys);
    const url = 'https://trust-auditor.test/older.json';
    serve(url, report);
    const evidence = [{ ...badge.evidence[0], id: url, digest: digestOf(report) }];
    const [{ trust }] = lab.site('trust-attested').json(REGISTRY).agents;
    const before = { ...trust };
    onTestFinished(() => void Object.assign(trust, { badges: undefined }, before));
    const shown = [signDocument({ ...badge, evidence }, auditor), badge].map((credential) => ({ credential }));
    Object.assign(trust, {
      level: 'audited',
      badges: shown.map((item) => ({ ...item, type: badge.type[1], issuer: badge.issuer, evidence: url })),
    });
    const { verdict, agents } = await reportOn(lab, 'trust-attested', { auditor: [auditor.did] });
    expect([verdict, agents[0].provenTier]).toEqual(['pass', 'audited']);
  });

  test('rests on its own profile alone', async () => {
    const other = { ...rowOf(good, FAILING), check: 'other.must', profile: 'other' };
    const report = resigned(good, asFirstRelease, ({ results }) => results.push(other));
    expect((await offline(report)).verdict).toBe('inconclusive');
    expect((await online(restingOn(report))).verdict).toBe('pass');
  });
});

describe('signed by a did:web', () => {
  const did = 'did:web:trust-auditor.test';
  const signer = createSigner(generateKey(), { did });
  const publish = (holder) =>
    lab.site('trust-auditor').setRoute('/.well-known/did.json', { body: publicForm(holder, 'did.json') });

  test('it holds while the key is listed, under any name', async () => {
    for (const holder of [signer, createSigner(generateKey(), { did: `${did}#key-1` })]) {
      publish(holder);
      const verification = await online(signReport(good, holder), { auditor: [did] });
      expect(verification).toMatchObject({ verdict: 'pass', signer: did });
    }
    expect(outcomes(await online(signReport(good, signer)))[0]).toBe('key-not-listed');
  });

  test('out of reach it is undecided, but an alteration is still seen', async () => {
    const report = signReport(good, signer);
    const unreached = await offline(report, { auditor: [did] });
    expect([unreached.verdict, unreached.answers.issuer.outcome]).toEqual(['inconclusive', 'blocked']);
    expect((await offline({ ...report, target: 'other.test' })).verdict).toBe('fail');
  });
});

describe('a badge', () => {
  test('gets four answers', async () => {
    expect(outcomes(await online(badge, { auditor: [auditor.did] }))).toEqual(['pass', 'pass', 'pass', 'pass']);
    expect(outcomes(await online(badge, { at: badge.validUntil }))).toEqual(['pass', 'not-asked', 'pass', 'expired']);
    expect(outcomes(await offline(badge))).toEqual(['pass', 'not-asked', 'report-unavailable', 'staging-badge']);
  });

  test('draws a warning from 21 days before its end', async () => {
    const notesAt = async (days) =>
      (await online(badge, { at: new Date(Date.parse(badge.validUntil) - days * 86_400_000).toISOString() })).notes;
    expect([await notesAt(22), await notesAt(21)]).toEqual([[], [expect.stringContaining('ends in 21 days')]]);
  });

  test('fails with a context added after signing', async () => {
    expect((await online({ ...badge, '@context': [...badge['@context'], 'https://x.test/'] })).verdict).toBe('fail');
  });

  test.each([
    ['another entry', ['credentialSubject', 'entryDigest'], 'a'.repeat(64)],
    ['another domain', ['credentialSubject', 'domain'], 'other.test'],
    ['opt-in groups that did not run', ['evidence', '0', 'optIns'], ['canary']],
  ])('that its issuer made out for %s is not borne out by the report', async (_, path, value) => {
    const madeOut = signDocument(withValue(badge, path, value), auditor);
    expect(outcomes(await online(madeOut))[2]).toBe('unsupported-by-report');
  });

  test("cannot rest on another auditor's report and list", async () => {
    const other = createSigner(generateKey());
    const copied = await online(signDocument({ ...badge, issuer: other.did }, other));
    expect(outcomes(copied)).toEqual(['pass', 'not-asked', 'unsupported-by-report', 'status-unknown']);
  });

  test('fails once it is revoked', async () => {
    serve('/status.json', revokeBadges([badge], { signer: auditor, statusList }));
    expect(outcomes(await online(badge))).toEqual(['pass', 'not-asked', 'pass', 'revoked']);
  });
});

test('a crawl summary is checked for its signature and issuer', async () => {
  const summary = signReport({ format: 1, kind: 'crawl-summary', domains: 12 }, auditor);
  const verification = await offline(summary, { auditor: [auditor.did] });
  expect(outcomes(verification)).toEqual(['pass', 'pass', 'not-applicable', 'not-applicable', 'not-asked']);
  for (const change of [{ domains: 13 }, { kind: 'other' }, { format: 2 }]) {
    expect((await offline({ ...summary, ...change })).verdict).toBe('fail');
  }
});

test('what we write fits the published schemas', async () => {
  const ajv = createAjv();
  for (const name of ['report', 'signed-report', 'badge', 'verification']) {
    ajv.addSchema(JSON.parse(readFileSync(packagePath(`reports/${name}.schema.json`), 'utf8')), `${name}.schema.json`);
  }
  const fits = (name, value) =>
    ajv.validate(`${name}.schema.json`, JSON.parse(JSON.stringify(value))) || ajv.errorsText();
  expect([fits('signed-report', signed), fits('badge', badge)]).toEqual([true, true]);
  expect(fits('signed-report', good)).toContain('proof');
  for (const document of [signed, badge, good, resigned(failed, whitewash)]) {
    expect(fits('verification', await online(document))).toBe(true);
  }
});
