import { expect, test } from 'vitest';
import { REGISTRY } from '../../../lab/extras/attest.js';
import type { Lab } from '../../../lab/lab.js';
import { reportOn } from '../../../testing/badges.js';
import { labOf, reasonsByCheck } from '../../../testing/scenarios.js';

const SIGNATURE = 'duadp.attestation.signature';
let lab: Lab;

async function serve(scenario, ...others) {
  lab = await labOf([{ name: 'acme', base: 'trust-attested', ...scenario }, ...others]);
  return lab.site('acme');
}

async function standing() {
  const report = await reportOn(lab, 'acme');
  const { outcome, findings } = report.results.find(({ check }) => check === SIGNATURE);
  return [report.agents[0].provenTier, outcome, ...findings.map(({ reason }) => reason)];
}

test.each([
  ['signed', ['org-verified', 'pass']],
  ['unsigned', ['self-declared', 'fail', 'no-root-key']],
])('a key on an SRV target outside the domain, when the zone is %s', async (dnssec, expected) => {
  const dns = { '_ossa-agent._tcp SRV': '10 1 443 hosting.test.' };
  const site = await serve({ dnssec, dns }, { name: 'hosting' });
  lab.site('hosting').setRoute('/.well-known/ossa-agents.json', { json: site.json(REGISTRY) });
  lab.site('hosting').setRoute('/.well-known/ossa-root.pem', site.route('/.well-known/ossa-root.pem'));
  site.setRoute('/.well-known/ossa-root.pem', null);
  expect(await standing()).toEqual(expected);
});

test('a did:web key that is listed only for authentication is no root key', async () => {
  const site = await serve({ with: { attest: { publish: 'did' } } });
  const document = JSON.parse(site.body('/.well-known/did.json').toString());
  site.setRoute('/.well-known/did.json', { json: { ...document, assertionMethod: [] } });
  expect(await standing()).toEqual(['self-declared', 'fail', 'bad-signature']);
});

test('a key written twice in the entry voids its attestation', async () => {
  const site = await serve({});
  const body = site.body(REGISTRY).toString().replace('"endpoint"', '"endpoint": "https://evil.test/", "endpoint"');
  site.setRoute(REGISTRY, { body });
  expect(await standing()).toEqual(['self-declared', 'fail', 'duplicate-key']);
});

test('a proof ends with the certificate that holds the root key', async () => {
  await serve({ with: { attest: { publish: 'certificate', certificateDays: 50 } } });
  const { agents } = await reportOn(lab, 'acme');
  expect(Math.round((Date.parse(agents[0].provenUntil) - Date.now()) / 86_400_000)).toBe(50);
});

test.each([
  ['its own host', 'agents.acme.test', ['org-verified', 'pass']],
  ['the parent domain', 'acme.test', ['self-declared', 'inconclusive', 'domain-unknown']],
])('a URL with no DNS behind it, attested for %s, earns no badge', async (_, signFor, expected) => {
  await serve({
    target: 'https://agents.acme.test/.well-known/ossa-agents.json',
    dns: { '_ossa-agent._tcp SRV': null, '_ossa-agent._tcp TXT': null },
    with: { attest: { signFor, at: 'agents/.well-known/ossa-root.pem' } },
  });
  expect(await standing()).toEqual(expected);
  expect((await reportOn(lab, 'acme')).agents[0].badgeObstacle).toBeDefined();
});

test('badges past the limit leave the claim undecided', async () => {
  const site = await serve({});
  Object.assign(site.json(REGISTRY).agents[0].trust, { level: 'audited', badges: Array(500).fill({}) });
  expect(reasonsByCheck(await reportOn(lab, 'acme'), 'inconclusive')).toEqual({
    'duadp.badge.present': ['limit-exceeded'],
  });
});

test('a publisher that claims nothing is asked for no keys', async () => {
  await serve({ base: 'duadp-good' });
  const { evidence } = await reportOn(lab, 'acme');
  expect(JSON.stringify([evidence.http.map(({ request }) => request), evidence.dns])).not.toMatch(/ossa-root|TLSA/);
});
