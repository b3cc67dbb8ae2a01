import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { afterEach, expect, it, vi } from 'vitest';
import { holdClosedPort } from '../lab/listener.js';
import { closedAfterUse, stoppedAfterUse } from '../testing/lifetime.js';
import { auditSite, ok, openAudit, replayOf, siteCertificate } from '../testing/loopback-audit.js';
import { issueCertificate } from '../testing/servers/certificates.js';
import { listen } from '../testing/servers/scripted.js';
import { parseProxy } from './proxy.js';

afterEach(() => vi.unstubAllEnvs());

function tunnel({ url }, client) {
  const server = connect(Number(url.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
  server.on('error', () => client.destroy());
  client.on('error', () => {}).on('close', () => server.destroy());
  client.pipe(server).pipe(client);
}

async function through({ onConnect = tunnel, server = createServer(), prefix = 'http://', ...options } = {}) {
  const asked = [];
  server.on('connect', (request, client) => asked.push(request) && onConnect(request, client));
  const { port } = stoppedAfterUse(await listen(server));
  const { site, observer, recorder } = await auditSite(ok, { proxy: `${prefix}127.0.0.1:${port}`, ...options });
  return { ...(await observer.fetchJson(site.url())), asked, site, recorder };
}

const closedPort = async () => closedAfterUse(await holdClosedPort()).port;

it('asks for the vetted address, and shows its credentials to the proxy alone', async () => {
  const { document, asked, site, recorder } = await through({ prefix: 'http://ann:p%40ss@' });
  expect(document.value).toEqual({});
  expect(asked.map(({ url }) => url)).toEqual([`127.0.0.1:${site.port}`]);
  expect(asked[0].headers['proxy-authorization']).toBe(`Basic ${btoa('ann:p@ss')}`);
  expect(site.requests[0].headers).not.toHaveProperty('proxy-authorization');
  expect(recorder.evidence().http[0].peer).toBe(`127.0.0.1:${site.port}`);
});

it('asks for no address that the guard refuses', async () => {
  const { problem, asked } = await through({ allowPrivate: false });
  expect([problem.reason, asked]).toEqual(['private-address', []]);
});

it('speaks TLS to an https proxy, and tells nothing to one that it does not trust', async () => {
  const prefix = 'https://ann:secret@';
  expect((await through({ server: createSecureServer(siteCertificate), prefix })).document.value).toEqual({});
  const server = createSecureServer(await issueCertificate({ names: ['127.0.0.1'] }));
  const { problem, asked } = await through({ server, prefix });
  expect([problem.outcome, problem.reason, asked]).toEqual(['inconclusive', 'proxy-failed', []]);
});

it.each([
  ['wants credentials', 'HTTP/1.1 407 ann:secret is wrong\r\n\r\n', '407'],
  ['forbids it', 'HTTP/1.1 403 Forbidden\r\n\r\n', '403'],
  ['cannot connect', 'HTTP/1.1 502 Bad Gateway\r\n\r\n', '502'],
  ['is no proxy', 'SSH-2.0-server\r\n', 'opened no tunnel'],
  ['hangs up', '', 'opened no tunnel'],
  ['puts a page in the tunnel', 'HTTP/1.1 200 OK\r\n\r\n<html>Blocked by policy</html>', 'other than TLS'],
])('is inconclusive when the proxy %s', async (_, reply, says) => {
  const onConnect = (_, client) => client.end(reply);
  const { problem, recorder } = await through({ onConnect, prefix: 'http://ann:secret@' });
  expect(problem).toMatchObject({ outcome: 'inconclusive', reason: 'proxy-failed' });
  expect(problem.message).toContain(says);
  expect(JSON.stringify(recorder.evidence())).not.toMatch(/secret|YW5u/);
});

it('blames the proxy when it is silent, or not there', async () => {
  expect((await through({ onConnect() {}, timeout: 0.5 })).problem.reason).toBe('proxy-failed');
  expect((await through({ proxy: `127.0.0.1:${await closedPort()}` })).problem.reason).toBe('proxy-failed');
});

it('names --proxy when a connection fails and HTTPS_PROXY is set, and a replay says the same', async () => {
  const url = `https://example.test:${await closedPort()}/`;
  vi.stubEnv('HTTPS_PROXY', 'http://ann:secret@proxy.test:3128');
  const { observer, recorder } = await openAudit();
  const { problem } = await observer.fetchJson(url);
  expect(problem.message).toMatch(/refused the connection; HTTPS_PROXY is set, but only --proxy/);
  expect(problem.message).not.toContain('secret');
  vi.stubEnv('HTTPS_PROXY', '').stubEnv('https_proxy', '');
  expect((await replayOf(recorder).fetchJson(url)).problem).toEqual(problem);
  expect((await (await openAudit()).observer.fetchJson(url)).problem.message).not.toContain('--proxy');
});

it.each(['socks5://ann:secret@proxy.test', 'http://ann:secret@', 'http://ann:1/secret@proxy.test', ''])(
  'refuses %j without repeating it',
  (text) => expect(() => parseProxy(text)).toThrow(/^--proxy takes (?!.*secret)/),
);
