import { expect, test } from 'vitest';
import { readText } from '../../../base/files.js';
import { packagePath } from '../../../base/package.js';
import { loadScenarios } from '../../../lab/lab.js';
import { auditScenario, labOf } from '../../../testing/scenarios.js';

const DOCUMENT = '/.well-known/ossa-agents.json';
const page = readText(packagePath('docs/staging-registry.md'));
const stated = (row) => Number(new RegExp(`^\\| ${row}[^|]*\\| +(\\d+)`, 'm').exec(page)?.[1]);

const names = ['mesh-canary-endless', 'mesh-node-endless', 'mesh-good', 'mesh-invented-agent'];
const node = { name: 'restless', base: 'mesh-node-registers', with: { 'federating-node': { breaks: 'no-breaker' } } };
const scenarios = loadScenarios().filter(({ name }) => names.includes(name));
const base = loadScenarios().find(({ name }) => name === node.base);
const lab = await labOf([...scenarios, { ...node, base }], { keepRequests: 10_000 });

/** Counted where they arrive, not where they are recorded. */
async function requestsOf(name, options, host) {
  lab.requests.length = 0;
  const report = await auditScenario(lab, name, options);
  return { report, requests: lab.requests.filter((one) => one.protocol === 'https' && one.host.startsWith(host)) };
}

test('a registry that forwards for ever, with many capabilities, gets no more queries than the manual says', async () => {
  const site = lab.site('mesh-canary-endless');
  for (const host of ['agents', 'partner']) {
    const { agents } = site.json(host + DOCUMENT);
    for (let index = 0; index < 50; index++) {
      agents.push({
        ...agents[0],
        name: `n${index}`,
        did: `did:example:${host}${index}`,
        capabilities: [host + index],
      });
    }
    // So that the capability with most agents, the one with most tiers and the peers' are all different.
    for (const agent of agents.slice(-20))
      agent.capabilities = [`${host}-${agent.name.length + agent.name.at(-1)}`, host];
  }
  const { report, requests } = await requestsOf(site.name, { probeLimits: true }, 'agents.');
  expect(report.results.find(({ check }) => check === 'duadp.canary.depth-bounded').outcome).toBe('fail');
  const parts = ['Queries', 'Canary probes', 'Echoes', 'Burst'].map(stated);
  expect(parts.reduce((sum, part) => sum + part)).toBe(stated('In all'));
  const posts = requests.filter(({ method }) => method === 'POST');
  expect(posts.length).toBeLessThanOrEqual(stated('In all'));
  expect(posts.length).toBeGreaterThan(stated('In all') - 5);

  // The burst follows all else.
  const burst = lab.requests.filter(({ protocol }) => protocol === 'https').slice(-stated('Burst'));
  expect(new Set(burst.map(({ body }) => body)).size).toBe(1);
});

test('a mesh with no end is read no further than the manual says', async () => {
  const site = lab.site('mesh-invented-agent');
  const link = (number) => `https://chain.${site.domain}/${number}.json`;
  site.json(`far${DOCUMENT}`).federation = { peers: [link(1)] };
  site.handle('GET chain/*', ({ url }) => {
    const number = Number.parseInt(url.pathname.slice(1), 10);
    const peers = [link(2 * number), link(2 * number + 1)];
    return { json: { uadp_version: '1.0', organization: 'Chain', agents: [], federation: { peers } } };
  });
  const { report, requests } = await requestsOf(site.name, {}, '');
  const documents = requests.filter(({ method, host }) => method === 'GET' && /^(?:far|chain)\./.test(host));
  expect(documents).toHaveLength(stated('Further documents'));
  expect(report.results.find(({ check }) => check === 'duadp.mesh.as-published').outcome).toBe('inconclusive');
});

test.each([
  ['mesh-node-endless', 32],
  ['restless', 1],
])('%s gets no more from the canary checks than the manual says', async (name, echoes) => {
  const host = lab.site(name).domain;
  const without = { canary: undefined, canaryCert: undefined, canaryKey: undefined, canaryListen: undefined };
  const plain = await requestsOf(name, { ...without, canaryRounds: undefined }, host);
  const probed = await requestsOf(name, { canaryRounds: 32 }, host);
  const added = probed.requests.length - plain.requests.length - echoes;
  expect(added).toBeGreaterThan(10);
  expect(added).toBeLessThanOrEqual(stated('`duadp-node` probes'));
});

test('no query is sent when none is opted into', async () => {
  const { requests } = await requestsOf('mesh-good', { queries: false }, '');
  expect(new Set(requests.map(({ method }) => method))).toEqual(new Set(['GET']));
});
