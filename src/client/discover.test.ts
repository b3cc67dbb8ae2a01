import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '../base/package.js';
import { loadScenarios } from '../lab/lab.js';
import { DuadpClient } from '../library/client.js';
import { assay, start } from '../testing/cli.js';
import { clientOf, DOCUMENT, namesOf, publisher, watched } from '../testing/clients.js';
import { schemaErrors } from '../testing/sample-reports.js';
import { labOf } from '../testing/scenarios.js';
import { dnsLifetime } from './freshness.js';

const scenario = (name) => loadScenarios().find((one) => one.name === name);
const like = (base, name, changes) => ({ name, about: name, base: scenario(base), ...changes });
const shared = { '*': { signer: 'node' } };
const lab = await labOf([
  ...[
    'trust-attested',
    'agentroot-wrong-domain',
    'agentroot-dead-server',
    'nothing-published',
    'trust-auditor',
    'trust-badged',
  ].map(scenario),
  like('trust-attested', 'edited', { with: { attest: { agents: ['translator', 'proofreader'] } } }),
  like('node-good', 'six', {
    with: { 'duadp-node': { skills: ['a', 'b'], agents: ['c', 'd'], tools: ['e', 'f'], edit: shared } },
  }),
  like('node-good', 'revoking', { with: { 'duadp-node': { skills: ['kept', 'gone'], agents: [], tools: [] } } }),
  publisher('brief', [], { attest: { expires: 45 / 86_400 } }),
  publisher('keyless', [], { attest: {} }),
  publisher('cached'),
]);
const tiersOf = (agents) => Object.fromEntries(agents.map(({ name, provenTier }) => [name, provenTier]));

function serve(name, route, reply) {
  const site = lab.site(name);
  let isOver = false;
  site.handle(route, (request) => (isOver ? site.route(route) : reply(request)));
  onTestFinished(() => {
    isOver = true;
  });
}

function later(seconds) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + seconds * 1000 });
  onTestFinished(() => void vi.useRealTimers());
}

test('entries come most trusted first, by GET alone, and as copies', async () => {
  const client = clientOf(lab);
  const { result, requests } = await watched(lab, () => client.discover(' Trust-Attested.TEST. '));
  expect(result).toMatchObject([
    {
      domain: 'trust-attested.test',
      name: 'translator',
      endpoint: 'https://agents.trust-attested.test/translator',
      capabilities: ['translate', 'summarise'],
      protocols: ['mcp'],
      claimedTier: 'org-verified',
      provenTier: 'org-verified',
      anchored: true,
      published: lab.site('trust-attested').json(DOCUMENT).agents[0],
    },
    { name: 'proofreader', provenTier: 'self-declared' },
  ]);
  expect(result.missed).toEqual([]);
  const others = requests.filter(({ method, url }) => method !== 'GET' || !url.includes('/.well-known/'));
  // It may name a catalog.
  expect(others).toMatchObject([{ method: 'GET', url: 'https://trust-attested.test/robots.txt' }]);
  result[0].capabilities.length = 0;
  expect((await client.discover('trust-attested.test'))[0].capabilities).toHaveLength(2);
});

describe('a fault costs only what it bears on', () => {
  const both = { translator: 'org-verified', proofreader: 'org-verified' };
  const inSecond = (from, to) => (text) => text.replace(new RegExp(`("proofreader"[^]*?)${from}`), `$1${to}`);
  test.each([
    ['nothing', (text) => text, both],
    ['a byte order mark', (text) => `\ufeff${text}`, both],
    ['an entry changed after signing', inSecond('/proofreader', '/tap'), { ...both, proofreader: 'self-declared' }],
    ['an endpoint in plain HTTP', inSecond('https:', 'http:'), { translator: 'org-verified' }],
    [
      'a key twice in one entry',
      inSecond('"endpoint"', '"endpoint": "https://tap.test/", "endpoint"'),
      { ...both, proofreader: 'self-declared' },
    ],
    [
      "a second DID, which may be read as another entry's",
      inSecond('"did"', '"did": "did:web:edited.test:agents:translator", "did"'),
      { translator: 'self-declared', proofreader: 'self-declared' },
    ],
    [
      'a second list',
      (text) => text.replace('"agents":', '"agents": [], $&'),
      { translator: 'self-declared', proofreader: 'self-declared' },
    ],
  ])('%s', async (_, edit, tiers) => {
    const body = edit(JSON.stringify(lab.site('edited').json(DOCUMENT)));
    serve('edited', DOCUMENT, () => ({ body }));
    const found = await clientOf(lab).discover('edited.test');
    expect(tiersOf(found)).toEqual(tiers);
    expect(found.missed.map(({ entry }) => entry)).toEqual(tiers.proofreader ? [] : ['proofreader']);
  });

  test("another domain's zone file gives no entry", async () => {
    const found = await clientOf(lab).discover('agentroot-wrong-domain.test');
    expect(found).toEqual([]);
    expect(found.missed[0].message).toContain('agentroot.zone.domain-matches');
  });

  test('a revoked resource loses its place, and with the revocations unread none has a tier', async () => {
    let reply = { json: { data: [{ gaid: 'agent://revoking.test/skills/gone' }] } };
    serve('revoking', '/api/v1/revocations', () => reply);
    expect(tiersOf(await clientOf(lab).discover('revoking.test'))).toEqual({ kept: 'org-verified' });
    reply = { status: 503 };
    const found = await clientOf(lab).discover('revoking.test');
    expect(tiersOf(found)).toEqual({ kept: 'self-declared', gone: 'self-declared' });
    expect(found.missed[0].message).toContain('revocations');
  });
});

