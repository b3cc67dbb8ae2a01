import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { audit } from '../audit/auditor.js';
import { replay } from '../audit/replay/replay.js';
import type { Scenario } from '../lab/lab.js';
import { isUnreachable } from '../model/reasons.js';
import type { Report } from '../model/report.js';
import { DEFAULT_PROTOCOLS } from '../protocols/index.js';
import type { ExportRow } from '../store/export.js';
import { readCrawls } from '../store/reader.js';
import {
  exported,
  hub,
  PATIENTLY,
  peerUrl,
  plainSite,
  publisher,
  REGISTRY_ROUTE,
  verdictsOf,
  worldOf,
  ZONE_PATH,
} from '../testing/crawls.js';
import { RCODE, replyTo, startScriptedDns } from '../testing/servers/scripted.js';
import { crawl } from './crawl.js';
import { CrawlStopped } from './options.js';

const depths = (rows: Record<string, ExportRow>) =>
  Object.fromEntries(Object.values(rows).map(({ domain, depth }) => [domain.replace('.test', ''), depth]));

const reportIn = (db: string, name: string) =>
  readCrawls(db, (reader) => reader.report(reader.target(1, name)?.id ?? 0) as Report);

describe('the two stages', () => {
  test('give the verdict of a single audit, and keep a report only of what publishes', async () => {
    const { lab, db, run } = await worldOf(
      publisher('good'),
      hub('node'),
      publisher('broken', { http: { [ZONE_PATH]: { set: { '/domain': 'other.test' } } } }),
      publisher('expired', { tls: { '@': 'expired' } }),
      publisher('file-only', { dns: { '_agentroot TXT': null } }),
      publisher('down', { tls: { '@': 'refused' } }),
      publisher('no-dns', { dns: { '_agentroot TXT': { fault: 'servfail' } } }),
      plainSite('plain'),
      plainSite('bad-tls', { tls: { '@': 'self-signed' } }),
    );
    const list = [...lab.scenarios.map(({ domain }) => domain), 'nowhere.test'];
    const rows = await run(list);
    for (const name of list) {
      const single = await audit(name, { ...lab.options, endpoints: false, queries: false });
      expect(rows[name]?.verdict, name).toBe(single.verdict);
      const stored = await reportIn(db, name);
      if (single.verdict === 'absent' || name === 'no-dns.test') expect(stored).toBeUndefined();
      else expect(stored.results.map(({ outcome }) => outcome)).toEqual(single.results.map(({ outcome }) => outcome));
    }
    expect(rows['broken.test']).toMatchObject({ reason: 'domain-mismatch', failed: ['agentroot.zone.domain-matches'] });
    const absent = ['plain.test', 'bad-tls.test', 'nowhere.test'].map((name) => rows[name]?.reason ?? '');
    expect(absent).toEqual(['not-found', 'certificate-untrusted', 'no-address']);
    expect(absent.map(isUnreachable)).toEqual([false, true, true]);
  });

  test('ask nothing twice, and the stored report replays', async () => {
    const { lab, db, run } = await worldOf(publisher('file-only', { dns: { '_agentroot TXT': null } }));
    await run(['file-only.test']);
    const seen = lab.requests.map(({ at, ...request }) => JSON.stringify(request));
    expect(new Set(seen).size).toBe(seen.length);
    expect(lab.requests.filter(({ protocol }) => protocol === 'tls')).toHaveLength(1);

    const report = await reportIn(db, 'file-only.test');
    expect(report.evidence.dns.map(({ question }) => question)).toContainEqual({ name: 'file-only.test', type: 'A' });
    expect((await replay(report)).results).toEqual(report.results);
  });

  test('--dns-only asks one question for each profile, and still probes peers in full', async () => {
    const { lab, db, run } = await worldOf(
      publisher('file-only', { dns: { '_agentroot TXT': null } }),
      publisher('parent', { http: { [ZONE_PATH]: { set: { '/subdomains': ['api'] } } } }),
      publisher('api', { domain: 'api.parent.test', dns: { '_agentroot TXT': null } }),
    );
    expect(await run(['file-only.test'], { dnsOnly: true })).toMatchObject({
      'file-only.test': { verdict: 'absent', reason: 'no-record' },
    });
    expect(lab.requests.map(({ protocol }) => protocol)).toEqual(DEFAULT_PROTOCOLS.map(() => 'dns'));
    expect(await readCrawls(db, (reader) => reader.crawl().method)).toBe('dns-only');
    const rows = await run(['parent.test'], { dnsOnly: true });
    expect(rows['api.parent.test']).toMatchObject({ verdict: 'fail', source: 'subdomain', depth: 1 });
  });
});

