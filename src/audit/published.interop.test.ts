import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { expectReplays, reasonsByCheck } from '../testing/scenarios.js';
import { signUnderPrivateRoot } from '../testing/servers/bind.js';
import { startNginx } from '../testing/servers/nginx.js';
import { startNsd } from '../testing/servers/nsd.js';
import { startUnbound } from '../testing/servers/unbound.js';
import { audit } from './auditor.js';
import { lint } from './lint/lint.js';

const shared = (path) => readFileSync(packagePath(`../shared/${path}`), 'utf8');
const published = (file) => shared(`data/published/${file}`);
const [paper, overview] = [shared('spec/duadp-whitepaper.txt'), shared('spec/agentroot-overview.txt')];

/** The last whole JSON object in a text that has this member first. */
const exampleIn = (text, first) => text.match(new RegExp(`^\\{\\n  "${first}"[^]*?^\\}`, 'gm')).at(-1);
const [pointerLine, inlineLine] = overview
  .match(/^_agentroot\.example\.com +TXT +".*"$/gm)
  .map((line) => line.replace('.com ', '.com. '));
const paperLines = paper.match(/^_ossa-agent\._tcp\.example\.com\. .*$/gm);

const running = [];
afterAll(() => Promise.all(running.map((server) => server.stop())));

/** BIND signs the zones, NSD serves them behind Unbound, and nginx serves the files. */
async function serve(plans, files, directives) {
  const { zones, trustAnchor } = await signUnderPrivateRoot(plans);
  const nsd = await startNsd(zones);
  const names = Object.keys(plans).flatMap((domain) => [domain, `*.${domain}`]);
  const [unbound, nginx] = [await startUnbound(nsd, trustAnchor), await startNginx({ names, files, directives })];
  running.push(nsd, unbound, nginx);
  return {
    resolver: [unbound.address],
    ca: nginx.ca,
    connectTo: [nginx.connectTo],
    trustAnchor,
    allowPrivate: true,
    rate: 0,
    ipRate: 0,
  };
}

const mustRows = ({ results }) =>
  results.filter(({ level, outcome }) => level === 'must' && !/pass|not-applicable|skipped/.test(outcome));

describe('the examples in the two protocol documents, served as written', () => {
  test('fail no must', async () => {
    const options = await serve(
      { 'example.com': { records: ['@ A 127.0.0.1', 'agents A 127.0.0.1', pointerLine, ...paperLines].join('\n') } },
      {
        'example.com/.well-known/agentroot.json': exampleIn(overview, 'domain'),
        'agents.example.com/.well-known/ossa-agents.json': exampleIn(paper, 'uadp_version'),
      },
    );
    const report = await audit('example.com', options);
    expect(mustRows(report)).toEqual([]);
    expect(report.profiles.filter(({ verdict }) => verdict !== 'absent')).toMatchObject([
      { id: 'duadp', verdict: 'pass', state: 'verified', dnssec: { status: 'secure' } },
      { id: 'agentroot', verdict: 'pass', state: 'verified', dnssec: { status: 'secure' } },
    ]);
    expect(report.agents.map(({ name }) => name)).toEqual(['code-reviewer', 'assistant', 'db-tools', 'coding-helpers']);
    await expectReplays(report);
  });

  test('nor does the inline record', async () => {
    const report = await audit('example.com', await serve({ 'example.com': { records: inlineLine } }, {}));
    expect([mustRows(report), report.verdict, report.agents.length]).toEqual([[], 'pass', 1]);
  });

  test('nor does the OSSA manifest', async () => {
    const [report] = await lint({ name: 'agent.yaml', content: /^apiVersion: ossa[\s\S]*?\n\n/m.exec(paper)[0] });
    expect([report.verdict, reasonsByCheck(report, 'fail')]).toEqual(['pass', {}]);
  });
});

describe('on real servers', async () => {
  const pointer = (domain) =>
    `@ A 127.0.0.1\n_agentroot TXT "v=ar1 manifest=https://${domain}/.well-known/agentroot.json"`;
  const declared = ['foodnear.me', 'empty.test', 'html.test', 'hidden.test', 'moved.test'];
  const options = await serve(
    {
      ...Object.fromEntries(declared.map((domain) => [domain, { records: pointer(domain) }])),
      'privacy.test': { records: `_agentroot TXT "${published('txt-defaultprivacy.txt')}"` },
      'installer.test': { records: `_agentroot TXT "${published('txt-installer-inline.txt')}"` },
      'site.test': { records: '@ A 127.0.0.1\n* TXT "v=spf1 -all"' },
    },
    { 'foodnear.me/.well-known/agentroot.json': published('agentroot-foodnearme.json') },
    `if ($host = empty.test) { return 200 '{}'; }
     if ($host ~ ^(html|site)) { return 200 '<!doctype html><title>Home</title>'; }
     set $asked $host$uri; if ($asked ~ ^hidden.test/[.]) { return 403; }
     if ($host = moved.test) { return 301 http://$host:8080$request_uri; }`,
  );

  test.each([
    ['foodnear.me', { 'agentroot.zone.shape': ['missing'] }],
    ['privacy.test', { 'agentroot.txt.version': ['wrong-version'] }],
    ['empty.test', { 'agentroot.zone.shape': ['missing'] }],
    ['html.test', { 'agentroot.zone.parses': ['html-page'] }],
    ['hidden.test', { 'agentroot.zone.status': ['forbidden'] }],
    ['moved.test', { 'agentroot.zone.https': ['plain-http'] }],
  ])('%s fails for its own fault', async (domain, reasons) => {
    const report = await audit(domain, options);
    expect([report.verdict, reasonsByCheck(report, 'fail')]).toEqual(['fail', reasons]);
    await expectReplays(report);
  });

  test("an installer's record with no endpoint draws a warning", async () => {
    const report = await audit('installer.test', options);
    expect([report.verdict, reasonsByCheck(report, 'fail')]).toEqual([
      'pass',
      { 'agentroot.inline.mcp-endpoint': ['missing'] },
    ]);
  });

  test('a site with a wildcard and a catch-all page publishes nothing', async () => {
    expect((await audit('site.test', options)).verdict).toBe('absent');
  });
});
