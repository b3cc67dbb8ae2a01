import { expect, test } from 'vitest';
import { loadScenarios } from '../../lab/lab.js';
import { scratchDirectory } from '../../testing/cli.js';
import { hub, REGISTRY_ROUTE } from '../../testing/crawls.js';
import { labOf } from '../../testing/scenarios.js';
import { startServe } from '../../testing/serve.js';

const PATH = '/api/duadp/discover';
const lab = await labOf([
  ...loadScenarios().filter(({ name }) => ['duadp-good', 'trust-attested', 'agentroot-good'].includes(name)),
  ...['peer', 'far', 'boaster', 'shy'].map((name) => hub(name)),
]);
const agentsOf = (name) => lab.site(name).json(REGISTRY_ROUTE).agents;
agentsOf('boaster')[0].trust = { level: 'audited', identity: agentsOf('boaster')[0].did };

let asked = [];
let respond = () => [];
lab.site('peer').handle(`POST agents${PATH}`, async ({ headers, body }) => {
  asked.push(headers);
  return { json: { agents: await respond(JSON.parse(body)) } };
});
const optOuts = `${scratchDirectory({ list: 'shy.test\n' })}/list`;
const flags = ['--peer', 'https://agents.peer.test', '--exclude', optOuts, '--exempt', '127.0.0.1', ...lab.flags];
const { post } = await startServe(flags);
await Promise.all(
  ['duadp-good', 'trust-attested', 'agentroot-good'].map((name) => post('/api/submit', { domain: `${name}.test` })),
);

const ask = async (query, headers) => (await post(PATH, { capability: 'translate', ...query }, headers)).json;
const domainsIn = ({ proven }) => proven.map(({ domain }) => domain);
const federated = (peerGives, query, headers) => {
  [asked, respond] = [[], peerGives];
  return ask({ federate: true, ...query }, headers);
};

test('the index answers with entries as published, the highest proven tier first', async () => {
  const reply = await ask();
  expect(reply.agents).toEqual([agentsOf('trust-attested')[0], agentsOf('duadp-good')[0]]);
  expect(reply.proven.map(({ tier }) => tier)).toEqual(['org-verified', 'self-declared']);
});

test.each([
  [{ trust_minimum: 'verified' }, ['trust-attested.test']],
  [{ trust_minimum: 'audited' }, []],
  [{ protocols: ['a2a'] }, []],
  [{ protocols: ['duadp'] }, []],
  [{ protocols: ['a2a', 'mcp'], max_results: 1 }, ['trust-attested.test']],
  [{ capability: 'Translate' }, []],
  [{ capability: 'plan-trip' }, []],
  [{ max_results: 1e6 }, ['trust-attested.test', 'duadp-good.test']],
])('%j', async (query, domains) => {
  expect(domainsIn(await ask(query))).toEqual(domains);
});

test.each([
  { capability: 42 },
  { trust_minimum: 'gold' },
  { max_results: 0 },
  { federate: 'yes' },
  { protocols: 'mcp' },
])('%j is refused', async (query) =>
  expect((await post(PATH, { capability: 'translate', ...query })).status).toBe(400),
);

test("a peer's results count only as their publishers list them, and a false claim goes no further", async () => {
  const [far, boaster, shy] = ['far', 'boaster', 'shy'].map((name) => agentsOf(name)[0]);
  const altered = { ...far, trust: { level: 'audited' } };
  const invented = { ...far, name: 'ghost', did: 'did:web:far.test:agents:ghost' };
  const reply = await federated(() => [altered, invented, boaster, shy]);
  expect(domainsIn(reply).sort()).toEqual(['duadp-good.test', 'far.test', 'peer.test', 'trust-attested.test']);
  expect(reply.agents).toContainEqual(far);
  expect(lab.requests.filter(({ protocol, host }) => protocol === 'https' && host.endsWith('shy.test'))).toEqual([]);
});

test('a query carries its id onward with one hop fewer, and a sender cannot raise the bounds', async () => {
  const given = { 'duadp-query-id': 'one', 'duadp-hops-left': '99', 'duadp-timeout-ms': '999999' };
  await federated(() => [], {}, given);
  expect(asked).toMatchObject([{ 'duadp-query-id': 'one', 'duadp-hops-left': '2', 'duadp-timeout-ms': '3000' }]);
  expect([(await federated(() => [], {}, given)).agents, asked]).toEqual([[], []]);
  expect([(await federated(() => [], {}, { 'duadp-hops-left': '0' })).agents.length, asked]).toEqual([2, []]);
});

test("a peer that drops the headers and sends the query back is asked once, and the index's results still come", async () => {
  const reply = await federated(async (query) => (await ask(query)).agents, { protocols: ['mcp'] });
  expect(asked).toHaveLength(1);
  expect(domainsIn(reply)).toContain('duadp-good.test');
});
