import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer, request } from 'node:https';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { describe, expect, test } from 'vitest';
import { issueBadges, signReport, verify } from '../../badges/index.js';
import { FORMATS } from '../../render/formats.js';
import { gate } from '../../render/gate/gate.js';
import { filesOf, writeFolder, zoneOf } from '../../testing/as-folder.js';
import { auditor, PLACES, silentResolver } from '../../testing/badges.js';
import { scratchDirectory, workspace } from '../../testing/cli.js';
import { stoppedAfterUse } from '../../testing/lifetime.js';
import { schemaErrors } from '../../testing/sample-reports.js';
import { auditScenario, expectReplays, labWith, reasonsByCheck, rowOf, stored } from '../../testing/scenarios.js';
import { listen } from '../../testing/servers/scripted.js';
import { audit } from '../auditor.js';
import { folderSource } from './folder.js';

const DOMAIN = 'example.test';
const ZONE_FILE = '/.well-known/agentroot.json';
const record = {
  type: 'mcp',
  id: 'translator',
  name: 'Translator',
  description: 'Translates.',
  endpoint: `https://${DOMAIN}/mcp`,
  transport: 'streamable-http',
  auth: 'none',
  tools: [{ name: 'translate', description: 'Translates one text.' }],
};
const agent = {
  name: 'translator',
  did: `did:web:${DOMAIN}:translator`,
  version: '1.0.0',
  capabilities: ['translate'],
  protocols: ['mcp'],
  endpoint: record.endpoint,
  status: 'active',
};
const FILES = {
  [ZONE_FILE]: { domain: DOMAIN, records: [record] },
  '/.well-known/ossa-agents.json': { uadp_version: '1.0', organization: 'Example', agents: [agent] },
};
const RECORDS = [
  '_ossa-agent._tcp.example.test. 3600 IN SRV 10 1 443 example.test.',
  '_ossa-agent._tcp.example.test. 3600 IN TXT "v=ossa1" "cap=translate"',
  '_agentroot.example.test.       3600 IN TXT "v=ar1 manifest=https://example.test/.well-known/agentroot.json"',
];

const DYNAMIC = ['agentroot-live', 'duadp-live', 'mcp-legacy', 'node-good', 'mesh-good'];
const lab = await labWith(...DYNAMIC, 'trust-badged', 'duadp-good');
const resolver = await silentResolver();
const folder = scratchDirectory(FILES);

const preview = (from, more = {}) => audit(DOMAIN, { from, resolver: [resolver.address], rate: 0, ipRate: 0, ...more });
const withZone = (text) => preview(folder, { zone: { file: 'example.zone', text } });
const outcomes = (report, ...ids) => ids.map((id) => rowOf(report, id)?.outcome);
const serve = async (server) => `127.0.0.1:${stoppedAfterUse(await listen(server)).port}`;
const devServer = async (handler) => `http://${await serve(createServer(handler))}`;
const json = (response, value) => response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
const site = ({ url }, response) => (FILES[url] ? json(response, FILES[url]) : response.writeHead(404).end());

