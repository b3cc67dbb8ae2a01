import { createHash, X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DAY } from '../base/time.js';
import { stringsOf } from '../net/dns-wire.js';
import { isNxdomain } from '../net/lookup.js';
import { Network } from '../net/network.js';
import { applyConnectRules, parseConnectRule } from '../net/options.js';
import { Recorder } from '../observe/evidence/recorder.js';
import { Observer } from '../observe/observer.js';
import { closedAfterUse } from '../testing/lifetime.js';
import { startLab } from './lab.js';

const DNSSEC = {
  unsigned: ['insecure', 'unsigned'],
  expired: ['bogus', 'signature-expired'],
  altered: ['bogus', 'signature-invalid'],
  stripped: ['bogus', 'signature-missing'],
  'wrong-ds': ['bogus', 'ds-mismatch'],
};
const DNS_FAULTS = {
  servfail: /SERVFAIL/,
  refused: /REFUSED/,
  formerr: /FORMERR/,
  malformed: /malformed reply/,
  truncated: /truncated over TCP/,
  silent: /no reply in time/,
  mismatched: /no reply in time/,
};
const HTTP_FAULTS = {
  hang: 'timeout',
  drip: 'timeout',
  'drip-headers': 'timeout',
  endless: 'oversized',
  'gzip-bomb': 'oversized',
  'cut-off': 'connection-lost',
  reset: 'connection-lost',
  'bad-gzip': 'bad-compression',
  'not-http': 'bad-http',
};
const TLS_FAULTS = {
  expired: 'certificate-expired',
  'not-yet-valid': 'certificate-untrusted',
  'self-signed': 'certificate-untrusted',
  'wrong-name': 'certificate-name-mismatch',
  'incomplete-chain': 'certificate-chain-incomplete',
  'old-tls': 'tls-handshake',
  'plain-http': 'tls-handshake',
  stall: 'timeout',
  reset: 'connection-lost',
  refused: 'connection-refused',
};
const fromKeys = (table, entry) => Object.fromEntries(Object.keys(table).map(entry));

const good = {
  name: 'good',
  target: 'https://{domain}/doc.json',
  options: { at: '{now+400d}', auditor: 'a' },
  dns: {
    '_a TXT': String.raw`"v=1 {domain}" "caf\195\169 \"q\""`,
    '_s._tcp SRV': '10 1 8443 agents.{domain}.',
    '*.wild TXT': '"any"',
    'own.wild A': '127.0.0.1',
    'alias CNAME': 'x.wild',
    'away CNAME': '_a.example.com.',
    'dangling CNAME': 'nothing',
    'big TXT': [`"${'a'.repeat(900)}"`, `"${'b'.repeat(900)}"`],
    'moving A': { turns: ['127.0.0.1', '127.0.0.2'] },
    'hidden A': null,
  },
  http: {
    '/doc.json': { json: { domain: '{domain}', list: [{ id: 1 }] }, headers: { 'X-One': '1' } },
    'agents/p': { body: '443' },
    'agents:8443/p': { body: '8443' },
    'POST agents/p': { body: 'posted' },
    'agents/p?page=2': { body: 'second' },
    'agents/p*': { body: 'prefix' },
    'hidden/p': { body: 'hidden' },
    '/moved': { redirect: 'https://agents.{domain}/p' },
    '/dressed': { base64: 'e30=', bom: true, padTo: 8, gzip: true },
  },
  with: { 'pin-certificate': { host: 'agents' } },
  expect: { verdict: 'pass', says: '{name}' },
};

const scenarios = [
  good,
  { name: 'example', base: 'good', domain: 'example.com' },
  { name: 'nested', base: 'good', domain: 'in.side.good.test' },
  {
    name: 'heir',
    base: 'good',
    options: { auditor: null },
    dns: { '_a TXT': null },
    http: {
      'GET /doc.json': { set: { '/list/-': '{name}' }, remove: ['/list/0/id'], headers: { 'content-type': 'a/b' } },
      '/moved': null,
    },
    with: { 'pin-certificate': { port: 8443 } },
  },
  ...Object.keys(DNSSEC).map((dnssec) => ({ name: dnssec, base: 'good', dnssec })),
  {
    name: 'faults',
    dns: fromKeys(DNS_FAULTS, (fault) => [`${fault} TXT`, { fault }]),
    http: fromKeys(HTTP_FAULTS, (fault) => [`/${fault}`, { json: { a: 1 }, fault }]),
    tls: { ...fromKeys(TLS_FAULTS, (fault) => [fault, fault]), soon: 'expiring', '@:8443': 'refused' },
  },
];

const lab = closedAfterUse(await startLab({ scenarios }));

async function observe(look, { timeout = 30, at = lab } = {}) {
  const network = new Network({ ...at.options, timeout });
  const transport = network.open();
  try {
    return await look(new Observer(new Recorder(transport), [at.options.trustAnchor]));
  } finally {
    await transport.close();
    network.close();
  }
}

const ask = (name, type, settings?) =>
  observe(async (observer) => {
    const lookup = await observer.lookUp(name, type);
    return { ...lookup, dnssec: await observer.dnssec(lookup) };
  }, settings);
