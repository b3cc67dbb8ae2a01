import { expect, test } from 'vitest';
import { nodeOn } from '../../../lab/duadp-node/node.js';
import { auditScenario, labWith, reasonsByCheck } from '../../../testing/scenarios.js';

const QUERY = 'POST agents/api/duadp/discover';
const lab = await labWith(
  'mesh-good',
  'mesh-canary-good',
  'mesh-canary-endless',
  'mesh-canary-never-federates',
  'mesh-node-registers',
);

/** Lets `answer` speak before the scenario's registry, for one audit. */
async function auditWith(name, answer) {
  let isOn = true;
  lab.site(name).handle(QUERY, ({ body }) => (isOn && /}$/.test(body) ? answer(JSON.parse(body)) : undefined));
  const report = await auditScenario(lab, name);
  isOn = false;
  return report;
}

test("a registry may refuse to be asked for more results than the whitepaper's example", async () => {
  const report = await auditWith('mesh-canary-good', (query) => (query.max_results > 5 ? { status: 400 } : undefined));
  expect([report.verdict, reasonsByCheck(report, 'fail')]).toEqual(['pass', {}]);
});

test("a reply that is full of invented agents does not excuse the node's own", async () => {
  const report = await auditWith('mesh-good', ({ capability, protocols, trust_minimum: level, max_results }) => ({
    json: Array.from({ length: Math.min(10, max_results) }, (_, index) => ({
      did: `did:example:${index}`,
      capabilities: [capability],
      protocols,
      trust: { level },
    })),
  }));
  expect(reasonsByCheck(report, 'fail')['duadp.mesh.finds-own']).toEqual(['own-agent-missing']);
});

test.each([
  ['The signature is for another audience.', 'inconclusive'],
  ['This query was already seen.', 'pass'],
])('an echo that gets 400 and "%s" makes the audit %s', async (error, verdict) => {
  const seen = new Set();
  const report = await auditWith('mesh-canary-endless', (query) =>
    seen.size === seen.add(JSON.stringify(query)).size ? { status: 400, json: { error } } : undefined,
  );
  expect(report.verdict).toBe(verdict);
});

test('a registry that asks other peers may have marked the canary as down', async () => {
  const name = 'mesh-canary-never-federates';
  const [own, theirs] = ['agents', 'partner'].map((host) =>
    lab.site(name).json(`${host}/.well-known/ossa-agents.json`),
  );
  const report = await auditWith(name, ({ federate, capability }) =>
    federate && capability === 'index' ? { json: theirs.agents } : undefined,
  );
  expect(own.agents.flatMap(({ capabilities }) => capabilities)).not.toContain('index');
  expect(reasonsByCheck(report, 'inconclusive')['duadp.canary.asks-peers']).toEqual(['canary-passed-over']);
});

test('a node that takes one peer for each host shows nothing about max_hops', async () => {
  const site = lab.site('mesh-node-registers');
  site.handle('POST /api/v1/federation', ({ body }) =>
    body.includes('/assay-') && body.includes('canary') ? nodeOn(site).error(409, 'known_host') : undefined,
  );
  const report = await auditScenario(lab, site.name);
  expect(reasonsByCheck(report, 'inconclusive')['duadp-node.canary.max-hops']).toEqual(['refused-anyway']);
});
