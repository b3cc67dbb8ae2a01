import { expect, test } from 'vitest';
import { schemaErrors, ZONE } from '../testing/sample-reports.js';
import { auditAlone, auditScenario, expectReplays, labOf, rowOf } from '../testing/scenarios.js';

test.each([
  ['node-signed-by-key', /^its signer is not a did:web/, undefined],
  ['node-altered', /^its signature was not verified/, 'duadp-node.signature.verifies'],
  ['trust-attestation-expired', /^its attestation has expired/, 'duadp.attestation.current'],
  ['trust-badge-none', /^it shows no badge/, 'duadp.badge.present'],
  ['trust-agentroot-revoked', /^its badge does not count: its issuer has revoked/, 'agentroot.badge.valid'],
])('%s records why its claim is unproven', async (name, message, check) => {
  const report = await auditAlone(name);
  const [agent, ...others] = report.agents.filter(({ unproven }) => unproven);
  expect(others).toEqual([]);
  expect(agent.unproven.message).toMatch(message);
  expect(agent.unproven.finding?.check).toBe(check);
  if (check) expect(rowOf(report, check).findings[agent.unproven.finding.index].entries).toContain(agent.name);
  expect(schemaErrors('report', report)).toEqual([]);
  await expectReplays(report);
});

test('a finding is not given to a name that two entries share', async () => {
  const record = (id) => ({ type: 'agent', id, name: id, endpoint: 'https://{domain}/a', trust: { level: 'audited' } });
  const http = { [ZONE]: { set: { '/records': ['twin', 'twin', 'own'].map(record) } } };
  const { agents } = await auditScenario(await labOf([{ name: 'twins', base: 'agentroot-good', http }]), 'twins');
  expect(agents.map(({ unproven }) => unproven.finding?.index)).toEqual([undefined, undefined, 2]);
});

test('a finding about a missing record names the question that showed it', async () => {
  const dns = { '_agentroot TXT': null };
  const report = await auditScenario(await labOf([{ name: 'bare', base: 'agentroot-good', dns }]), 'bare');
  const [{ evidence }] = rowOf(report, 'agentroot.txt.present').findings;
  const asked = report.evidence.dns.filter(({ id }) => evidence.includes(id)).map(({ question }) => question);
  expect(asked).toEqual([{ name: '_agentroot.bare.test', type: 'TXT' }]);
});
