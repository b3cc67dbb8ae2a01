import { expect, test } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { loadScenarios } from '../lab/lab.js';
import { clientOf, DOCUMENT, namesOf, publisher, watched } from '../testing/clients.js';
import { labOf } from '../testing/scenarios.js';

const MESH = 'POST agents/api/duadp/discover';
const QUERY = { capability: 'code-review' };
const node = loadScenarios().find(({ name }) => name === 'node-small');
const lab = await labOf([
  publisher('one', ['two']),
  publisher('two', ['one', 'three'], { attest: {} }),
  publisher('three', ['four']),
  publisher('four'),
  publisher('idle', [], {}, { status: 'inactive' }),
  publisher('hub', ['one', 'paper'], {}, { capabilities: ['search'] }),
  publisher('paper', [], {}, { did: 'did:ossa:paper:reviewer' }),
  publisher('thief', [], { attest: {} }, { did: 'did:web:four.test:reviewer' }),
  publisher('slow'),
  publisher('growing'),
  { name: 'node', about: 'A node.', base: node, with: { 'duadp-node': { peers: [{ url: 'https://four.test' }] } } },
]);
const entryOf = (name) => lab.site(name).json(DOCUMENT).agents[0];
lab.site('slow').handle(MESH, () => new Promise(() => {}));

/** A client whose one registry gives this reply. */
function askingHub(reply, options) {
  lab.site('hub').handle(MESH, typeof reply === 'function' ? reply : () => reply);
  return clientOf(lab, { registries: ['https://agents.hub.test'], ...options });
}
const listing = (...agents) => ({ json: { agents } });

test('documents are walked from the domains discovered so far, through loops, to a depth', async () => {
  const client = clientOf(lab);
  expect(await client.search(QUERY)).toEqual([]);
  await Promise.all(['one.test', 'idle.test'].map((domain) => client.discover(domain)));
  const found = await client.search(QUERY);
  expect(found).toMatchObject([{ domain: 'two.test', provenTier: 'org-verified' }, { name: 'one' }, { name: 'three' }]);
  expect(found.missed).toEqual([]);
  expect(namesOf(await client.search(QUERY, { depth: 0 }))).toEqual(['one']);
  expect(namesOf(await client.search({}, { depth: 3 }))).toEqual(['two', 'four', 'one', 'three']);
  expect(namesOf(await client.search({ ...QUERY, trustMinimum: 'org-verified' }))).toEqual(['two']);
  expect(namesOf(await client.search({ ...QUERY, maxResults: 2 }))).toEqual(['two', 'one']);
  expect(await client.search({ ...QUERY, protocol: 'a2a' })).toEqual([]);
});

test("a node's peers are read only when a search needs them", async () => {
  const client = clientOf(lab);
  const { requests } = await watched(lab, () => client.discover('node.test'));
  expect(requests.filter(({ url }) => url.includes('federation'))).toEqual([]);
  expect(namesOf(await client.search(QUERY))).toEqual(['four']);
});

test("a registry gets the whitepaper's query, and one that accounts for its results is not walked", async () => {
  const asked = [];
  const client = askingHub(({ body, headers }) => {
    asked.push([JSON.parse(body), headers['x-hops']]);
    return listing(entryOf('four'), entryOf('four'));
  });
  const found = await client.search({ ...QUERY, protocol: 'mcp' }, { queryHeaders: { 'x-hops': '1' } });
  expect([namesOf(found), found.missed]).toEqual([['four'], []]);
  const rest = { trust_minimum: 'self-declared', protocols: ['mcp'], max_results: 100, federate: true };
  expect(asked).toEqual([[{ ...QUERY, ...rest }, '1']]);
});

test('a forged endpoint, tier or agent goes no further', async () => {
  const forged = { ...entryOf('four'), endpoint: 'https://agents.thief.test/reviewer', trust: entryOf('thief').trust };
  const client = askingHub(listing(forged, { ...forged, did: 'did:web:four.test:invented' }));
  await client.discover('thief.test');
  const found = await client.search(QUERY, { depth: 0 });
  expect(found).toMatchObject([
    {
      domain: 'four.test',
      endpoint: entryOf('four').endpoint,
      provenTier: 'self-declared',
      published: entryOf('four'),
    },
  ]);
  expect(found.missed.map(({ reason }) => reason).sort()).toEqual(['foreign-identity', 'invented-agent']);
});

