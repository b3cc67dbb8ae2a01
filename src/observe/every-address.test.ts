import { createServer } from 'node:https';
import { describe, expect, it } from 'vitest';
import { audit } from '../audit/auditor.js';
import { LIMITS } from '../base/limits.js';
import { discover } from '../library/discover.js';
import { sameAtEveryAddress } from '../protocols/kit/rules/documents.js';
import { stoppedAfterUse } from '../testing/lifetime.js';
import { authority, siteCertificate } from '../testing/loopback-audit.js';
import { expectReplays, rowOf } from '../testing/scenarios.js';
import { answerFrom, listen, startScriptedDns } from '../testing/servers/scripted.js';
import { fetchEverywhere } from './every-address.js';
import { Observer } from './observer.js';

const PATH = '/.well-known/agentroot.json';
const zone = (more = {}) => ({ domain: 'example.test', records: [], ...more });
const json = (make) => (_, response) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(make()));
const status = (code) => (_, response) => response.writeHead(code).end();
const sound = json(zone);

/** One server for each handler, at 127.0.0.1 and up. */
async function publish(handlers, { isAnnounced = true, records = [] } = {}) {
  const requests = [];
  let port = 0;
  for (const [index, handler] of handlers.entries()) {
    const address = `127.0.0.${index + 1}`;
    const server = createServer(siteCertificate, (request, response) => {
      requests.push(address);
      (request.url === PATH ? handler : status(404))(request, response);
    });
    ({ port } = stoppedAfterUse(await listen(server, address, port)));
    records.push({ name: 'example.test', type: 'A', data: address });
  }
  if (isAnnounced)
    records.push({ name: '_agentroot.example.test', type: 'TXT', data: `v=ar1 manifest=https://example.test${PATH}` });
  const dns = stoppedAfterUse(await startScriptedDns(answerFrom(records)));
  const options = {
    ...{ resolver: [dns.address], ca: authority.cert, connectTo: [`:::${port}`], allowPrivate: true },
    ...{ profile: ['agentroot'], rate: 0, ipRate: 0 },
  };
  return { options, requests, port };
}

async function audited(handlers, setup?, more = (_) => ({})) {
  const { options, requests, port } = await publish(handlers, setup);
  const report = await audit('example.test', { ...options, ...more(port) });
  await expectReplays(report);
  const row = (name) => rowOf(report, `agentroot.zone.${name}`);
  return { report, requests, row };
}

describe.each([0, 1])('with the odd server at address %i', (odd) => {
  const pair = (handler) => [sound].toSpliced(odd, 0, handler);
  const address = `127.0.0.${odd + 1}:`;

  it.each([true, false])('fails a 404 and names it (announced in DNS: %s)', async (isAnnounced) => {
    const { report, row } = await audited(pair(status(404)), { isAnnounced });
    expect(report.verdict).toBe('fail');
    expect(row('status').findings).toMatchObject([
      { reason: 'not-found', message: expect.stringContaining(`at ${address}`) },
    ]);
  });

  it('passes beside a 503, and says that it could not compare', async () => {
    const { report, row } = await audited(pair(status(503)));
    expect([report.verdict, row('same-everywhere').outcome]).toEqual(['pass', 'inconclusive']);
  });

  it('warns of other content', async () => {
    const { report, row } = await audited(pair(json(() => zone({ release: 1 }))));
    expect(report.verdict).toBe('pass');
    expect(row('same-everywhere').findings[0].message).toMatch(new RegExp(`${address}.*/release`));
  });

  it('follows a redirect that only one gives', async () => {
    const { report, row } = await audited(pair((_, response) => response.writeHead(302, { location: '/gone' }).end()));
    expect([report.verdict, row('status').findings[0].message]).toEqual(['fail', expect.stringContaining(address)]);
  });
});

it('ignores what varies with each request, and only that', async () => {
  let count = 0;
  const counting = (more) => json(() => zone({ served: { count: count++ }, ...more }));
  expect((await audited([counting(), counting()])).row('same-everywhere').outcome).toBe('pass');
  const { findings } = (await audited([counting(), counting({ old: true })])).row('same-everywhere');
  expect(findings[0].message).toMatch(/at \/old$/);
});

it('ignores the order of members and items', async () => {
  const { row } = await audited([json(() => zone({ tags: [1, 2] })), json(() => ({ tags: [2, 1], ...zone() }))]);
  expect(row('same-everywhere').outcome).toBe('pass');
});

it('asks once when there is one address, or --connect-to leaves one', async () => {
  expect((await audited([sound])).requests).toEqual(['127.0.0.1']);
  const { requests } = await audited([sound, sound], {}, (port) => ({ connectTo: [`::127.0.0.2:${port}`] }));
  expect(requests).toEqual(['127.0.0.2']);
});

it('asks one address in discover, which reads as a client does', async () => {
  const { options, requests } = await publish([sound, status(404)]);
  await discover('example.test', options);
  expect(requests).toEqual(['127.0.0.1']);
});

it('stops at its limit, and says so', async () => {
  const { requests, report } = await audited(Array(LIMITS.addressesCompared + 2).fill(sound));
  expect(requests).toHaveLength(LIMITS.addressesCompared);
  expect(report.profiles[0].notes.join()).toContain('not asked at 2 of its addresses');
});

it('warns when the AAAA address refuses connections', async () => {
  const { report, row } = await audited([sound], { records: [{ name: 'example.test', type: 'AAAA', data: '::1' }] });
  expect(report.verdict).toBe('pass');
  // Some containers have no IPv6, even on loopback.
  const hasRoute = !report.evidence.http.some(({ noIpv6Route }) => noIpv6Route);
  expect(row('same-everywhere').findings.map(({ reason }) => reason)).toEqual(hasRoute ? ['address-refuses'] : []);
});

it('only notes an IPv6 address to which this machine has no route', async () => {
  const response = { status: 200, headers: {}, body: Buffer.from('{}') };
  const http = async ({ address }) =>
    address
      ? { id: 'second', noIpv6Route: true, failure: { code: 'network-error', message: 'no route' } }
      : { id: 'first', peer: '127.0.0.1:443', addresses: ['127.0.0.1:443', '[::1]:443'], response };
  const observer = Object.assign(new Observer({ http }), { asksEveryAddress: true });
  const { comparison } = await fetchEverywhere(observer, 'https://example.test/');
  expect(sameAtEveryAddress(comparison)).toBeUndefined();
  expect(comparison.notes).toEqual([expect.stringContaining('[::1]:443, as this machine has no IPv6 route')]);
});