const send = (url, request = {}, settings?) =>
  observe((observer) => observer.io.http({ method: 'GET', url, ...request }), settings);
const textAt = async (url, request?) => (await send(url, request)).response.body.toString();

describe('DNS', () => {
  it.each([
    ['_a.good.test', 'TXT', 1],
    ['_s._tcp.good.test', 'SRV', 1],
    ['_a.example.com', 'TXT', 1],
    ['_a.in.side.good.test', 'TXT', 1],
    ['a.b.wild.good.test', 'TXT', 1],
    ['alias.good.test', 'TXT', 1],
    ['away.good.test', 'TXT', 1],
    ['good.test', 'DNSKEY', 1],
    ['agents.good.test', 'A', 1],
    ['agents.good.test', 'AAAA', 0],
    ['_tcp.good.test', 'TXT', 0],
    ['side.good.test', 'TXT', 0],
    ['x.wild.good.test', 'A', 0],
    ['own.wild.good.test', 'TXT', 0],
    ['x.own.wild.good.test', 'TXT', 'NXDOMAIN'],
    ['dangling.good.test', 'A', 'NXDOMAIN'],
    ['hidden.good.test', 'A', 'NXDOMAIN'],
    ['_a.heir.test', 'TXT', 'NXDOMAIN'],
    ['zzz.test', 'A', 'NXDOMAIN'],
    ['example.org', 'A', 'NXDOMAIN'],
  ])('proves %s %s: %s', async (name, type, expected) => {
    const lookup = await ask(name, type);
    expect(isNxdomain(lookup) ? 'NXDOMAIN' : lookup.records.length).toBe(expected);
    expect(lookup.dnssec).toEqual({ status: 'secure' });
  });

  it('reads escapes and fills in the domain of the heir', async () => {
    const { records } = await ask('_a.example.com', 'TXT');
    expect(stringsOf(records[0]).map(String)).toEqual(['v=1 example.com', 'café "q"']);
  });

  it('truncates a large answer, and gives it over TCP', async () => {
    const { records, dnssec } = await ask('big.good.test', 'TXT');
    expect(records.map((record) => Buffer.concat(stringsOf(record)).length)).toEqual([900, 900]);
    expect(dnssec.status).toBe('secure');
    const asked = lab.requests.filter(({ name }) => name === 'big.good.test');
    expect(asked.map(({ transport }) => transport)).toEqual(['udp', 'tcp']);
  });

  it('changes an answer by turns', async () => {
    const next = async () => (await ask('moving.good.test', 'A')).records[0].rdata[3];
    expect([await next(), await next(), await next()]).toEqual([1, 2, 2]);
  });

  it.each(Object.entries(DNSSEC))('serves a zone that is %s', async (mode, [status, reason]) => {
    for (const owner of ['_a', 'nothing']) {
      expect((await ask(`${owner}.${mode}.test`, 'TXT')).dnssec).toMatchObject({ status, reason });
    }
  });

  it.concurrent.each(Object.entries(DNS_FAULTS))('has the fault %s', async (fault, message) => {
    const { failure } = await ask(`${fault}.faults.test`, 'TXT', { timeout: 3 });
    expect(failure.message).toMatch(message);
  });
});

describe('HTTPS', () => {
  it('picks a route by method, host, port, path and query', async () => {
    expect(await textAt('https://agents.good.test/p?other=1')).toBe('443');
    expect(await textAt('https://agents.good.test:8443/p')).toBe('8443');
    expect(await textAt('https://agents.good.test/p', { method: 'POST', body: 'x' })).toBe('posted');
    expect(await textAt('https://agents.good.test/p?size=5&page=2')).toBe('second');
    expect(await textAt('https://agents.good.test/p/q')).toBe('prefix');
    expect((await send('https://good.test/p')).response.status).toBe(404);
    expect((await send('https://hidden.good.test/p')).failure.code).toBe('no-address');
  });

  it('edits an inherited route and leaves the base alone', async () => {
    const { response } = await send('https://heir.test/doc.json');
    expect(JSON.parse(response.body)).toEqual({ domain: 'heir.test', list: [{}, 'heir'] });
    expect(response.headers).toMatchObject({ 'x-one': '1', 'content-type': 'a/b' });
    expect((await send('https://heir.test/moved')).response.status).toBe(404);
    expect(JSON.parse(await textAt('https://good.test/doc.json')).list).toEqual([{ id: 1 }]);
  });

  it('redirects, pads and compresses', async () => {
    const { redirects } = await observe((observer) => observer.fetch('https://good.test/moved'));
    expect(redirects).toMatchObject([{ status: 302, to: 'https://agents.good.test/p' }]);
    const { response } = await send('https://good.test/dressed');
    expect(response.body.toString()).toBe('\uFEFF{}   ');
    expect(response.headers).toMatchObject({ 'content-encoding': 'gzip', 'content-type': 'application/json' });
  });

  const outcomeOf = async (url, expected) => {
    const { failure, response } = await send(url, {}, { timeout: expected === 'timeout' ? 2 : 30 });
    return response?.oversized ? 'oversized' : failure?.code;
  };

  it.concurrent.each(Object.entries(HTTP_FAULTS))('has the fault %s', async (fault, expected) => {
    expect(await outcomeOf(`https://faults.test/${fault}`, expected)).toBe(expected);
  });

  it.concurrent.each(Object.entries(TLS_FAULTS))('has the TLS fault %s', async (fault, expected) => {
    expect(await outcomeOf(`https://${fault}.faults.test/`, expected)).toBe(expected);
  });

  it('refuses one port of a host', async () => {
    expect((await send('https://faults.test:8443/')).failure.code).toBe('connection-refused');
  });

  it('serves a certificate that is about to expire', async () => {
    const { certificates, response } = await send('https://soon.faults.test/');
    expect(response.status).toBe(404);
    expect((Date.parse(new X509Certificate(certificates[0]).validTo) - Date.now()) / DAY).toBeCloseTo(10, 1);
  });
});

