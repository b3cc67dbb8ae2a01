import { describe, expect, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { replay } from '../../audit/replay/replay.js';
import { loadScenarios } from '../../lab/lab.js';
import { clientOf, watched } from '../../testing/clients.js';
import { auditScenario, expectReplays, labOf, reasonsByCheck, stored } from '../../testing/scenarios.js';

const options = { profile: ['aid'] };
const gateway = { at: 'api/mcp', serves: ['signed.test', 'unsigned.test'] };
const lab = await labOf([
  ...loadScenarios().filter(({ name }) => /^aid-(?:proof|good|two-records)/.test(name)),
  { name: 'gateway', with: { 'aid-endpoint': gateway } },
  { name: 'signed', options },
  { name: 'unsigned', options, dnssec: 'unsigned' },
  { name: 'copycat', options },
  { name: 'changing', options, with: { 'aid-endpoint': { at: 'api/mcp' } } },
  { name: 'stream', options, with: { 'aid-endpoint': { at: 'api/mcp', reply: streamed() } } },
]);
for (const name of ['signed', 'unsigned', 'copycat']) {
  lab.site(name).setRecords('_agent TXT', lab.site('gateway').records('_agent TXT'));
}

function streamed() {
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: 'data: hi\n\n', fault: 'endless' };
}

const tiersIn = (agents) => agents.map(({ provenTier }) => provenTier);
const challengesIn = ({ evidence }) => evidence.http.filter(({ request }) => request.headers?.['aid-domain']);
const nonceOf = ({ request }) => /nonce="(.*?)"/.exec(request.headers['accept-signature'])[1];

describe('an audit', () => {
  test('sends two challenges, each with 32 bytes that no other has', async () => {
    const reports = [await auditScenario(lab, 'aid-proof'), await auditScenario(lab, 'aid-proof')];
    const nonces = reports.flatMap(challengesIn).map(nonceOf);
    expect([...new Set(nonces)].map((nonce) => Buffer.from(nonce, 'base64url').length)).toEqual([32, 32, 32, 32]);
    expect(Buffer.from(reports[0].evidence.seed, 'hex')).toHaveLength(32);
  });

  test('takes no proof from an earlier audit, though it is still fresh', async () => {
    const earlier = await auditScenario(lab, 'changing');
    expect(tiersIn(earlier.agents)).toEqual(['org-verified']);
    const { status, headers } = challengesIn(earlier).find(({ response }) => response.status === 401).response;
    const site = lab.site('changing');
    site.handle('GET api/mcp', () => ({ status, headers }));
    const report = await auditScenario(lab, 'changing');
    expect(reasonsByCheck(report, 'fail')).toEqual({ 'aid.key.proof-nonce': ['mismatch'] });
    expect(tiersIn(report.agents)).toEqual(['self-declared']);
  });

  test('judges a proof at the time of observation, whatever --at says', async () => {
    const report = await auditScenario(lab, 'aid-proof', { at: new Date(Date.now() + 86_400_000).toISOString() });
    expect([report.verdict, tiersIn(report.agents)]).toEqual(['pass', ['org-verified']]);
  });

  test('does not replay to a tier once its proof is altered', async () => {
    const report = stored(await auditScenario(lab, 'aid-proof'));
    challengesIn(report).find(({ response }) => response.status === 401).response.status = 200;
    expect(tiersIn((await replay(report)).agents)).toEqual(['self-declared']);
  });

  test('follows no redirect of the endpoint', async () => {
    const { requests } = await watched(lab, () => auditScenario(lab, 'aid-proof-redirects'));
    expect(requests.map(({ url }) => new URL(url).pathname)).toEqual(['/mcp']);
  });

  test('reads the proof of an endpoint that opens an event stream', async () => {
    const report = await auditScenario(lab, 'stream');
    expect([report.verdict, tiersIn(report.agents)]).toEqual(['pass', ['org-verified']]);
    await expectReplays(report);
  });

  test.each([
    ['signed', 'org-verified', {}],
    ['unsigned', 'self-declared', { 'aid.dnssec.secure': ['unsigned'], 'aid.key.vouched-for': ['unvouched-key'] }],
    ['copycat', 'self-declared', { 'aid.key.proof-given': ['not-signed'] }],
  ])("of %s.test, whose record names another domain's endpoint, proves %s", async (name, tier, reasons) => {
    const report = await auditScenario(lab, name);
    expect([tiersIn(report.agents), reasonsByCheck(report, 'fail')]).toEqual([[tier], reasons]);
  });

  test('asks nothing of AID unless its profile is on', async () => {
    const { result, requests } = await watched(lab, () => audit('aid-proof.test', lab.options));
    expect([result.verdict, requests.filter(({ url }) => url.endsWith('/mcp'))]).toEqual(['absent', []]);
  });
});

describe('a client', () => {
  test('asks for a new proof at each use, and keeps the record for its TTL', async () => {
    const client = clientOf(lab, options);
    expect(await client.discover('aid-proof.test')).toMatchObject([{ provenTier: 'org-verified', anchored: true }]);
    const { result, all } = await watched(lab, () => client.discover('aid-proof.test'));
    expect(tiersIn(result)).toEqual(['org-verified']);
    expect(all.filter(({ protocol }) => protocol !== 'tls').map(({ url }) => url)).toEqual(
      Array(2).fill('https://api.aid-proof.test/mcp'),
    );
  });

  test('keeps a record that has no key', async () => {
    const client = clientOf(lab, options);
    await client.discover('aid-good.test');
    const { result, all } = await watched(lab, () => client.discover('aid-good.test'));
    expect([tiersIn(result), all]).toEqual([['self-declared'], []]);
  });

  test.each(['unbound', 'any-domain', 'refusal-unseen'])('gives no tier for the proof "%s"', async (name) => {
    expect(tiersIn(await clientOf(lab, options).discover(`aid-proof-${name}.test`))).toEqual(['self-declared']);
  });

  test.each([
    ['proof-refused', 'not-signed'],
    ['proof-other-domain', 'bad-signature'],
    ['proof-replayed', 'mismatch'],
    ['proof-small-order', 'small-order-key'],
    ['proof-ended', 'expired'],
    ['two-records', 'duplicate'],
  ])('gives no entry for aid-%s, and says why', async (name, reason) => {
    const found = await clientOf(lab, options).discover(`aid-${name}.test`);
    expect([found, found.missed]).toMatchObject([[], [{ reason }]]);
  });

  test('gives no entry while it cannot tell whether the proof holds', async () => {
    const discovery = clientOf(lab, options).discover('aid-proof-clocks-differ.test');
    await expect(discovery).rejects.toMatchObject({ name: 'DiscoveryFailed' });
  });
});
