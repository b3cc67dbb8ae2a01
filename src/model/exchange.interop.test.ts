import { expect, it } from 'vitest';
import { audit } from '../audit/auditor.js';
import { assay } from '../testing/cli.js';
import { stoppedAfterUse } from '../testing/lifetime.js';
import { expectReplays } from '../testing/scenarios.js';
import { startNginx } from '../testing/servers/nginx.js';
import { startNsd, zoneText } from '../testing/servers/nsd.js';
import { startTinyproxy } from '../testing/servers/tinyproxy.js';

const PATH = '/.well-known/agentroot.json';
const ONLY_HTTP2 = (refusal) => ({
  http2: true,
  directives: `if ($server_protocol != "HTTP/2.0") { return ${refusal}; }`,
});

async function publish(settings = {}) {
  const files = { [`example.test${PATH}`]: JSON.stringify({ domain: 'example.test', records: [] }) };
  const nginx = stoppedAfterUse(await startNginx({ names: ['example.test'], files, ...settings }));
  const records = [
    ...['127.0.0.1', ...(settings.addresses ?? [])].map((address) => `@ A ${address}`),
    `_agentroot TXT "v=ar1 manifest=https://example.test${PATH}"`,
  ];
  const nsd = stoppedAfterUse(await startNsd({ 'example.test': zoneText('example.test', records.join('\n')) }));
  const options = { resolver: [nsd.address], ca: nginx.ca, connectTo: [nginx.connectTo], allowPrivate: true };
  const flags = ['--resolver', nsd.address, '--ca', nginx.caFile, '--connect-to', nginx.connectTo, '--allow-private'];
  return { nginx, flags, run: (more = {}) => audit('example.test', { ...options, ...more }) };
}

const findingsOf = ({ results }, name) => results.find(({ check }) => check === `agentroot.zone.${name}`).findings;

it.each([505, 444])('passes an nginx that meets HTTP/1.1 with "return %i"', async (refusal) => {
  const report = await (await publish(ONLY_HTTP2(refusal))).run();
  expect(report.verdict).toBe('pass');
  await expectReplays(report);
});

it('passes an nginx that offers both, and retires each connection at its first request', async () => {
  expect((await (await publish({ http2: true, directives: 'keepalive_requests 1;' })).run()).verdict).toBe('pass');
});

it.each(['127.0.0.1', '127.0.0.2'])('names %s, the one of two addresses that gives 404', async (address) => {
  const { run } = await publish({
    addresses: ['127.0.0.2'],
    directives: `if ($server_addr = ${address}) { return 404; }`,
  });
  const report = await run();
  expect(report.verdict).toBe('fail');
  expect(findingsOf(report, 'status')[0].message).toContain(`at ${address}:`);
});

it("warns of nginx's address in the document, but not of its request id", async () => {
  const serving = async (variable) => {
    const directives = `location = ${PATH} { return 200 '{"domain":"example.test","records":[],"by":"${variable}"}'; }`;
    return findingsOf(await (await publish({ addresses: ['127.0.0.2'], directives })).run(), 'same-everywhere');
  };
  expect(await serving('$server_addr')).toMatchObject([{ reason: 'content-differs' }]);
  expect(await serving('$request_id')).toEqual([]);
});

it('carries an audit through tinyproxy, to each address and over HTTP/2', async () => {
  const { nginx, flags } = await publish({ ...ONLY_HTTP2(505), addresses: ['127.0.0.2'] });
  const proxy = stoppedAfterUse(await startTinyproxy('BasicAuth ann opensesame'));
  const args = ['check', 'example.test', ...flags, '--proxy', `http://ann:opensesame@${proxy.address}`];
  const [json, text] = [await assay([...args, '--format', 'json']), await assay(args)];
  expect(JSON.parse(json.stdout)).toMatchObject({ verdict: 'pass', run: { proxy: `http://${proxy.address}` } });
  expect(text.stdout).toContain(`http://${proxy.address}`);
  expect(json.stdout + text.stdout).not.toContain('opensesame');
  await expect.poll(proxy.log).toContain(`CONNECT 127.0.0.2:${nginx.port}`);
  expect(proxy.log()).not.toContain('example.test');
});

it.each(['BasicAuth ann opensesame', 'ConnectPort 443'])('is inconclusive behind a tinyproxy with %s', async (rule) => {
  const { nginx, run } = await publish();
  const report = await run({ proxy: stoppedAfterUse(await startTinyproxy(rule)).address });
  expect([report.verdict, findingsOf(report, 'reachable')[0].reason]).toEqual(['inconclusive', 'proxy-failed']);
  expect(nginx.accessLog()).toEqual([]);
});