describe('sites', () => {
  it('inherits the target and options, and not what is expected', () => {
    const heir = lab.site('heir');
    expect([heir.target, heir.expect]).toEqual(['https://heir.test/doc.json', {}]);
    expect(Object.keys(heir.options)).toEqual(['at']);
    expect((Date.parse(heir.options.at) - Date.now()) / DAY).toBeCloseTo(400, 1);
    expect(lab.site('good').expect).toEqual({ verdict: 'pass', says: 'good' });
  });

  it("runs an extra with its options merged over the base's", async () => {
    const { records } = await ask('_8443._tcp.agents.heir.test', 'TLSA');
    const { certificates } = await send('https://agents.heir.test:8443/p');
    const key = new X509Certificate(certificates[0]).publicKey.export({ format: 'der', type: 'spki' });
    expect(records[0].rdata.subarray(3)).toEqual(createHash('sha256').update(key).digest());
  });

  it('changes while it is served', async () => {
    const site = lab.site('nested');
    expect(isNxdomain(await ask(`new.${site.domain}`, 'TXT'))).toBe(true);
    site.setRecords('new TXT', '"here"');
    expect(await ask(`new.${site.domain}`, 'TXT')).toMatchObject({ records: [{}], dnssec: { status: 'secure' } });
    site.json(site.target).domain = 'changed';
    expect(JSON.parse(await textAt(site.target)).domain).toBe('changed');
  });

  it('passes requests to handlers, which reply, stream, pass on or fail', async () => {
    const site = lab.site('example');
    site.handle('api/*', ({ method, url, body }) => ({ body: `${method} ${url.href} ${body}` }));
    site.handle('api/stream', ({ res }) => {
      res.write('one ');
      setImmediate(() => res.end('two'));
    });
    site.handle('api/pass', () => undefined);
    site.handle('api/throw', () => Promise.reject(new Error('broken')));
    const put = { method: 'PUT', body: 'hello' };
    expect(await textAt('https://api.example.com/pass', put)).toBe('PUT https://api.example.com/pass hello');
    expect(lab.requests.at(-1)).toMatchObject({ protocol: 'https', ...put, at: expect.any(Number) });
    expect(await textAt('https://api.example.com/stream')).toBe('one two');
    expect(await textAt('https://api.example.com/throw')).toContain('broken');
  });
});

describe('the lab', () => {
  it('serves thousands of domains, bounds its log and cleans up', async () => {
    const many = Array.from({ length: 3000 }, (_, index) => ({ name: `n${index}`, base: { ...good, with: {} } }));
    const at = await startLab({ scenarios: many, keepRequests: 2 });
    const ca = at.flags[at.flags.indexOf('--ca') + 1];
    const cleaned = [];
    at.site('n0').onClose(() => cleaned.push('n0'));
    try {
      expect((await ask('_a.n2999.test', 'TXT', { at })).dnssec.status).toBe('secure');
      expect((await send('https://n1500.test/doc.json', {}, { at })).response.status).toBe(200);
      expect(at.requests.map(({ protocol }) => protocol)).toEqual(['tls', 'https']);
      expect(readFileSync(ca, 'utf8')).toBe(at.options.ca);
    } finally {
      await at.close();
    }
    expect([existsSync(ca), cleaned]).toEqual([false, ['n0']]);
  });

  it('has a rule that keeps an address in a URL on loopback', async () => {
    const json = ['https://192.0.2.1:8443/x', 'https://[2001:db8::1]/', 'https://127.0.0.1/', 'https://a.test/'];
    const at = await startLab({ scenarios: [{ name: 'literals', http: { '/': { json } } }] });
    await at.close();
    const rules = at.options.connectTo.map(parseConnectRule);
    const dialled = (host) => applyConnectRules(rules, { host, port: 8443 }).host;
    expect(['192.0.2.1', '2001:db8::1', 'a.test'].map(dialled)).toEqual(['127.0.0.1', '127.0.0.1', 'a.test']);
    expect(rules).toHaveLength(3);
  });

  it.each(['dnsPort', 'httpsPort'])('names a %s that is in use', async (port) => {
    await expect(startLab({ scenarios: [], [port]: lab[port] })).rejects.toThrow(`port ${lab[port]}: it is in use`);
  });
});