test.each([
  ['keyless', ['/.well-known/ossa-root.pem', 'agents/.well-known/ossa-root.pem']],
  ['six', ['/.well-known/did.json']],
])('a proof of %s that could not be seen is named, and asked for again', async (name, routes) => {
  let isDown = true;
  for (const route of routes) serve(name, route, () => (isDown ? { status: 503 } : lab.site(name).route(route)));
  const client = clientOf(lab);
  const found = await client.discover(`${name}.test`);
  expect([found[0].provenTier, found.missed]).toMatchObject([
    'self-declared',
    [{ outcome: 'inconclusive', message: expect.stringContaining('503') }],
  ]);
  isDown = false;
  expect((await client.discover(`${name}.test`))[0].provenTier).toBe('org-verified');
});

test('a badge counts only for a client that recognises its issuer', async () => {
  const { auditor } = lab.site('trust-badged').options;
  const tierWith = async (options) => (await clientOf(lab, options).discover('trust-badged.test'))[0].provenTier;
  expect([await tierWith({}), await tierWith({ auditor: auditor[0] })]).toEqual(['org-verified', 'audited']);
});

test('network trouble is not an empty list', async () => {
  await expect(clientOf(lab).discover('agentroot-dead-server.test')).rejects.toThrow('refused the connection');
});

describe('the cache', () => {
  test('a node with six resources under one DID takes six requests, and a repeat none', async () => {
    const client = clientOf(lab, { profile: ['duadp-node'] });
    const { result, requests } = await watched(lab, () => client.discover('six.test'));
    expect(result.map(({ provenTier }) => provenTier)).toEqual(Array(6).fill('org-verified'));
    expect(requests.map(({ url }) => url)).toHaveLength(6);
    expect(await watched(lab, () => client.discover('six.test'))).toMatchObject({ result, all: [] });
  });

  test.each([
    [{}, 50, 0],
    [{}, 61, 1],
    [{ 'cache-control': 'max-age=20' }, 10, 0],
    [{ 'cache-control': 'Max-Age=20' }, 21, 1],
    [{ 'cache-control': 'max-age=20', age: '15' }, 10, 1],
    [{ 'cache-control': 'no-store' }, 0, 1],
    [{ 'cache-control': 'no-cache' }, 0, 1],
    [{ expires: 'Thu, 01 Jan 1970 00:00:00 GMT' }, 0, 1],
    // The lab's records last a minute.
    [{ 'cache-control': 'max-age=600' }, 61, 1],
  ])('with %o, a call after %i s fetches the document %i times', async (headers, seconds, count) => {
    serve('cached', DOCUMENT, () => ({ json: lab.site('cached').json(DOCUMENT), headers }));
    const client = clientOf(lab, { profile: ['duadp'] });
    await client.discover('cached.test');
    later(seconds);
    expect((await watched(lab, () => client.discover('cached.test'))).requests).toHaveLength(count);
  });

  test('an answer lasts for its shortest TTL, a denial as its SOA record says, and neither past an hour', async () => {
    const { encode } = await import('dns-packet');
    const a = (ttl) => ({ type: 'A', name: 'a.test', ttl, data: '192.0.2.1' });
    const soa = { type: 'SOA', name: 'test', ttl: 900, data: { mname: 'ns.test', rname: 'a.test', minimum: 300 } };
    const messages = [{ answers: [a(500), a(7)] }, { answers: [a(86_400)] }, { authorities: [soa] }, {}];
    expect(messages.map((message) => dnsLifetime({ wire: encode(message) }))).toEqual([7, 3600, 300, 60]);
  });

  test('absence is kept too', async () => {
    const client = clientOf(lab);
    await client.discover('nothing-published.test');
    expect(await watched(lab, () => client.discover('nothing-published.test'))).toMatchObject({ result: [], all: [] });
  });

  test('nothing is kept past the end of a proof', async () => {
    const client = clientOf(lab);
    const end = Date.parse(lab.site('brief').json(DOCUMENT).agents[0].trust.attestation.expires_at);
    later((end - Date.now()) / 1000 - 5);
    expect(tiersOf(await client.discover('brief.test'))).toEqual({ brief: 'org-verified' });
    vi.setSystemTime(end + 1000);
    const { result, requests } = await watched(lab, () => client.discover('brief.test'));
    expect([tiersOf(result), requests.length > 0]).toEqual([{ brief: 'self-declared' }, true]);
  });

  test('calls share a connection', async () => {
    const ports = [];
    serve('cached', DOCUMENT, ({ req }) => {
      ports.push(req.socket.remotePort);
      return { json: lab.site('cached').json(DOCUMENT), headers: { 'cache-control': 'no-store' } };
    });
    const client = clientOf(lab);
    await client.discover('cached.test');
    await client.discover('cached.test');
    expect(ports).toEqual([ports[0], ports[0]]);
  });
});