describe('links', () => {
  const PEERS = { a: ['b'], b: ['a', 'c'], c: ['d'], d: ['e'], e: ['f'], f: [] };
  const chain = () => Object.entries(PEERS).map(([name, peers]) => hub(name, peers));

  test('are followed to depth 3, each target once, and the cap is recorded', async () => {
    const { db, run, notices } = await worldOf(...chain());
    const rows = await run(['a.test']);
    expect(depths(rows)).toEqual({ a: 0, b: 1, c: 2, d: 3 });
    expect(rows['d.test']).toMatchObject({ source: 'peer', links: ['e.test'], caps: ['depth'] });
    expect(await readCrawls(db, (reader) => reader.caps(1))).toEqual([{ name: 'd.test', cap: 'depth', links: 1 }]);
    expect(await readCrawls(db, ({ sql }) => sql('SELECT max(attempts) FROM targets').pluck().get())).toBe(1);
    expect(notices).toContain('--depth left 1 link unfollowed, from d.test');
  });

  test('take the shortest path, even one that turns up later', async () => {
    const { dir, run } = await worldOf(...chain());
    const together = await run(['a.test', 'c.test'], { db: join(dir, 'together.db') });
    expect(depths(together)).toEqual({ a: 0, b: 1, c: 0, d: 1, e: 2, f: 3 });
    await run(['a.test']);
    expect(await run(['a.test', 'c.test'])).toEqual(together);
  });

  test('that a retry finds are followed', async () => {
    const { lab, run } = await worldOf(...chain(), hub('late', ['d']));
    let asked = 0;
    lab.site('late').handle(REGISTRY_ROUTE, () => (++asked === 1 ? { status: 502 } : undefined));
    const rows = await run(['a.test', 'late.test'], { retries: 1 });
    expect(depths(rows)).toEqual({ a: 0, late: 0, b: 1, c: 2, d: 1, e: 2, f: 3 });
    expect(rows['late.test']?.verdict).toBe('pass');
    expect(rows['d.test']?.caps).toEqual([]);
  });

  test('are capped for each node and each registrable domain, whatever the order, but never when listed', async () => {
    const spawn = [1, 2, 3, 4, 5].map((number) => `n${number}.farm.test`);
    const { dir, run } = await worldOf(
      hub('slow', spawn.slice(0, 2), { http: { '/robots.txt': { status: 404, delay: 300 } } }),
      hub('quick', spawn.slice(2)),
      ...spawn.map((domain, index) => hub(`n${index}`, [], { domain })),
    );
    const rows = await run(['quick.test', 'slow.test', 'n5.farm.test'], { maxHosts: 3 });
    expect(Object.keys(rows).filter((name) => name.includes('farm'))).toEqual(spawn.toSpliced(3, 1));
    expect([rows['quick.test']?.caps, rows['slow.test']?.caps]).toEqual([['max-hosts'], []]);

    const few = await run(['quick.test'], { maxPeers: 1, db: join(dir, 'few.db') });
    expect(Object.keys(few)).toEqual(['n3.farm.test', 'quick.test']);
    expect(few['quick.test']?.caps).toEqual(['max-peers']);
  });

  test('that a server makes up without end come to one', async () => {
    const { lab, run } = await worldOf(hub('endless', ['https://more.endless.test/n/1.json']));
    const site = lab.site('endless');
    site.handle('more/n/*', ({ url }) => {
      const peers = [1, 2, 3].map(
        (digit) => `https://more.endless.test${String(/\/n\/\d+/.exec(String(url)))}${digit}.json`,
      );
      return { json: { ...(site.json(REGISTRY_ROUTE) as object), federation: { peers } } };
    });
    const rows = Object.values(await run(['endless.test'], { depth: 1000, maxHosts: 10 }));
    expect(rows).toHaveLength(11);
    expect(rows.flatMap(({ caps }) => caps)).toContain('max-hosts');
  });

  test('never carry --header', async () => {
    const { run, requestsTo } = await worldOf(hub('a', ['b']), hub('b'));
    await run(['a.test'], { header: ['X-Key: open-sesame'] });
    const keys = (host: string) => new Set(requestsTo(host).map(({ headers }) => headers['x-key']));
    expect(keys('agents.a.test')).toContain('open-sesame');
    expect(keys('agents.b.test')).toEqual(new Set([undefined]));
  });

  test('to a document with no DNS behind it make it a target of its own', async () => {
    const { run } = await worldOf(hub('a', ['b']), hub('b', [], { dns: { '_ossa-agent._tcp SRV': null } }));
    expect((await run(['a.test']))[peerUrl('b.test')]?.profiles).toMatchObject([{ state: 'unverified' }]);
  });

  test('to a URL that serves no document make nobody fail, though a broken document does', async () => {
    const unannounced = (name: string, more: Partial<Scenario>) =>
      hub(name, [], { dns: { '_ossa-agent._tcp SRV': null }, ...more });
    const peers = ['nowhere', 'empty', 'parked', 'expired', 'down', 'broken'];
    const { dir, run, requestsTo } = await worldOf(
      hub('a', peers),
      unannounced('empty', { http: { [REGISTRY_ROUTE]: { status: 404, body: 'Gone' } } }),
      unannounced('parked', { http: { [REGISTRY_ROUTE]: { body: '<html>For sale' } } }),
      unannounced('expired', { tls: { agents: 'expired' } }),
      unannounced('down', { http: { [REGISTRY_ROUTE]: { status: 502 } } }),
      unannounced('broken', { http: { [REGISTRY_ROUTE]: { body: '{"agents": [,]}' } } }),
    );
    const rows = await run(['a.test']);
    const outcomeAt = (name: string) => `${rows[peerUrl(name)]?.verdict} ${rows[peerUrl(name)]?.reason}`;
    expect(peers.map((name) => outcomeAt(`${name}.test`))).toEqual([
      'absent no-address',
      'absent not-found',
      'absent html-page',
      'absent certificate-expired',
      'inconclusive unavailable',
      'fail invalid-json',
    ]);
    // Once for the node that names it, and once for itself.
    expect(requestsTo('agents.broken.test').filter(({ path }) => path.endsWith('.json'))).toHaveLength(2);

    const listed = await run([peerUrl('empty.test')], { db: join(dir, 'listed.db') });
    expect(listed[peerUrl('empty.test')]).toMatchObject({ verdict: 'fail', reason: 'not-found' });
  });
});

