import { expect, test } from 'vitest';
import { loadScenarios } from '../../lab/lab.js';
import { publisher, ZONE_PATH } from '../../testing/crawls.js';
import { labOf } from '../../testing/scenarios.js';
import { startServe } from '../../testing/serve.js';

const SHIPPED = ['agentroot-good', 'agentroot-broken', 'agentroot-inline', 'agentroot-dead-server', 'duadp-good'];
const LARGE = Array.from({ length: 150 }, (_, at) => ({ type: 'x', id: `r${at}`, name: 'A', description: 'One.' }));
const lab = await labOf([
  ...loadScenarios().filter(({ name }) => [...SHIPPED, 'nothing-published'].includes(name)),
  publisher('large', { http: { [ZONE_PATH]: { set: { '/records': LARGE } } } }),
  publisher('by-url', { dns: { '_agentroot TXT': null } }),
  publisher('parent', { http: { [ZONE_PATH]: { set: { '/subdomains': ['api'], '/contact': 'us' } } } }),
]);
const { get, post } = await startServe(['--cooldown', '0', ...lab.flags]);
const submit = async (domain, manifest_url) => (await post('/api/submit', { domain, manifest_url })).json;

const GOOD = 'agentroot-good.test';
const [good, broken, , , duadp, nothing, byUrl] = await Promise.all([
  submit(' AgentRoot-Good.test. ', `https://${GOOD}${ZONE_PATH}`),
  ...[...SHIPPED.slice(1), 'nothing-published'].map((name) => submit(`${name}.test`)),
  submit('by-url.test', `https://by-url.test${ZONE_PATH}`),
  submit('parent.test'),
]);

test('health is what the client calls healthy', async () => {
  expect((await get('/api/health')).json).toEqual({ status: 'ok', db: 'connected', ts: expect.any(String) });
});

test('a sound domain is verified within its request', () => {
  expect(good).toMatchObject({
    ...{ success: true, status: 'active', domain: GOOD, records_indexed: 5, found: ['_agentroot'] },
    manifest: { manifest_url: `https://${GOOD}${ZONE_PATH}` },
  });
  expect(duadp).toMatchObject({ success: true, found: ['_ossa-agent._tcp'] });
});