describe('from a folder', () => {
  test('it passes with no network, skips what it cannot show, and replays', async () => {
    const report = await preview(folder);
    expect([report.verdict, reasonsByCheck(report, 'fail'), reasonsByCheck(report, 'inconclusive')]).toEqual([
      'pass',
      {},
      {},
    ]);
    expect(report.run.preview).toEqual({ source: 'folder', from: folder, dns: 'assumed', records: RECORDS });
    const unshown = report.results.filter(({ check }) =>
      /dnssec|\.(?:srv|txt)\.(?!backs)|reachable|\.https|certificate|media-type|same-every|mesh\./.test(check),
    );
    expect(unshown.length).toBeGreaterThan(30);
    expect(unshown.filter(({ outcome }) => outcome === 'pass')).toEqual([]);
    expect(outcomes(report, 'agentroot.txt.present', 'duadp.dnssec.not-denied', 'endpoints.mcp.tool-fields')).toEqual(
      Array(3).fill('skipped'),
    );
    expect(resolver.questions).toBe(0);
    expect(schemaErrors('report', stored(report))).toEqual([]);
    await expectReplays(report);
  });

  test('a file that is not JSON fails, and an empty folder is absent', async () => {
    const broken = await preview(scratchDirectory({ [ZONE_FILE]: '{ "domain": ' }));
    expect([broken.verdict, Object.keys(reasonsByCheck(broken, 'fail'))]).toEqual(['fail', ['agentroot.zone.parses']]);
    expect((await preview(scratchDirectory())).verdict).toBe('absent');
    expect(resolver.questions).toBe(0);
  });

  test('an embedded badge is followed to its auditor, and a preview alone is no staging run', async () => {
    const from = scratchDirectory();
    writeFolder(from, filesOf(lab.site('trust-badged')));
    const report = await auditScenario(lab, 'trust-badged', { from });
    expect(report.agents.map(({ provenTier }) => provenTier)).toContain('audited');
    expect(report.run.staging).not.toContain('--from');
  });

  test('every format says that it is a preview, and those for people give the records', async () => {
    const runs = [gate(await preview(folder), 'must', [])];
    for (const [name, { load }] of Object.entries(FORMATS)) {
      const output = (await load())(runs, {});
      expect(output, name).toContain(name === 'json' ? '"preview": {' : 'Preview of the folder');
      if (!['junit', 'sarif'].includes(name)) expect(output, name).toContain(RECORDS[0]);
    }
  });

  test('signed, it verifies as a preview and earns no badge, nor does it with the mark taken off', async () => {
    const report = stored(await preview(folder));
    const issue = (one) => issueBadges(signReport(one, auditor), { signer: auditor, ...PLACES, staging: true });
    const refusals = expect.arrayContaining([expect.stringContaining('is a preview')]);
    expect(await issue(report)).toMatchObject({ badges: [], refusals });
    const options = { auditor: [auditor.did], resolver: [resolver.address] };
    const verification = await verify(JSON.stringify(signReport(report, auditor)), options);
    expect(verification).toMatchObject({ verdict: 'pass', subject: { caveats: [expect.stringContaining('preview')] } });
    const unmarked = await issue({ ...report, run: { ...report.run, preview: undefined } });
    expect(unmarked).toMatchObject({ badges: [], refusals: [expect.stringContaining('not marked as a preview')] });
  });
});

describe('no request leaves the folder', () => {
  const outer = scratchDirectory({
    'secret.json': '"secret"',
    'public-2/a': '"secret"',
    'public/a b.json': '"inside"',
  });
  const root = join(outer, 'public');
  symlinkSync(join(outer, 'secret.json'), join(root, 'link.json'));
  symlinkSync(outer, join(root, 'up'));
  symlinkSync(join(outer, 'public-2'), join(root, 'twin'));
  symlinkSync('a b.json', join(root, 'alias.json'));
  symlinkSync(root, join(outer, 'current'));
  const get = (path, from = root) =>
    folderSource(from)(undefined, undefined, () => {}).send({
      request: { method: 'GET', url: `https://${DOMAIN}${path}` },
    });

  test.each([
    '/../secret.json',
    '/%2e%2e/secret.json',
    '/..%2fsecret.json',
    '/%2e%2e%2Fsecret.json',
    '/..%5csecret.json',
    '/%252e%252e/secret.json',
    `/${join(outer, 'secret.json')}`,
    '/a%20b.json%00',
    '/a%20b.json/',
    '/%ff',
    '/',
  ])('%s is not found', async (path) => {
    expect((await get(path)).response.status).toBe(404);
  });

  test.each(['/link.json', '/up/secret.json', '/twin/a'])('the link %s is not followed', async (path) => {
    const message = expect.stringContaining('leads out of the folder');
    expect(await get(path)).toEqual({ failure: { code: 'source-unreadable', message } });
  });

  test('links that stay inside are followed, as is one to the folder itself', async () => {
    const replies = [await get('/alias.json?page=2'), await get('/a%20b.json', join(outer, 'current'))];
    expect(replies.map(({ response }) => String(response.body))).toEqual(['"inside"', '"inside"']);
  });
});