describe('a resolver', () => {
  const list = Array.from({ length: 300 }, (_, index) => `d${index}.test`);
  async function failingAfter(questions: number, how: 'silent' | 'servfail') {
    const state = { isBack: false };
    const dns = await startScriptedDns((query) => {
      if (state.isBack || dns.queries.length <= questions) return replyTo(query, { flags: RCODE.NXDOMAIN });
      return how === 'silent' ? undefined : replyTo(query, { flags: RCODE.SERVFAIL });
    });
    onTestFinished(() => dns.stop());
    const { db, notices } = await worldOf();
    const onNotice = (notice: string) => notices.push(notice);
    const options = { db, resolver: [dns.address], dnsOnly: true, dnsRate: 0, timeout: 1, retries: 0, onNotice };
    return { state, db, notices, options };
  }

  test.each(['silent', 'servfail'] as const)('that turns %s stops the crawl, and marks nothing', async (how) => {
    const { state, db, options } = await failingAfter(200, how);
    await expect(crawl(list, { ...options, patience: 0 })).rejects.toThrow(CrawlStopped);
    const rows = await exported(db);
    expect(rows.length).toBeLessThan(list.length);
    expect(new Set(verdictsOf(rows))).toEqual(new Set(['absent']));
    state.isBack = true;
    expect((await crawl(list, options)).verdicts.absent).toBe(list.length);
  });

  test('that comes back ends the pause', async () => {
    const { state, notices, options } = await failingAfter(200, 'servfail');
    const running = crawl(list, options);
    await vi.waitFor(() => expect(notices.join()).toContain('DNS has stopped answering'), PATIENTLY);
    state.isBack = true;
    expect((await running).verdicts.absent).toBe(list.length);
    expect(notices).toContain('DNS answers again; going on');
  });

  test('is not blamed for a broken domain, which is tried again', async () => {
    const { db, run, notices } = await worldOf(
      publisher('broken', { dns: { '_agentroot TXT': { fault: 'servfail' } } }),
    );
    const rows = await run(['broken.test'], { dnsOnly: true, retries: 1 });
    expect(rows['broken.test']).toMatchObject({ verdict: 'inconclusive', reason: 'dns-unanswered' });
    expect(notices).toEqual(['crawl 1: 1 target listed', 'trying 1 undecided target again']);
    expect(await readCrawls(db, (reader) => reader.crawl())).toMatchObject({ done: 1, verdicts: { inconclusive: 1 } });
  });
});

describe('running again', () => {
  test('does nothing to a complete crawl, and refuses other settings', async () => {
    const { lab, run, notices } = await worldOf(publisher('a'));
    const first = await run(['a.test']);
    lab.requests.length = 0;
    expect(await run(['a.test'])).toEqual(first);
    expect(lab.requests).toEqual([]);
    expect(notices.at(-1)).toContain('already complete');
    await expect(run(['a.test'], { dnsOnly: true, depth: 1 })).rejects.toThrow('differs in --dns-only; --depth');
  });

  test('with --again resumes the crawl that --again began', async () => {
    const { db, run } = await worldOf(publisher('a'));
    await run(['a.test']);
    const controller = new AbortController();
    const onProgress = () => controller.abort('stop');
    await expect(run(['a.test'], { again: true, signal: controller.signal, onProgress })).rejects.toBe('stop');
    await run(['a.test'], { again: true });
    expect(await readCrawls(db, (reader) => reader.crawls().map(({ done }) => done))).toEqual([1, 1]);
  });

  test('with a list that holds nothing leaves no empty crawl', async () => {
    const { db, run } = await worldOf();
    await run(['a.test']);
    await expect(run(['not a name'], { again: true })).rejects.toThrow('holds no domain');
    expect(await readCrawls(db, (reader) => reader.crawls())).toHaveLength(1);
  });
});