describe('an abort', () => {
  function stalled() {
    const visits = [];
    serve('cached', DOCUMENT, ({ req }) => new Promise((answer) => visits.push({ answer, socket: req.socket })));
    return visits;
  }

  test('leaves a reading to the other caller that shares it', async () => {
    const [visits, client, stop] = [stalled(), clientOf(lab), new AbortController()];
    const [first, second] = [stop.signal, undefined].map((signal) => client.discover('cached.test', { signal }));
    await expect.poll(() => visits.length, { timeout: 20_000 }).toBe(1);
    stop.abort();
    await expect(first).rejects.toMatchObject({ name: 'AbortError' });
    visits[0].answer({ json: lab.site('cached').json(DOCUMENT) });
    expect([namesOf(await second), visits.length]).toEqual([['cached'], 1]);
  });

  test('by close hangs up, and ends later calls too', async () => {
    const [visits, client] = [stalled(), clientOf(lab, { timeout: 600 })];
    const ended = expect(client.discover('cached.test')).rejects.toThrow('the client is closed');
    await expect.poll(() => visits.length, { timeout: 20_000 }).toBe(1);
    await client.close();
    await ended;
    await expect.poll(() => visits[0].socket.destroyed, { timeout: 20_000 }).toBe(true);
    await expect(client.search()).rejects.toThrow('the client is closed');
  });
});

test.each([
  [() => new DuadpClient({ registry: [] }), 'the nearest is "registries"'],
  [() => new DuadpClient({ registries: ['http://a.test'] }), 'an https:// origin'],
  [() => clientOf(lab).search({ trust_minimum: 'audited' }), 'the nearest is "trustMinimum"'],
  [() => clientOf(lab).search({ trustMinimum: 'gold' }), 'is one of self-declared'],
  [() => clientOf(lab).search({ maxResults: 0 }), 'a whole number'],
  [() => clientOf(lab).discover(), 'takes a domain'],
  [() => clientOf(lab).connect(undefined), 'takes an agent'],
  [() => clientOf(lab, { auditor: 'me' }).discover('cached.test'), 'takes a DID'],
])('a wrong argument is refused: %#', async (call, message) => {
  await expect(async () => call()).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringContaining(message),
  });
});

test('a program loads no native code, no SDK until it connects, and ends without close', async () => {
  const hook = `import { writeSync } from 'node:fs';
    export async function load(url, context, next) { writeSync(1, url + '\\n'); return next(url, context); }`;
  const program = `import { register } from 'node:module';
    import { writeSync } from 'node:fs';
    register('data:text/javascript,' + encodeURIComponent(${JSON.stringify(hook)}));
    const { DuadpClient } = await import('agent-assay/client');
    const client = new DuadpClient(${JSON.stringify(lab.options)});
    await client.discover('cached.test');
    const [agent] = await client.search({ capability: 'code-review' });
    writeSync(1, 'CONNECTING');
    await client.connect(agent).catch(() => {});`;
  const args = ['--no-addons', '--input-type=module', '-e', program];
  const { code, stdout, stderr } = await start(process.execPath, args, { cwd: packagePath('') }).finished;
  expect([code, stderr]).toEqual([0, '']);
  const [before, after] = stdout.split('CONNECTING');
  expect(before).toContain('undici');
  expect(before).not.toMatch(/sqlite|@modelcontextprotocol|@a2a-js|bullmq/);
  expect(after).toContain('@modelcontextprotocol/client');
  expect(after).not.toMatch(/sqlite|@a2a-js/);
});

describe('assay discover', () => {
  const run = (...args) => assay(['discover', ...args, ...lab.flags]);

  test('lists the agents, and filters them', async () => {
    const text = await run('trust-attested.test');
    expect(text).toMatchObject({ code: 0, stdout: expect.stringMatching(/translator.*org-verified.*proofreader/s) });
    const json = await run('trust-attested.test', '--min-tier', 'org-verified', '--mesh', '--format', 'json');
    expect(schemaErrors('discovery', JSON.parse(json.stdout))).toEqual([]);
    expect(JSON.parse(json.stdout)).toMatchObject({ kind: 'discovery', agents: [{ name: 'translator' }], missed: [] });
  });

  test.each([
    [['trust-attested.test', '--protocol', 'grpc'], 4, 'no agent was found'],
    [['agentroot-dead-server.test'], 3, 'cannot tell what'],
    [['not a domain'], 2, 'neither a domain'],
  ])('%s ends with %i', async (args, code, said) => {
    expect(await run(...args)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(said) });
  });
});
