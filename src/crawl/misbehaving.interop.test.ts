import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { Scenario } from '../lab/lab.js';
import { HTTP_FAULTS } from '../lab/scenario.js';
import { readCrawls } from '../store/reader.js';
import { assay } from '../testing/cli.js';
import { exported, hub, plainSite, publisher, REGISTRY_ROUTE, worldOf, ZONE_PATH } from '../testing/crawls.js';

const TLS_FAULTS = ['stall', 'reset', 'plain-http', 'old-tls', 'expired'] as const;
const DNS_FAULTS = ['servfail', 'silent', 'malformed', 'mismatched', 'truncated'] as const;

const BAD_BODIES = [
  { body: `${'['.repeat(100_000)}${']'.repeat(100_000)}` },
  { body: `{"domain":"{domain}","records":[${'0,'.repeat(400_000)}0]}` },
  { body: `{"domain":"{domain}","records":[${'{},'.repeat(19_000)}{}]}` },
  { body: '{"__proto__":{"domain":"x"},"constructor":1,"records":7,"records":[{"valueOf":1}]}' },
  { base64: '/v97ACIA//8=' },
  { redirect: ZONE_PATH },
  { redirect: 'http://{domain}/' },
];

const MISBEHAVING: ((name: string) => Scenario)[] = [
  ...HTTP_FAULTS.map((fault) => (name: string) => publisher(name, { http: { [ZONE_PATH]: { fault } } })),
  ...(['endless', 'gzip-bomb'] as const).flatMap((fault) => [
    (name: string) => ({ name, base: 'duadp-good', http: { [REGISTRY_ROUTE]: { fault } } }),
    (name: string) => publisher(name, { http: { '/robots.txt': { body: '#', fault } } }),
  ]),
  (name) => ({
    name,
    base: 'duadp-good',
    http: { [REGISTRY_ROUTE]: { body: `{"agents":[{"capabilities":[${'1,'.repeat(2_000_000)}1]}]}` } },
  }),
  ...TLS_FAULTS.map((fault) => (name: string) => publisher(name, { tls: { '@': fault } })),
  ...DNS_FAULTS.map((fault) => (name: string) => publisher(name, { dns: { '_agentroot TXT': { fault } } })),
  ...BAD_BODIES.map((route) => (name: string) => publisher(name, { http: { [ZONE_PATH]: route } })),
];

const SOUND: ((name: string) => Scenario)[] = [
  publisher,
  hub,
  plainSite,
  (name) => publisher(name, { http: { [ZONE_PATH]: { set: { '/domain': 'other.test' } } } }),
];

test('2,000 domains, a third misbehaving, fit a 512 MB heap and leave the rest as they were', {
  timeout: 900_000,
}, async () => {
  const scenarios = Array.from({ length: 2000 }, (_, index) => {
    const [kind, makers, turn] = index % 3 === 0 ? ['bad', MISBEHAVING, index / 3] : ['sound', SOUND, index];
    return makers[turn % makers.length]?.(`${kind}${index}`) as Scenario;
  });
  const { lab, dir } = await worldOf(...scenarios);
  // The lab makes certificates on first use, which under this load would make the lab itself time out.
  for (const site of lab.scenarios) await Promise.all([site.certificate(), site.certificate('agents')]);
  const crawlOf = async (name: string, domains: string[]) => {
    const [list, db] = [join(dir, name), join(dir, `${name}.db`)];
    writeFileSync(list, domains.join('\n'));
    const env = { NODE_OPTIONS: '--max-old-space-size=512' };
    const { code, stderr } = await assay(['crawl', list, '--db', db, ...lab.flags], { env });
    expect(code, stderr).toBe(0);
    expect(stderr).not.toContain('a bug in this tool');
    expect(await readCrawls(db, ({ sql }) => sql("SELECT * FROM problems WHERE outcome = 'error'").all())).toEqual([]);
    return exported(db);
  };
  const all = lab.scenarios.map(({ domain }) => domain);
  const isSound = (domain: string) => domain.startsWith('sound');
  const clean = await crawlOf('clean', all.filter(isSound));
  const mixed = await crawlOf('mixed', all);

  expect(mixed).toHaveLength(2000);
  expect(new Set(clean.map(({ verdict }) => verdict))).toEqual(new Set(['pass', 'fail', 'absent']));
  expect(mixed.filter(({ domain }) => isSound(domain))).toEqual(clean);
  // An endless robots.txt is read up to a limit (RFC 9309, 2.5), so only its publishers may pass.
  const passed = mixed.filter(({ domain, verdict }) => !isSound(domain) && verdict === 'pass');
  expect(passed.filter(({ domain }) => !lab.site(domain.replace('.test', '')).route('/robots.txt'))).toEqual([]);
});

test('documents that are each within the limits, but together larger than the heap, are all audited', {
  timeout: 300_000,
}, async () => {
  const heavy = { padTo: 4_000_000, set: { '/federation': { peers: ['https://slow.test/peer.json'] } } };
  const names = Array.from({ length: 80 }, (_, index) => `heavy${index}`);
  const { lab, db } = await worldOf(
    ...names.map((name) => ({ name, base: 'duadp-good', http: { [REGISTRY_ROUTE]: heavy } })),
    plainSite('slow'),
  );
  // The peer keeps every audit waiting, with its document in memory, for the first seconds.
  let opened: Promise<undefined> | undefined;
  lab.site('slow').handle('/peer.json', () => (opened ??= sleep(8000)));
  const settings = {
    env: { NODE_OPTIONS: '--max-old-space-size=256' },
    input: names.map((name) => `${name}.test`).join('\n'),
  };
  const { code, stdout } = await assay(
    ['crawl', '-', '--db', db, '--depth', '0', '--timeout', '60', ...lab.flags],
    settings,
  );
  expect([code, stdout]).toEqual([0, expect.stringContaining('80 pass')]);
});