describe('with a zone file', () => {
  const zone = RECORDS.join('\n');

  test('the records that were printed are checked, and pass', async () => {
    const report = await withZone(zone);
    expect([report.verdict, report.run.preview.records, resolver.questions]).toEqual(['pass', undefined, 0]);
    const ids = ['agentroot.txt.present', 'duadp.srv.present', 'duadp.srv.target-address', 'duadp.dnssec.not-bogus'];
    expect(outcomes(report, ...ids)).toEqual(['pass', 'pass', 'skipped', 'skipped']);
    await expectReplays(report);
  });

  test.each([
    ['a misspelt name', zone.replace('_agentroot.', '_agentroots.'), 'agentroot.txt.present', 'has no record'],
    ['an owner with no dot', zone.replace('.test.   ', '.test    '), 'agentroot.txt.present', 'added the domain again'],
    [
      'a target with no dot',
      zone.replace('443 example.test.', '443 example.test'),
      'duadp.srv.target-address',
      'final dot',
    ],
    ['a misspelt host', zone.replace('https://', 'https://ww.'), 'agentroot.zone.reachable', 'NXDOMAIN'],
    ['a whole zone with no address', `@ 60 SOA ns me 1 1 1 1 1\n${zone}`, 'duadp.srv.target-address', 'no A or AAAA'],
  ])('%s fails', async (_, text, check, words) => {
    const row = rowOf(await withZone(text), check);
    expect([row.outcome, row.findings[0].message]).toEqual(['fail', expect.stringContaining(words)]);
  });

  test.each(['ALIAS', 'CNAME'])('an apex that a DNS host flattens from its %s does not fail', async (type) => {
    const text = `@ 60 SOA ns me 1 1 1 1 1\n@ 60 ${type} duadp-good.test.\n${zone}`;
    const report = await preview(folder, { zone: { file: 'zone', text }, resolver: lab.options.resolver });
    expect([report.verdict, ...outcomes(report, 'duadp.srv.target-address')]).toEqual(['pass', 'skipped']);
  });

  test('a line that cannot be read is named', async () => {
    await expect(withZone(`${zone}\nwww A nonsense`)).rejects.toThrow(/^example\.zone:4: /);
  });
});

describe('from a dev server', () => {
  test.each(DYNAMIC)('%s gives the rows that it gives live, but for those skipped', async (name) => {
    const from = await devServer((incoming, response) => {
      const { method, url: path, headers } = incoming;
      const host = headers['x-forwarded-host'];
      const to = { host: '127.0.0.1', port: lab.httpsPort, servername: host.split(':')[0], ca: lab.options.ca };
      const passed = request({ ...to, method, path, headers: { ...headers, host } }, (reply) => {
        reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      });
      incoming.pipe(passed.on('error', () => response.destroy()));
    });
    const probes = { endpoints: true, queries: true };
    const live = await auditScenario(lab, name, probes);
    const report = await auditScenario(lab, name, { ...probes, from, zone: { file: name, text: zoneOf(live) } });
    const judged = report.results.filter(({ findings }) => findings[0]?.reason !== 'preview');
    const rows = (results) => results.map(({ check, outcome }) => `${check} ${outcome}`);
    expect(rows(judged)).toEqual(rows(judged.map(({ check }) => rowOf(live, check))));
    expect(judged.some(({ check, outcome }) => outcome === 'pass' && /^endpoints|mesh|paging/.test(check))).toBe(true);
    expect(judged.filter(({ title, outcome }) => outcome === 'pass' && /certificate|over HTTPS/.test(title))).toEqual(
      [],
    );
    await expectReplays(report);
  });

  test('a server on the official MCP SDK that takes only its own host name is reached, until --header names another', async () => {
    const from = await devServer(async (incoming, response) => {
      if (incoming.url !== '/mcp') return site(incoming, response);
      const server = new McpServer({ name: 'translator', version: '1.0.0' });
      server.registerTool('translate', { description: 'Translates one text.' }, () => ({ content: [] }));
      const guard = { enableDnsRebindingProtection: true, allowedHosts: [new URL(from).host] };
      const transport = new StreamableHTTPServerTransport(guard);
      await server.connect(transport);
      await transport.handleRequest(incoming, response);
    });
    const ids = ['endpoints.mcp.reachable', 'endpoints.mcp.protocol', 'endpoints.mcp.declared-tools'];
    expect(outcomes(await preview(from), ...ids)).toEqual(['skipped', 'pass', 'pass']);
    const refused = await preview(from, { header: [`Host: ${DOMAIN}`] });
    expect(reasonsByCheck(refused, 'fail')).toEqual({ 'endpoints.mcp.reachable': ['host-refused'] });
  });

  test('its media types are judged, its redirects followed, and --header reaches it', async () => {
    const seen = [];
    const from = await devServer(({ url, headers }, response) => {
      seen.push([headers.host, headers['x-forwarded-proto'], headers['x-token']]);
      if (url === `/base${ZONE_FILE}`) response.writeHead(302, { location: `${from}/base/moved` }).end();
      else if (url === '/base/moved') response.end(JSON.stringify(FILES[ZONE_FILE]));
      else response.writeHead(404).end();
    });
    const report = await preview(`${from}/base/`, { header: ['X-Token: let-me-in'], endpoints: false });
    expect(Object.keys(reasonsByCheck(report, 'fail'))).toContain('agentroot.zone.media-type');
    expect(report.profiles.flatMap(({ notes }) => notes).join()).toContain(`(302) to https://${DOMAIN}/moved`);
    expect(new Set(seen.map(String))).toEqual(new Set([`${new URL(from).host},https,let-me-in`]));
  });

  test.each([
    ['a page', (_, response) => response.setHeader('content-type', 'text/html').end('<!doctype html><p>App')],
    ['JSON', ({ url }, response) => json(response, { route: url })],
  ])('one that answers every path with %s publishes nothing', async (_, handler) => {
    const report = await preview(await devServer(handler));
    expect([report.verdict, report.run.preview.records]).toEqual(['absent', []]);
  });

  test('on this machine, its certificate may be of its own making', async () => {
    const from = `https://${await serve(createTlsServer(await lab.certificateFor('other.test'), site))}`;
    const report = await preview(from.replace('127.0.0.1', 'localhost'), { endpoints: false });
    expect([report.verdict, report.evidence.certificates]).toEqual(['pass', {}]);
  });

  test('the address guard stays on for other domains, and for the server under its own name', async () => {
    const from = await devServer((incoming, response) => {
      const peers = [
        'https://agents.duadp-good.test/.well-known/ossa-agents.json',
        `https://${new URL(from).host}/peer.json`,
      ];
      const document = FILES['/.well-known/ossa-agents.json'];
      if (incoming.url.endsWith('ossa-agents.json')) json(response, { ...document, federation: { peers } });
      else response.writeHead(404).end();
    });
    const { evidence } = await preview(from, { ...lab.options, allowPrivate: false, connectTo: [], endpoints: false });
    const others = evidence.http.filter(({ source }) => !source);
    expect(others.map(({ failure }) => failure?.code)).toEqual(['private-address', 'private-address']);
  });

  test('one that is down is our trouble, and no failure', async () => {
    const closed = await listen(createServer());
    await closed.stop();
    const from = `http://127.0.0.1:${closed.port}`;
    for (const zone of [undefined, { file: 'zone', text: RECORDS.join('\n') }]) {
      const report = await preview(from, { zone });
      expect([report.verdict, reasonsByCheck(report, 'fail')]).toEqual(['inconclusive', {}]);
      expect(rowOf(report, 'agentroot.zone.reachable').findings).toMatchObject([
        { reason: 'source-unreadable', trouble: 'ours', message: expect.stringContaining(from) },
      ]);
      expect(report.run.preview.records ?? []).toEqual([]);
    }
  });
});

