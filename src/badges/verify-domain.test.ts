import { expect, test } from 'vitest';
import { shippedJson } from '../base/package.js';
import { createAjv } from '../engine/ajv.js';
import { REGISTRY } from '../lab/extras/attest.js';
import { auditor, publishBadges, reportOn, silentResolver } from '../testing/badges.js';
import { workspace } from '../testing/cli.js';
import { labWith, stored } from '../testing/scenarios.js';
import { verify, verifyDomain, verifyUrl } from './index.js';

const CASES = [
  ['badged', 'pass'],
  ['badge-at-trust-badge', 'pass'],
  ['badge-apart', 'pass'],
  ['agentroot-badged', 'pass'],
  ['attested', 'fail'],
  ['auditor', 'fail'],
  ['badge-forged', 'fail', 'bad-signature'],
  ['badge-revoked', 'fail', 'revoked'],
  ['badge-entry-changed', 'fail', 'entry-changed'],
  ['badge-borrowed-domain', 'fail', 'borrowed'],
  ['badge-expired-beside-valid', 'fail', 'expired'],
  ['badge-report-doctored', 'fail', 'not-reproduced'],
  ['badge-self-issued', 'fail', 'self-issued'],
  ['badge-unrecognised', 'fail', 'unrecognised-issuer'],
  ['badge-url-missing', 'fail', 'not-found'],
  ['badge-status-missing', 'inconclusive', 'status-unknown'],
  ['badge-link-down', 'inconclusive', 'unavailable'],
];
const lab = await labWith('agentroot-good', 'trust-badge-by-url', ...CASES.map(([name]) => `trust-${name}`));
const ofDomain = (name, more) =>
  verifyDomain(lab.site(name).domain, {
    ...lab.options,
    auditor: lab.site(name).options.auditor ?? [auditor.did],
    ...more,
  });
const reasonsIn = ({ badges, unread }) =>
  [...badges.flatMap(({ answers }) => Object.values(answers)), ...unread].flatMap(({ reason }) => reason ?? []);

const report = await reportOn(lab, 'agentroot-good');
const [{ badge }] = (await publishBadges(lab, report)).badges;
lab.site('trust-auditor').setRoute('/a.json', { json: badge });
const HOME = 'https://trust-auditor.test';

const ajv = createAjv().addSchema(shippedJson('reports/verification.schema.json'), 'verification.schema.json');
const fits = ajv.compile(shippedJson('reports/domain-verification.schema.json'));

test.each(CASES)('the domain of trust-%s: %s', async (name, verdict, ...reasons) => {
  const verification = await ofDomain(`trust-${name}`);
  expect([verification.verdict, reasonsIn(verification)]).toEqual([verdict, reasons]);
  expect(fits(stored(verification)) || fits.errors).toBe(true);
});

test('an unchanged entry does not verify once its attestation cannot be confirmed, or its list be read', async () => {
  const site = lab.site('trust-badge-by-url');
  expect((await ofDomain(site.name, { auditor: [] })).verdict).toBe('pass');
  site.setRoute('/.well-known/ossa-root.pem', { status: 503 });
  expect(reasonsIn(await ofDomain(site.name))).toEqual(['grounds-unconfirmed']);
  site.setRoute(REGISTRY, { status: 503 });
  expect(await ofDomain(site.name)).toMatchObject({ verdict: 'inconclusive', badges: [] });
});

test('a resolver that does not answer leaves a domain undecided', async () => {
  const resolver = [(await silentResolver()).address];
  expect((await verifyDomain('trust-badged.test', { resolver, timeout: 0.3 })).verdict).toBe('inconclusive');
}, 60_000);

test.each(['a.json', 'a.html', 'a.svg#top'])('a URL gives the answers that the file gives: %s', async (path) => {
  const verification = await verifyUrl(`${HOME}/${path}`, lab.options);
  expect(verification.verdict).toBe('pass');
  expect(verification).toEqual(await verify(badge, lab.options));
});

test('what cannot be fetched is undecided, and what is not there is bad usage', async () => {
  lab.site('trust-auditor').setRoute('/down.json', { status: 500 });
  lab.site('trust-auditor').setRoute('/other.json', { json: {} });
  expect((await verifyUrl(`${HOME}/down.json`, lab.options)).verdict).toBe('inconclusive');
  const bounded = await verifyUrl(`${HOME}/a.json`, { ...lab.options, maxBytes: 4000 });
  expect([bounded.verdict, bounded.answers.reproduced.reason]).toEqual(['inconclusive', 'report-unavailable']);
  const { resolver, ca } = lab.options;
  expect((await verifyUrl(`${HOME}/a.json`, { resolver, ca })).answers.signature).toMatchObject({
    outcome: 'inconclusive',
    message: expect.stringContaining('--allow-private'),
  });
  await expect(verifyUrl(`${HOME}/none.json`, lab.options)).rejects.toThrow('404');
  await expect(verifyUrl(`${HOME}/other.json`, lab.options)).rejects.toThrow('is not a signed report');
  await expect(verifyUrl('http://trust-auditor.test/a.json', lab.options)).rejects.toThrow('plain HTTP');
});

test('an unsigned report is replayed, and still is not verified', async () => {
  expect(await verify(report, lab.options)).toMatchObject({
    verdict: 'fail',
    notes: [expect.stringContaining('gives exactly this report')],
  });
  const { notes } = await verify({ ...report, verdict: 'fail' }, lab.options);
  expect(notes).toEqual([expect.stringContaining('the verdict is fail, where')]);
});

test('with `unsigned`, a report with no proof passes on its replay alone, and nothing else does', async () => {
  const options = { ...lab.options, unsigned: true };
  const { proof: _, ...bareBadge } = badge;
  const withheld = { ...report, containsSecrets: true, evidence: { ...report.evidence, dns: [], http: [] } };
  const documents = [report, { ...report, verdict: 'fail' }, { ...report, proof: badge.proof }, bareBadge, withheld];
  const results = await Promise.all(documents.map((document) => verify(document, options)));
  expect(results.map(({ verdict }) => verdict)).toEqual(['pass', 'fail', 'fail', 'fail', 'inconclusive']);
  await expect(verify(report, { ...options, auditor: [auditor.did] })).rejects.toThrow('does not go with --auditor');
});

test('the command tells a file, a URL and a domain apart', { timeout: 120_000 }, async () => {
  const { run } = workspace({ 'trust-attested.test': badge });
  const lines = [
    'Trust-Badged.test.',
    `${HOME}/a.html --auditor ${auditor.did}`,
    'trust-attested.test',
    'https://trust-badge-revoked.test/',
    'missing.json',
    'trust-badged.test --suite .',
  ];
  const results = await Promise.all(lines.map((line) => run(`verify ${line}`, ...lab.flags)));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 1, 2, 2]);
  expect(results[0].stdout).toMatch(/Entry unchanged +yes.*shows 1 badge, of which 1 held\.\n\nVerified/s);
});