test('a failure comes back with its findings, and a missing record with the one to add', async () => {
  // Its skills index passes in a profile of its own.
  expect(broken).toMatchObject({ success: false, status: 'failed', records_indexed: 1 });
  expect(broken.validation_errors).toContainEqual(
    expect.stringMatching(/^agentroot.record.mcp-transport: .*\(entry "/),
  );
  expect(nothing).toMatchObject({ success: false, status: 'failed' });
  expect(nothing.instructions.agentroot).toEqual({
    record: '_agentroot.nothing-published.test',
    type: 'TXT',
    value: `v=ar1 manifest=https://nothing-published.test${ZONE_PATH}`,
  });
  expect(Object.keys(nothing).filter((name) => name.startsWith('validation'))).toEqual([]);
  for (const { domain } of [broken, nothing]) {
    expect((await get(`/api/manifests/${domain}`)).json.manifest).toMatchObject({ status: 'failed', records: [] });
  }
});

test('a server that does not answer is pending, and a URL with no DNS behind it unverified', async () => {
  expect((await get('/api/manifests/agentroot-dead-server.test')).json.manifest.status).toBe('pending');
  expect(byUrl).toMatchObject({ success: true, status: 'unverified', found: [] });
  const { manifest } = (await get('/api/manifests/by-url.test')).json;
  expect([manifest.status, manifest.source, manifest.records[0].status]).toEqual(['unverified', 'url', 'unverified']);
});

test('a manifest holds each record as published, which is what the client installs from', async () => {
  const { manifest } = (await get('/api/manifests/Parent.test')).json;
  const { records, ...frame } = lab.site('parent').json(ZONE_PATH);
  expect(manifest).toMatchObject({ status: 'active', subdomains: [{ domain: 'api.parent.test', total_records: 0 }] });
  expect(manifest.raw_manifest).toEqual({ ...frame, records: records.toSorted((a, b) => a.id.localeCompare(b.id)) });
  const inline = (await get('/api/manifests/agentroot-inline.test')).json.manifest;
  expect(inline.raw_manifest.records.map(({ id }) => id)).toEqual(inline.records.map((row) => row.record_id));
});

test('records are searched by words and type, with the members that the client reads', async () => {
  const { records, total } = (await get('/api/records?q=departures+good&type=mcp&page=1&limit=20')).json;
  expect(total).toBe(1);
  expect(records[0]).toMatchObject({
    ...{ domain: GOOD, record_id: 'timetables', type: 'mcp', name: 'Timetables', transport: 'streamable-http' },
    ...{ status: 'active', manifest_status: 'active', capabilities: ['departures'], raw_record: { auth: 'none' } },
  });
});

test.each(['records', 'manifests'])('paging through %s up to "pages" gives each once', async (list) => {
  const whole = (await get(`/api/${list}?limit=100`)).json;
  const first = (await get(`/api/${list}?limit=2`)).json;
  expect(first).toMatchObject({ page: 1, pages: Math.ceil(whole[list].length / 2), total: whole[list].length });
  const pages = Array.from({ length: first.pages }, (_, at) => get(`/api/${list}?limit=2&page=${at + 1}`));
  expect((await Promise.all(pages)).flatMap(({ json }) => json[list])).toEqual(whole[list]);
  expect(first.pages).toBeGreaterThan(1);
});

test('manifests have counts by type, and filters', async () => {
  const domains = async (query) => (await get(`/api/manifests?${query}`)).json.manifests.map(({ domain }) => domain);
  expect((await get('/api/manifests?q=good')).json.manifests).toMatchObject([
    { record_counts: { agent: 1, mcp: 1, skill: 1, a2a: 1, payment: 1 }, last_verified: expect.stringContaining('T') },
  ]);
  expect(await domains('has_payment=true&tld=.test')).toEqual([GOOD, 'by-url.test', 'parent.test']);
  expect(await domains('capability=plan-trip&domain=parent.test')).toEqual(['parent.test']);
  expect(await domains('tld=com')).toEqual([]);
});

test.each([
  ['/api/find-skills?q=fare+good', { skills: [{ domain: GOOD, skill_id: 'fare-rules', name: 'Fare Rules' }] }],
  [`/api/skills/${GOOD}`, { skill: { skills: [{ skill_id: 'fare-rules', index: expect.any(String) }] } }],
  [`/api/skills/${GOOD}/item/fare-rules`, { skill: { skill_id: 'fare-rules' } }],
  [`/api/zones/${GOOD}/records/tickets`, { record: { record_id: 'tickets', type: 'payment' } }],
  ['/api/search?q=luggage+good', { total: 1, results: [{ record_id: 'lost-property', bm25_rank: 1 }] }],
  ['/api/discover?q=good', { total: 2, agents: [{ record_id: 'trip-planner' }], skills: [{ skill_id: 'fare-rules' }] }],
  [
    '/api/collections',
    { items: expect.arrayContaining([expect.objectContaining({ slug: 'payment', item_count: 3 })]) },
  ],
  ['/api/collections/payment', { items: [{ manifest: { domain: GOOD, status: 'active' } }, {}, {}] }],
  ['/api/stats', { domains: { active: 4, unverified: 1, pending: 1, failed: 2 }, byTld: { test: 4 } }],
])('%s', async (path, expected) => {
  expect((await get(path)).json).toMatchObject(expected);
});

test.each(['/api/manifests/unknown.test', `/api/zones/${GOOD}/records/none`, '/api/collections/constructor'])(
  '%s is not found',
  async (path) => expect(await get(path)).toMatchObject({ status: 404, json: { error: expect.any(String) } }),
);

test.each([
  ['skills', true],
  ['agents', false],
])('the statistics of %s agree with the list', async (name, isSkill) => {
  const { records } = (await get('/api/records?limit=100')).json;
  const count = (status) => records.filter((row) => (row.type === 'skill') === isSkill && row.status === status).length;
  const { total, failed, ...listed } = (await get('/api/stats')).json[name];
  expect(listed).toEqual({ active: count('active'), unverified: count('unverified'), pending: 0 });
  expect([listed.active > 0, total]).toEqual([true, listed.active + listed.unverified + failed]);
});

test('a large manifest is whole, and follows each check at once', async () => {
  const names = async () => {
    await submit('large.test');
    return (await get('/api/manifests/large.test')).json.manifest.raw_manifest.records.map(({ name }) => name);
  };
  expect(await names()).toEqual(Array(150).fill('A'));
  for (const record of lab.site('large').json(ZONE_PATH).records) record.name = 'B';
  expect(await names()).toEqual(Array(150).fill('B'));
  lab.site('large').setRecords('_agentroot TXT', null);
  expect(await names()).toEqual([]);
});
