import { expect, onTestFinished, test } from 'vitest';
import { startLab } from '../../lab/lab.js';
import { holdClosedPort } from '../../lab/listener.js';
import { stoppedAfterUse } from '../../testing/lifetime.js';
import { auditScenario, labWith, reasonsByCheck } from '../../testing/scenarios.js';
import { startNginx } from '../../testing/servers/nginx.js';
import { startPlainRegistry } from '../../testing/servers/plain-registry.js';

test('the canary works in plain HTTP behind nginx', async () => {
  const inner = await holdClosedPort();
  const directives = `location / { proxy_pass http://127.0.0.1:${inner.port}; proxy_set_header X-Forwarded-Host $host; }`;
  const nginx = await startNginx({ names: ['localhost'], directives });
  const lab = await startLab({ scenarios: [{ name: 'proxied', domain: 'localhost', dns: { '@ A': '127.0.0.1' } }] });
  const canary = `https://localhost:${nginx.port}`;
  const registry = await startPlainRegistry({ tls: await lab.certificateFor('127.0.0.1'), ca: nginx.ca, peer: canary });
  onTestFinished(() => Promise.all([inner.close(), nginx.stop(), lab.close(), registry.close()]));

  lab.site('proxied').target = registry.url;
  const options = { ca: lab.options.ca + nginx.ca, connectTo: [], canary, canaryListen: String(inner.port) };
  const report = await auditScenario(lab, 'proxied', options);
  const rows = report.results.filter(({ check }) => check.startsWith('duadp.canary.'));
  expect(rows.map(({ outcome }) => outcome)).toEqual(Array(11).fill('pass'));
  const echoes = registry.queries.filter(({ headers }) => headers['x-hops']);
  expect(echoes.map(({ headers }) => headers['x-forwarded-host'])).toEqual([undefined, undefined]);
});

test("nginx's own answers to a POST mean that the endpoint is not offered", async () => {
  const lab = await labWith('duadp-good');
  const host = 'agents.duadp-good.test';
  const files = {
    [`${host}/.well-known/ossa-agents.json`]: lab.site('duadp-good').body('agents/.well-known/ossa-agents.json'),
    [`${host}/index.html`]: '<!doctype html>',
  };
  const spa = 'try_files $uri /index.html;';
  for (const directives of ['', spa, `${spa} error_page 405 =200 /index.html;`, 'location /api { deny all; }']) {
    const nginx = stoppedAfterUse(await startNginx({ names: [host], files, directives }));
    const options = {
      queries: true,
      ca: lab.options.ca + nginx.ca,
      connectTo: [`${host}:443::${nginx.port}`, ...lab.options.connectTo],
    };
    const report = await auditScenario(lab, 'duadp-good', options);
    expect([report.verdict, reasonsByCheck(report, 'fail')]).toEqual(['pass', {}]);
    expect(report.profiles[0].notes).toContainEqual(expect.stringContaining('is not offered'));
  }
});
