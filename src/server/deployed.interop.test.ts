import { join } from 'node:path';
import { Agent, request } from 'undici';
import { expect, test, vi } from 'vitest';
import { audit } from '../audit/auditor.js';
import { crawl } from '../crawl/crawl.js';
import { openSqlite } from '../store/sqlite.js';
import { scratchDirectory } from '../testing/cli.js';
import { hub, launch, publisher, ZONE_PATH } from '../testing/crawls.js';
import { examplesIn } from '../testing/docs.js';
import { closedAfterUse, stoppedAfterUse } from '../testing/lifetime.js';
import { labOf, reasonsByCheck } from '../testing/scenarios.js';
import { holdRoute, placeFor, registrySite, startServe } from '../testing/serve.js';
import { startNginx } from '../testing/servers/nginx.js';

/** Requests to a loopback port, as to `host`. */
function clientOf(host, address, ca, localAddress) {
  const dispatcher = closedAfterUse(new Agent({ localAddress, connect: { ca, servername: host } }));
  return async (path, json, more) => {
    const sent = json && { method: 'POST', body: JSON.stringify(json) };
    const headers = { host, 'content-type': 'application/json', ...more };
    const { statusCode: status, body } = await request(address + path, { dispatcher, headers, ...sent });
    return { status, text: await body.text() };
  };
}

test('three registries in a ring answer a query once each', async () => {
  const names = ['one', 'two', 'three'];
  const lab = await labOf(names.flatMap((name) => [registrySite(name), hub(`at-${name}`)]));
  const places = await Promise.all(names.map((name) => placeFor(lab, `${name}.test`)));
  const network = [...places.flatMap(({ rule }) => ['--connect-to', rule]), ...lab.flags];
  const ring = [];
  for (const [index, name] of names.entries()) {
    const db = join(scratchDirectory(), 'crawl.db');
    await crawl([`at-${name}.test`], { ...lab.options, db });
    const peer = `https://${names[(index + 1) % 3]}.test`;
    ring.push(await startServe(['--db', db, '--peer', peer, ...places[index].flags, ...network]));
  }

  const ask = clientOf('one.test', ring[0].address, lab.options.ca);
  const { proven } = JSON.parse((await ask('/api/duadp/discover', { capability: 'translate', federate: true })).text);
  expect(proven.map(({ domain }) => domain).sort()).toEqual(['at-one.test', 'at-three.test', 'at-two.test']);
  const answered = () => ring.map(({ logs }) => logs().flatMap(({ msg, hops }) => (msg === 'mesh query' ? hops : [])));
  await expect.poll(answered).toEqual([[3], [2], [1]]);
});

test("it works behind nginx with the guide's configuration, and tells visitors apart", async () => {
  const lab = await labOf([registrySite('registry'), publisher('rail')]);
  const served = await startServe(['--url', 'https://registry.test', '--trust-proxy', '127.0.0.1', ...lab.flags]);
  const directives = examplesIn('operators')
    ['assay.conf'].match(/^ {2}location .*?}$/gms)
    .join('\n')
    .replaceAll('http://127.0.0.1:8080', served.address);
  const nginx = stoppedAfterUse(await startNginx({ names: ['registry.test'], directives }));
  const visitor = (address) => clientOf('registry.test', `https://127.0.0.1:${nginx.port}`, nginx.ca, address);
  const [first, second] = [visitor('127.0.0.2'), visitor('127.0.0.3')];

  const submitted = JSON.parse((await first('/api/submit', { domain: 'rail.test' })).text);
  expect(submitted).toMatchObject({ status: 'active', report_url: 'https://registry.test/domain/rail.test' });
  expect((await first('/domain/rail.test')).text).toContain('https://registry.test/domain/rail.test/status.svg');
  expect((await first('/metrics')).status).toBe(404);

  const query = (send, count) =>
    send('/api/duadp/discover', { capability: 'none' }, { 'x-forwarded-for': `192.0.2.${count}` });
  for (let count = 0; count < 60; count++) await query(first, count);
  expect([(await query(first, 61)).status, (await query(second, 1)).status]).toEqual([429, 200]);

  const report = await audit('registry.test', {
    ...lab.options,
    ca: nginx.ca,
    connectTo: [nginx.connectTo],
    probeLimits: true,
  });
  expect([report.verdict, reasonsByCheck(report, 'fail'), reasonsByCheck(report, 'inconclusive')]).toEqual([
    'pass',
    {},
    {},
  ]);
});

test("the guide's backup of a running registry can be served", async () => {
  const lab = await labOf([publisher('rail'), publisher('later')]);
  const [db, copy] = ['registry.db', 'copy.db'].map((name) => join(scratchDirectory(), name));
  const running = await startServe(['--db', db, ...lab.flags]);
  await running.post('/api/submit', { domain: 'rail.test' });
  const [statement] = /VACUUM INTO '.*'/.exec(examplesIn('operators')['assay-backup']);
  openSqlite(db).exec(statement.replace('$copy.new', copy)).close();

  const restored = await startServe(['--db', copy, ...lab.flags]);
  for (const path of ['/api/v1/search?q=luggage', '/api/v1/domains/rail.test/report']) {
    const [before, after] = await Promise.all([running.get(path), restored.get(path)]);
    expect([after.text, after.text.includes('lost-property')]).toEqual([before.text, true]);
  }
  expect((await restored.post('/api/submit', { domain: 'later.test' })).json.status).toBe('active');
});

test('a submission whose audit takes over 20 seconds is answered as pending, and finishes in the background', async () => {
  const lab = await labOf([publisher('slow')]);
  const { get, post } = await startServe(['--timeout', '55', ...lab.flags]);
  const release = holdRoute(lab.site('slow'), ZONE_PATH);
  expect(await post('/api/submit', { domain: 'slow.test' })).toMatchObject({
    status: 202,
    json: { status: 'pending' },
  });
  release();
  const status = async () => (await get('/api/manifests/slow.test')).json.manifest.status;
  await expect.poll(status, { timeout: 20_000, interval: 250 }).toBe('active');
});

test('the demo leaves a filled registry running, until it is stopped', { timeout: 240_000 }, async () => {
  const { child, finished } = launch(['demo', '--out', scratchDirectory(), '--serve', '127.0.0.1:0']);
  let printed = '';
  child.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  const [, address, badge] = await vi.waitUntil(() => /registry is at (\S+),.*verify (\S+)\n/s.exec(printed), 200_000);
  const read = async (path) => (await fetch(address + path)).text();
  await expect
    .poll(() => read('/api/v1/search?min_tier=audited'), { timeout: 30_000, interval: 250 })
    .toContain('harbour.test');
  expect(await read(`/verify?url=${badge}`)).toContain('Valid for staging only');
  child.kill('SIGINT');
  expect((await finished).code).toBe(0);
});
