import { expect, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { lint } from '../../audit/lint/lint.js';
import { loadScenarios } from '../../lab/lab.js';
import { clientOf, namesOf } from '../../testing/clients.js';
import { indexed, plainSite, worldOf } from '../../testing/crawls.js';
import { practiceWith } from '../../testing/practice.js';
import { auditAlone, labOf, labWith, rowOf } from '../../testing/scenarios.js';

const scenario = (name) => loadScenarios().find((one) => one.name === name);
const shortNames = (agents) => namesOf(agents).map((name) => name.split(':').at(-1));

test('a release that both files list is one entry, which leads to the server behind its card', async () => {
  const { agents } = await auditAlone('catalog-good');
  expect(agents.map(({ title, type, endpoint, description }) => [title, type, endpoint, description])).toEqual([
    ['Sailings', 'mcp', 'https://catalog-good.test/mcp', 'Looks up crossings and delays.'],
    ['Bookings', 'a2a', 'https://catalog-good.test/a2a', undefined],
    ['Fares', 'skill', undefined, undefined],
  ]);
});

test.each([
  ['catalog-stale', 'fares', 'belongs to "catalog-good.test"'],
  ['catalog-agentmap', 'berths', 'well-known path'],
])('in %s, only %s can earn no badge', async (name, barred, cause) => {
  const agents = (await auditAlone(name)).agents.filter(({ badgeObstacle }) => badgeObstacle);
  expect(shortNames(agents)).toEqual([barred]);
  expect(agents[0].badgeObstacle).toContain(cause);
});

test('an entry can be certified, and its publisher is not asked for a link that nothing follows', async () => {
  const practice = await practiceWith(scenario('catalog-good'));
  const [client] = (await practice.certify(['catalog-good.test'], { profile: ['catalog'] })).clients;
  expect([client.changes.map(({ action }) => action), client.lines]).toEqual([['issued', 'issued', 'issued'], []]);
});

test('a broken catalog changes nothing until the profile is asked for', async () => {
  const lab = await labWith('catalog-entry-faults');
  expect((await audit('catalog-entry-faults.test', lab.options)).verdict).toBe('absent');
});

test('a client loses only the faulty entries, however little of them there is', async () => {
  const sound = { identifier: 'urn:air:{domain}:data:tides', displayName: 'Tides', type: 'text/csv', data: {} };
  const faulty = [7, {}, { ...sound, identifier: 'urn:ai:{domain}:old' }, sound];
  const http = { '/.well-known/ard.json': { json: { entries: [sound, ...faulty] } } };
  const lab = await labOf([{ name: 'mixed', about: 'mixed', http }]);
  const client = clientOf(lab);
  expect(shortNames(await client.discover('mixed.test'))).toEqual(['tides']);
});

test("a client connects to the server that an entry's card names", async () => {
  const live = {
    name: 'live',
    about: 'live',
    base: scenario('catalog-good'),
    with: { 'mcp-server': { '/mcp': { tools: ['departures'] } } },
  };
  const client = clientOf(await labOf([live]));
  const agent = (await client.discover('live.test')).find(({ type }) => type === 'mcp');
  const { tools } = await (await client.connect(agent)).listTools();
  expect(namesOf(tools)).toEqual(['departures']);
});

test('a crawl follows nested catalogs and Agentmap lines, and the index has their entries', async () => {
  const world = await worldOf(...['catalog-nested', 'catalog-good', 'catalog-agentmap-only'].map(scenario));
  const rows = await world.run(['catalog-nested.test', 'catalog-agentmap-only.test'], { profile: ['all'] });
  expect(
    Object.values(rows)
      .map(({ domain, verdict }) => `${domain} ${verdict}`)
      .sort(),
  ).toEqual([
    'catalog-agentmap-only.test pass',
    'catalog-good.test pass',
    'catalog-nested.test pass',
    'https://catalog-nested.test/freight.json pass',
  ]);
  expect(await indexed(world.db)).toEqual([
    'catalog-agentmap-only.test unverified',
    'catalog-good.test verified',
    'catalog-nested.test verified',
    'https://catalog-nested.test/freight.json unverified',
  ]);
});

test('a site that publishes nothing is asked once for each path, robots.txt included', async () => {
  const world = await worldOf(plainSite('plain'));
  await world.run(['plain.test'], { profile: ['catalog'] });
  expect(world.requestsTo('plain.test').map(({ path }) => path)).toEqual([
    '/robots.txt',
    '/.well-known/ard.json',
    '/.well-known/ai-catalog.json',
  ]);
});

test.each([
  ['ard.json', { specVersion: '1.0' }, 'fail'],
  ['AI-Catalog.json', { specVersion: '1.0' }, 'pass'],
  ['ai-catalog.json', {}, 'fail'],
  ['other.json', { specVersion: '1.0' }, 'pass'],
  ['other.json', {}, 'fail'],
])('%s with %j and no displayName gives %s', async (name, top, verdict) => {
  const entries = [{ identifier: 'urn:air:a.example:b', type: 'text/csv', url: 'https://a.example/b' }];
  const [report] = await lint({ name, content: JSON.stringify({ ...top, entries }) });
  expect(report.verdict).toBe(verdict);
});

test.each([
  ['did:web:acme.co.uk:team', 'pass', 'pass'],
  ['spiffe://ACME.co.uk/agent', 'pass', 'pass'],
  ['acme.co.uk', 'pass', 'pass'],
  ['https://www.acme.co.uk', 'pass', 'fail'],
  ['did:key:z6Mk', 'not-applicable', 'fail'],
  ['did:web:other.co.uk', 'fail', 'not-applicable'],
  ['https://acme.co.uk@other.example', 'fail', 'not-applicable'],
])('the identity %s of acme.co.uk: %s, and exactly: %s', async (identity, ...outcomes) => {
  const entries = [{ identifier: 'urn:air:acme.co.uk:b', trustManifest: { identity } }];
  const [report] = await lint({ name: 'ard.json', content: JSON.stringify({ entries }) });
  expect(['publisher', 'exact-publisher'].map((id) => rowOf(report, `catalog.trust.${id}`).outcome)).toEqual(outcomes);
});

test("the release candidate's trust manifests are left unjudged, and the report says so", async () => {
  const entries = [{ identifier: 'urn:air:a.example:b', type: 'x', data: 1, trustManifest: 1, trustManifests: [] }];
  const [report] = await lint({ name: 'ai-catalog.json', content: JSON.stringify({ specVersion: '0.9', entries }) });
  expect(report.verdict).toBe('pass');
  expect(report.profiles[0].notes).toEqual([expect.stringContaining('"trustManifests"')]);
});
