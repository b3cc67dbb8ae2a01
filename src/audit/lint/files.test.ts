import { expect, test } from 'vitest';
import { DAY, formatTime } from '../../base/time.js';
import { reportFault } from '../../engine/read-report.js';
import { workspace } from '../../testing/cli.js';
import { auditScenario, labWith, reasonsByCheck, rowOf, stored } from '../../testing/scenarios.js';
import { lint } from './lint.js';

const one = async (name, content, options) =>
  (
    await lint(
      {
        name,
        content: typeof content === 'object' && !Buffer.isBuffer(content) ? JSON.stringify(content, null, 2) : content,
      },
      options,
    )
  )[0];
const places = ({ results }) =>
  results.flatMap(({ check, outcome, findings }) =>
    outcome === 'fail' ? findings.map(({ line }) => `${check} ${line}`) : [],
  );

const CARD = {
  name: 'Planner',
  description: 'Plans journeys.',
  version: '1.0.0',
  supportedInterfaces: [{ url: 'https://rail.test/a2a', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: {},
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'plan', name: 'Plan', description: 'Plans one.', tags: ['rail'] }],
};
const SKILL = '---\nname: fares\ndescription: Explains fares.\n---\napiVersion: v1\n';
const LISTED = { name: 'fares', type: 'skill-md', description: 'Fares.', digest: `sha256:${'0'.repeat(64)}` };
const INDEX = { name: 'Rail', skills: [{ ...LISTED, url: 'https://rail.test/fares/SKILL.md' }] };

test.each([
  ['card.json', CARD, 'a2a.card-fields', ['a2a.address', 'a2a.card-found', 'a2a.card-path', 'a2a.interface-binding']],
  ['index.json', INDEX, 'skills.index-entry', ['skills.address', 'skills.served']],
  ['skills/fares/SKILL.md', SKILL, 'skills.name-matches', ['skills.address', 'skills.served']],
  ['stdin', SKILL.replaceAll('\n', '\r\n'), 'skills.required-fields', ['skills.served']],
])('a sound %s passes, and what needs a server is skipped', async (name, content, passed, skipped) => {
  const report = await one(name, content);
  expect([report.verdict, places(report), reportFault(stored(report))]).toEqual(['pass', [], undefined]);
  expect(rowOf(report, `endpoints.${passed}`).outcome).toBe('pass');
  for (const id of skipped) expect(rowOf(report, `endpoints.${id}`).outcome, id).toBe('skipped');
});

test.each([
  [
    'card.json',
    JSON.stringify(CARD, null, 2).replace('https://rail.test', 'http://localhost'),
    ['a2a.interface-address 7'],
  ],
  ['card.json', `\ufeff${JSON.stringify({ ...CARD, version: 1 })}`, ['a2a.card-no-bom 1', 'a2a.card-fields 1']],
  [
    'index.json',
    { skills: [{ ...LISTED, url: 'http://rail.test/SKILL.md' }, {}] },
    ['skills.address undefined', 'skills.index-entry 10'],
  ],
  ['skills/tickets/SKILL.md', SKILL, ['skills.name-matches undefined']],
  ['SKILL.md', '# Fares', ['skills.front-matter 1']],
  ['SKILL.md', SKILL.replace('fares', 'Fare Rules'), ['skills.required-fields 2']],
])('the faults of %s are found: %#', async (name, content, expected) => {
  expect([...new Set(places(await one(name, content)))]).toEqual(expected.map((place) => `endpoints.${place}`));
});

test("the text of a document's endpoints is judged, and nothing that they would answer", async () => {
  const record = { type: 'mcp', id: 'a', name: 'A', description: 'A.', transport: 'sse', tools: [] };
  const at = (endpoint) => one('agentroot.json', { domain: 'rail.test', records: [{ ...record, endpoint }] });
  expect(reasonsByCheck(await at('https://localhost/mcp'), 'fail')).toEqual({
    'endpoints.mcp.address': ['unreachable-address'],
  });
  const { results } = await at('https://rail.test/mcp');
  const outcomes = results.filter(({ profile }) => profile === 'endpoints').map(({ outcome }) => outcome);
  expect([...new Set(outcomes)]).toEqual(['skipped']);
});

test.each([
  ['trust-badge-expired', 'duadp.badge.current'],
  ['trust-badge-entry-changed', 'duadp.badge.current'],
  ['trust-badge-forged', 'duadp.badge.authentic'],
])('the embedded badge of %s fails as in an audit, with or without --domain', async (name, check) => {
  const lab = await labWith(name);
  const site = lab.site(name);
  const live = reasonsByCheck(await auditScenario(lab, name), 'fail');
  for (const domain of [site.domain, undefined]) {
    const report = await one('ossa-agents.json', site.body('agents/.well-known/ossa-agents.json'), { domain });
    expect(reasonsByCheck(report, 'fail')).toEqual({ [check]: live[check] });
  }
});

test("a badge is judged even though its issuer's key is on the network", async () => {
  const site = (await labWith('trust-badge-self-issued-web')).site('trust-badge-self-issued-web');
  const registry = site.json('agents/.well-known/ossa-agents.json');
  const faults = async (at) => reasonsByCheck(await one('ossa-agents.json', registry, { at }), 'fail');
  expect(await faults(formatTime(Date.now() + 100 * DAY))).toMatchObject({ 'duadp.badge.current': ['expired'] });
  registry.agents[0].version = '9.0.0';
  expect(await faults()).toEqual({ 'duadp.badge.current': ['entry-changed'] });
});

test('a node that lists itself as a peer is found', async () => {
  const registry = { federation: { peers: ['https://rail.test/.well-known/ossa-agents.json'] } };
  const report = await one('ossa-agents.json', registry, { domain: 'rail.test' });
  expect(rowOf(report, 'duadp.peer.not-self').outcome).toBe('fail');
});

test('inputs that cannot be read do not hide the others', async () => {
  const { run } = workspace({ 'broken.json': '{,', 'notes.txt': 'hello', 'SKILL.md': '# Fares' });
  const { code, stdout, stderr } = await run('lint gone.json broken.json SKILL.md notes.txt');
  expect([code, stdout]).toEqual([2, expect.stringContaining('SKILL.md:1:1')]);
  expect(stderr).toMatch(/3 of 4 inputs.*\n.*gone.json: no such file\n.*broken.json:1: .*\n.*what notes.txt is/);
}, 30_000);