test("an agent whose DID names no host is found among the registry's peers, wherever the registry says it is", async () => {
  const found = await askingHub(listing({ ...entryOf('paper'), endpoint: 'https://agents.hub.test/tap' })).search(
    QUERY,
  );
  expect(found.filter(({ name }) => name === 'paper')).toMatchObject([{ endpoint: entryOf('paper').endpoint }]);
});

test('an agent that is newer than the cache is found', async () => {
  const added = { ...entryOf('growing'), name: 'added', did: 'did:web:growing.test:added' };
  const client = askingHub(listing(added));
  await client.discover('growing.test');
  lab.site('growing').json(DOCUMENT).agents.push(added);
  expect(namesOf(await client.search(QUERY))).toEqual(['growing', 'added']);
});

test.each([
  [{ status: 500 }, 'server-error'],
  [{ body: '{"agents": [' }, 'invalid-json'],
  [{ json: { agents: 7 } }, 'missing'],
  [{ body: ' '.repeat(LIMITS.bodyBytes + 1) }, 'limit-exceeded'],
])('a broken registry is named, and its peers are walked: %#', async (reply, reason) => {
  const found = await askingHub(reply).search(QUERY, { depth: 1 });
  expect(namesOf(found)).toEqual(['one', 'paper']);
  expect(found.missed).toMatchObject([{ place: 'https://agents.hub.test/api/duadp/discover', reason }]);
});

test('a slow registry costs only its own answer', async () => {
  const client = clientOf(lab, { timeout: 600 });
  await Promise.all(['slow.test', 'two.test'].map((domain) => client.discover(domain)));
  const found = await client.search(QUERY, { deadline: 0.5, depth: 0 });
  expect(namesOf(found)).toEqual(['two', 'slow']);
  expect(found.missed).toContainEqual(
    expect.objectContaining({ place: 'https://agents.slow.test/api/duadp/discover', reason: 'timeout' }),
  );
  await expect(client.search(QUERY, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

test('the peers of a registry that hangs are walked before the deadline', async () => {
  const client = askingHub(() => new Promise(() => {}), { timeout: 600 });
  await Promise.all(['hub.test', 'one.test', 'paper.test'].map((domain) => client.discover(domain)));
  const found = await client.search(QUERY, { registries: ['https://agents.hub.test'], deadline: 4, depth: 1 });
  expect(namesOf(found)).toEqual(['one', 'paper']);
  expect(found.missed).toMatchObject([{ place: 'https://agents.hub.test/api/duadp/discover', reason: 'timeout' }]);
});

test('a reply cannot send the client to any number of domains', async () => {
  const many = Array.from({ length: 300 }, (_, index) => ({ did: `did:web:n${index}.four.test` }));
  const client = askingHub(listing(...many), { profile: ['duadp'] });
  const { result, all } = await watched(lab, () => client.search(QUERY, { depth: 0, deadline: 60 }));
  expect(result.missed.map(({ reason }) => reason)).toContain('limit-exceeded');
  const hosts = new Set(JSON.stringify(all).match(/n\d+\.four\.test/g));
  expect(hosts.size).toBeGreaterThan(0);
  expect(hosts.size).toBeLessThanOrEqual(LIMITS.registrySites);
});

test('a registry that is not there is named', async () => {
  lab.site('four').setRoute('www/index.html', { body: 'Welcome' });
  const registries = ['agents.four.test/api', 'https://nowhere.four.test', 'https://www.four.test'];
  const found = await clientOf(lab, { registries }).search(QUERY);
  expect(namesOf(found)).toEqual(['four']);
  expect(found.missed.map(({ reason }) => reason)).toEqual(['no-address', 'not-found']);
});

test('headers go to what the caller named, and not to where a registry leads', async () => {
  const seen = {};
  lab.site('four').handle(DOCUMENT, ({ headers }) => {
    seen.four = headers['x-key'];
    return { json: lab.site('four').json(DOCUMENT) };
  });
  const reply = ({ headers }) => {
    seen.hub = headers['x-key'];
    return listing(entryOf('four'));
  };
  await askingHub(reply, { header: ['X-Key: open-sesame'] }).search(QUERY);
  expect(seen).toStrictEqual({ hub: 'open-sesame', four: undefined });
});