describe('the command', () => {
  const files = Object.fromEntries(Object.entries(FILES).map(([path, value]) => [`site/public${path}`, value]));
  const { run } = workspace({
    ...files,
    'site/dns.zone': `\uFEFF${RECORDS.join(' \r\n')}`,
    'site/assay.yaml': `targets: [${DOMAIN}]\nfrom: public\nzone: dns.zone\nresolver: ${resolver.address}`,
  });

  test('a config file names the folder and the zone, beside itself', async () => {
    const { code, stdout } = await run('check --config site/assay.yaml');
    expect([code, stdout]).toEqual([0, expect.stringContaining('with DNS from a zone file')]);
  });

  test('a URL on this machine as the target points to --from', async () => {
    const { stdout } = await run(`check http://localhost:3000 --resolver ${lab.options.resolver}`);
    expect(stdout).toContain('assay check DOMAIN --from http://localhost:3000');
  });

  test.each([
    [{ from: join(folder, 'missing') }, 'there is no folder'],
    [{ from: 'localhost:3000' }, 'write http://localhost:3000'],
    [{ from: join(folder, ZONE_FILE) }, 'assay lint'],
    [{ from: join(folder, '.well-known') }, 'the folder that holds .well-known'],
    [{ from: 'ftp://localhost' }, 'http:// or https://'],
    [{ from: `http://localhost:3000${ZONE_FILE}` }, 'the root of the site'],
    [{ zone: { file: 'zone', text: '' } }, '--zone goes with --from'],
  ])('%j is refused', async (options, words) => {
    await expect(preview(undefined, options)).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining(words),
    });
  });
});
