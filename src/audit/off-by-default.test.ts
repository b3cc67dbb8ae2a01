import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Lab, loadScenarios, startLab } from '../lab/lab.js';
import { DEFAULT_PROTOCOLS, PROTOCOLS } from '../protocols/index.js';
import { gate } from '../render/gate/gate.js';
import { auditScenario } from '../testing/scenarios.js';

const OFF = PROTOCOLS.filter((protocol) => !DEFAULT_PROTOCOLS.includes(protocol)).map(({ id }) => id);
const BROKEN = {
  dns: { '_agent TXT': '"v=aid2;p=mcp"' },
  http: {
    '/.well-known/ard.json': { json: { specVersion: 1, entries: [{}] } },
    '/.well-known/ai-catalog.json': { json: { specVersion: 1, entries: [{}] } },
    '/.well-known/agent-card.json': { json: { name: 7, protocolVersion: 1, skills: 'none', capabilities: [] } },
    '/.well-known/mcp/server-card.json': { json: { name: 7, serverInfo: 1, remotes: 'none' } },
    '/.well-known/agent-skills/index.json': { json: { skills: [{ name: 7 }] } },
  },
};

const inherited = (scenario, kind) => (scenario ? { ...inherited(scenario.base, kind), ...scenario[kind] } : {});
const asksForOthers = (scenario) =>
  [inherited(scenario, 'options').profile ?? []].flat().some((id) => id === 'all' || OFF.includes(id));

/** A scenario keeps what it has at these places itself. */
function withBrokenFiles(scenario) {
  const beside = (kind) => {
    const own = inherited(scenario, kind);
    return { ...Object.fromEntries(Object.entries(BROKEN[kind]).filter(([key]) => !(key in own))), ...scenario[kind] };
  };
  return { ...scenario, dns: beside('dns'), http: beside('http') };
}

const scenarios = loadScenarios().filter((scenario) => !asksForOthers(scenario));
let lab: Lab;

beforeAll(async () => {
  lab = await startLab({ scenarios: scenarios.map(withBrokenFiles) });
}, 300_000);
afterAll(() => lab?.close());

test('the files beside a sound publisher fail every further profile, when those are asked for', async () => {
  const { profiles } = await auditScenario(lab, 'agentroot-good', { profile: ['all'] });
  expect(profiles.filter(({ verdict }) => verdict === 'fail').map(({ id }) => id)).toEqual(OFF);
});

test.each(scenarios.filter((one) => !inherited(one, 'options').lint).map(({ name }) => name))(
  'with them beside it, %s keeps its verdict and its exit code',
  async (name) => {
    const report = await auditScenario(lab, name);
    const { verdict } = lab.site(name).expect;
    expect([report.verdict, gate(report).status]).toEqual([verdict, verdict]);
  },
);
