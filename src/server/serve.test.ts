import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { loadScenarios } from '../lab/lab.js';
import { assay, scratchDirectory, workspace } from '../testing/cli.js';
import { PATIENTLY, publisher, ZONE_PATH } from '../testing/crawls.js';
import { labOf } from '../testing/scenarios.js';
import { startServe } from '../testing/serve.js';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const lab = await labOf([
  ...loadScenarios().filter(({ name }) => ['agentroot-good', 'trust-attested'].includes(name)),
  publisher('leaky', { http: { [ZONE_PATH]: { set: { '/records/0/description': `Plans trips with ${SECRET}` } } } }),
  ...['shy', 'slow', 'guarded', 'popular'].map((name) => publisher(name)),
]);
const requestsTo = (host) => lab.requests.filter((seen) => seen.protocol === 'https' && seen.host === host);
const from = (address) => ({ 'x-forwarded-for': address });

describe('a registry behind a trusted proxy', async () => {
  const optOuts = `${scratchDirectory({ list: '\ufeff*.Shy.test\r\n' })}/list`;
  const served = await startServe(['--exclude', optOuts, '--trust-proxy', '127.0.0.1', ...lab.flags]);
  const { get, post } = served;
  const submit = (domain, headers) =>
    post('/api/submit', { domain, canary: 'https://a.test', allowWrites: true }, headers);
  await Promise.all(['agentroot-good.test', 'trust-attested.test', 'leaky.test'].map((domain) => submit(domain)));

  test('search ranks by the proven tier, filters, and pages by cursor', async () => {
    const { agents, next } = (await get('/api/v1/search')).json;
    expect([agents[0].provenTier, agents.length, next]).toEqual(['org-verified', 12, null]);
    const first = (await get('/api/v1/search?limit=8')).json;
    const second = (await get(`/api/v1/search?limit=8&cursor=${first.next}`)).json;
    expect([...first.agents, ...second.agents]).toEqual(agents);
    const names = async (query) => (await get(`/api/v1/search?${query}`)).json.agents.map(({ name }) => name);
    expect(await names('q=luggage+good&capability=&protocol=&min_tier=&limit=&cursor=')).toEqual(['lost-property']);
    expect(await names('capability=summarise&protocol=a2a')).toEqual(['proofreader']);
    expect(await names('min_tier=verified')).toEqual(['translator']);
  });

  test("a domain's report replays, compressed or not, and has a permanent address", async () => {
    const standing = (await get('/api/v1/domains/Trust-Attested.test.')).json;
    expect(standing).toMatchObject({ domain: 'trust-attested.test', state: 'verified', entries: 2 });
    const zipped = await get('/api/v1/domains/trust-attested.test/report');
    const plain = await get(`/api/v1/reports/${standing.report}`, { 'accept-encoding': 'gzip;q=0' });
    expect([zipped, plain].map(({ headers }) => headers.get('content-encoding'))).toEqual(['gzip', null]);
    expect(plain.text).toBe(zipped.text);
    const [, command] = /<pre class="copy">assay (verify .*?)</.exec((await get('/domain/trust-attested.test')).text);
    const run = await assay(command.split(' '), { cwd: scratchDirectory({ 'report.json': plain.text }) });
    expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/exactly this report.*\nReplayed: /s) });
  });

  test('a visitor can start nothing but reads', async () => {
    expect((await get('/api/v1/domains/agentroot-good.test/report')).json.run.optIns).toEqual([]);
    expect(new Set(requestsTo('agentroot-good.test').map(({ method }) => method))).toEqual(new Set(['GET']));
  });

  test('a leaked secret is masked, and its evidence withheld', async () => {
    const { report } = (await get('/api/v1/domains/leaky.test')).json;
    const paths = [
      '/api/v1/domains/leaky.test/report',
      `/report/${report}`,
      '/domain/leaky.test',
      '/api/manifests/leaky.test',
    ];
    const answers = await Promise.all(
      [...paths, `/api/v1/domains/${SECRET}%20`, '/api/v1/search?q=trips'].map((path) => get(path)),
    );
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200, 400, 200]);
    expect(answers[0].json).toMatchObject({ containsSecrets: true, evidence: { http: [] } });
    expect(JSON.stringify([answers, served.logs()])).not.toContain(SECRET);
  });

  test('an opt-out holds for a submission, a URL under it, and a badge', async () => {
    const answers = [
      await submit('shy.test'),
      await submit('https://a.shy.test/x.json'),
      await get('/verify?url=https://shy.test/b.json'),
    ];
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403]);
    lab.site('agentroot-good').setRoute('/b.json', { status: 302, headers: { location: 'https://shy.test/b.json' } });
    expect((await get('/verify?url=https://agentroot-good.test/b.json')).text).toMatch(/Undecided.*has opted out/s);
    expect(lab.requests.filter((seen) => JSON.stringify(seen).includes('shy.test'))).toEqual([]);
  });

  test('visitors together can have only so many badges fetched from one site', async () => {
    const verify = (index) => get(`/verify?url=https://popular.test/${index}.json`, from(`192.0.2.${index}`));
    for (let index = 0; index < LIMITS.siteRequests; index++) await verify(index);
    expect((await verify(99)).text).toMatch(/Undecided.*popular.test is at the limit/s);
    expect(requestsTo('popular.test')).toHaveLength(LIMITS.siteRequests);
  });

  test.each([
    ['/api/v1/domains/unknown.test', 404],
    ['/api/v1/domains/unknown.test/report', 404],
    ['/api/v1/reports/none', 404],
    ['/api/v1/domains/no%20name', 400],
    ['/api/v1/search?min_tier=gold', 400],
    ['/api/v1/search?cursor=x', 400],
    ['/api/%E0', 400],
    ['/nowhere', 404],
  ])('%s gets %i, in JSON', async (path, status) => {
    expect(await get(path)).toMatchObject({ status, json: { error: expect.any(String) } });
  });

  test.each(['/api/submit', '/api/duadp/discover', '/mcp', '/a2a', '/check'])(
    'a large body to %s gets 413',
    async (path) => {
      const { status, json } = await post(path, { domain: 'a'.repeat(70_000) });
      expect([status, json.error]).toEqual([413, expect.stringContaining('65,536 bytes')]);
    },
  );

  test('a domain that was just audited is not audited again, whoever asks', async () => {
    const before = requestsTo('agentroot-good.test').length;
    const { status, headers } = await submit('agentroot-good.test', from('192.0.2.9'));
    expect([status, Number(headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect(requestsTo('agentroot-good.test')).toHaveLength(before);
  });

  test("each visitor has a limit of its own, which spans routes and an IPv6 network's addresses", async () => {
    for (let count = 1; count <= 60; count++)
      expect((await submit('shy.test', from(`2001:db8::${count}`))).status).toBe(403);
    const refused = await post('/check', { domain: 'shy.test' }, from('192.0.2.1, 2001:db8::ffff'));
    expect([refused.status, Number(refused.headers.get('retry-after')) > 3000]).toEqual([429, true]);
    expect((await submit('shy.test', from('2001:db8:1::1'))).status).toBe(403);
    expect((await get('/api/health', from('2001:db8::1'))).status).toBe(200);
  });

  test('requests, checks and the index are counted, and checks logged', async () => {
    const { text } = await get('/metrics');
    expect(text).toContain('assay_request_seconds_count{route="/api/submit",status="200"} 3');
    expect(text).toContain('assay_check_seconds_count{verdict="pass"} 3');
    expect(text).toContain('assay_domains{state="verified"} 3');
    expect(served.logs()).toContainEqual(
      expect.objectContaining({ msg: 'checked', target: 'leaky.test', verdict: 'pass' }),
    );
  });
});

test('by default the address guard is on, and X-Forwarded-For is not believed', async () => {
  const { get, post } = await startServe(lab.flags.filter((flag) => flag !== '--allow-private'));
  expect((await post('/api/submit', { domain: 'guarded.test' })).json.success).toBe(false);
  expect((await get('/verify?url=https://guarded.test/badge.json')).text).toContain('Undecided');
  expect(requestsTo('guarded.test')).toEqual([]);

  const statuses = [];
  for (let wave = 0; wave < 20; wave++) {
    const answers = Array.from({ length: 50 }, (_, at) => get('/api/health', from(`198.51.${wave}.${at}`)));
    statuses.push(...(await Promise.all(answers)).map(({ status }) => status));
  }
  expect(new Set(statuses)).toEqual(new Set([200, 429]));
});

test('SIGTERM ends it once the requests under way are answered, though their connections stay open', async () => {
  const served = await startServe(lab.flags);
  const { port } = new URL(served.address);
  const said = (message) => vi.waitUntil(() => served.logs().some(({ msg }) => msg === message), PATIENTLY);
  lab.site('slow').handle(ZONE_PATH, async () => {
    served.child.kill('SIGTERM');
    await said('draining');
  });
  expect((await served.post('/api/submit', { domain: 'slow.test' })).json.status).toBe('active');
  expect(await served.finished).toMatchObject({ code: 0, stderr: '' });
  await expect(once(connect(port, '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
});

test.each([
  ['--url https://example.test/registry', '--url takes an origin'],
  ['--peer http://example.test', '--peer takes an HTTPS origin'],
  ['--listen a:b', '--listen takes HOST:PORT'],
  ['--tls-cert junk', 'go together'],
  ['--tls-cert junk --tls-key junk', 'not a PEM certificate'],
  ['--trust-proxy nginx', '--trust-proxy takes an address'],
  ['--exempt me', '--exempt takes an IP address'],
])('%s is refused before a database is made', async (flags, message) => {
  const { run, cwd } = workspace({ junk: 'junk' });
  expect(await run(`serve ${flags}`, ...lab.flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(`${cwd}/registry.db`)).toBe(false);
});

test('a port that is taken is named', async () => {
  const run = await assay(['serve', '--listen', `${lab.httpsPort}`, ...lab.flags], { cwd: scratchDirectory() });
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(`127.0.0.1:${lab.httpsPort}: something else`) });
});
