import { describe, expect, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { stoppedAfterUse } from '../../testing/lifetime.js';
import { authority, serveSite } from '../../testing/loopback-audit.js';
import { expectReplays, reasonsByCheck } from '../../testing/scenarios.js';
import { issueCertificate } from '../../testing/servers/certificates.js';
import { startDnsmasq } from '../../testing/servers/dnsmasq.js';
import { startSignedWorld } from '../../testing/signed-world.js';

const SRV = '_ossa-agent._tcp SRV 10 1 443 agents\nagents A 127.0.0.1';
const HINTS = '_ossa-agent._tcp TXT "v=ossa1"';
const INLINE = '_agentroot TXT "v=ar1 type=agent name=Bot endpoint=https://example.test/bot"';

const PLANS = {
  'signed.test': { records: `${SRV}\n${HINTS}` },
  'unsigned.test': { records: `${SRV}\n${HINTS}`, unsigned: true },
  'srv-alone.test': { records: SRV, unsigned: true },
  'nsec.test': { records: INLINE },
  'nsec3.test': { records: INLINE, nsec3: {} },
  'stale-nsec.test': { records: 'www A 127.0.0.1', unchained: INLINE },
  'stale-nsec3.test': { records: 'www A 127.0.0.1', unchained: INLINE, nsec3: {} },
};

const world = await startSignedWorld(PLANS);

/** Audits against a server of this test, which has a sound DUADP document for every host. */
async function audited(target, resolver, options) {
  const { cert, key } = await issueCertificate({ names: ['localhost', 'agents.signed.test'], issuer: authority });
  const { port } = await serveSite(
    (request, response) => {
      response.writeHead(request.url.endsWith('ossa-agents.json') ? 200 : 404, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ uadp_version: '1.0', organization: 'Harbour', agents: [] }));
    },
    { cert, key },
  );
  const report = await audit(target, {
    ...{ resolver: [resolver.address], trustAnchor: world.trustAnchor, ca: authority.cert, allowPrivate: true },
    ...{ connectTo: [`:::${port}`], endpoints: false, queries: false, timeout: 40, ...options },
  });
  await expectReplays(report);
  return report;
}

describe('through dnsmasq', () => {
  test.each(['signed.test', 'unsigned.test', 'srv-alone.test'])('--filterwin2k leaves %s undecided', async (domain) => {
    const dnsmasq = stoppedAfterUse(await startDnsmasq(world.unbound, '--filterwin2k'));
    const report = await audited(domain, dnsmasq, { profile: ['duadp'] });
    expect([report.verdict, reasonsByCheck(report, 'fail')]).toEqual(['inconclusive', {}]);
    expect(JSON.stringify(report.results)).toContain('the resolver blanks SRV answers; try another --resolver');
  });

  test('with no filter, a publisher passes and a name without the record is absent, from the cache too', async () => {
    const dnsmasq = stoppedAfterUse(await startDnsmasq(world.unbound));
    const verdicts = [];
    for (const domain of ['signed.test', 'nsec.test', 'signed.test', 'nsec.test']) {
      verdicts.push((await audited(domain, dnsmasq, { profile: ['duadp'] })).verdict);
    }
    expect(verdicts).toEqual(['pass', 'absent', 'pass', 'absent']);
  });

  test('names that it answers for itself are not called bogus', async () => {
    const record = '--txt-record=_agentroot.app.office,v=ar1 type=agent name=Bot endpoint=https://app.office/bot';
    const dnsmasq = stoppedAfterUse(await startDnsmasq(world.unbound, '--local=/office/', record));
    const { verdict, profiles } = await audited('app.office', dnsmasq, { profile: ['agentroot'] });
    expect([verdict, profiles[0].dnssec.status]).toEqual(['pass', 'undecided']);
  });
});

describe('through Unbound', () => {
  test('localhost is loopback, and its DNSSEC is not broken', async () => {
    const report = await audited('https://localhost:8443', world.unbound);
    expect(report.verdict).toBe('pass');
    expect(report.evidence.dns.filter(({ question }) => question.type.startsWith('A'))).toEqual([]);
  });

  test.each([
    ['nsec.test', 'pass', undefined],
    ['nsec3.test', 'pass', undefined],
    ['stale-nsec.test', 'fail', '"stale-nsec.test. NSEC www.stale-nsec.test."'],
    // NSD gives no proof at all below a name that has no NSEC3 record, so nothing shows the contradiction.
    ['stale-nsec3.test', 'not-applicable', undefined],
  ])('the chain of %s gives %s', async (domain, outcome, record) => {
    const { results } = await audited(domain, world.unbound, { profile: ['agentroot'] });
    const row = results.find(({ check }) => check === 'agentroot.dnssec.not-denied');
    expect([row.outcome, row.findings[0]?.found]).toEqual([outcome, record]);
  });
});
