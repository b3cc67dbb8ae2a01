import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Scenario } from '../../lab/lab.js';
import { scratchDirectory } from '../../testing/cli.js';
import { hub, plainSite, publisher, verdictsOf, worldOf, ZONE_PATH } from '../../testing/crawls.js';
import { retryAfterOf } from './holds.js';
import { readOptOuts } from './opt-outs.js';

type Route = NonNullable<Scenario['http']>[string];
const withRobots = (route: Route) => ({ http: { '/robots.txt': route } });
const DISALLOW = 'User-agent: *\nDisallow: /\n';
const UP_TO_THE_LIMIT = `${'#'.repeat(512 * 1024 - DISALLOW.length)}\n${DISALLOW.trim()}`;

describe('robots.txt', () => {
  /** Crawls a site that announces itself in DNS and one that does not, both with this robots.txt. */
  async function under(route: Route) {
    const { run, requestsTo } = await worldOf(publisher('a', withRobots(route)), plainSite('b', withRobots(route)));
    const rows = await run(['a.test', 'b.test']);
    const asked = [...requestsTo('a.test'), ...requestsTo('b.test')].map(({ path }) => path);
    return { verdicts: verdictsOf(rows), reason: rows['b.test']?.reason, asked };
  }
  const asked = ['/robots.txt', '/robots.txt'];

  test.each<[string, Route]>([
    ['a Disallow for all', { body: DISALLOW }],
    ['a Disallow for us', { body: 'user-agent: *\nallow: /\n\nUser-Agent: Agent-Assay\ndisallow: /.well' }],
    ['a BOM and CR line ends', { body: 'User-agent: *\rDisallow: /\r', bom: true }],
    ['an escaped path', { body: 'User-agent: *\nDisallow: /%2Ewell-known/*.json$' }],
    ['a Disallow after 450 KiB', { body: `${'# filler\n'.repeat(51_200)}${DISALLOW}` }],
    ...['Sitemap: https://a.test/map.xml', 'Crawl-delay: 1', 'Content-Signal: search=yes'].map((line) => [
      `"${line}" inside our group`,
      { body: `User-agent: agent-assay\n${line}\nUser-agent: otherbot\nDisallow: /` },
    ]),
    ['a Disallow at the start of 5 MB', { body: DISALLOW, padTo: 5e6 }],
    ['the same, compressed', { body: DISALLOW, padTo: 5e6, gzip: true }],
  ])('shuts us out with %s', async (_, route) => {
    expect(await under(route)).toEqual({ verdicts: ['excluded', 'excluded'], reason: 'robots-disallow', asked });
  });

  test.each<[string, Route]>([
    ['5 MB that allow us', { body: 'User-agent: *\nDisallow: /admin\n', padTo: 5e6 }],
    ['a rule that our limit cuts after its "/"', { body: `${UP_TO_THE_LIMIT}admin\n` }],
    ['a longer Allow', { body: `${DISALLOW}Allow: /.well-known/` }],
    ['a Disallow for another', { body: 'User-agent: otherbot\nDisallow: /' }],
    ['an HTML page', { body: '<html>Welcome' }],
    ['403', { status: 403, body: DISALLOW }],
    ['a redirect loop', { redirect: '/robots.txt' }],
  ])('lets us in with %s', async (_, route) => {
    expect((await under(route)).verdicts).toEqual(['pass', 'absent']);
  });

  test.each<Route>([{ status: 500 }, { fault: 'not-http' }])('cannot be read with %j', async (route) => {
    expect(await under(route)).toEqual({ verdicts: ['inconclusive', 'absent'], reason: 'robots-unreachable', asked });
  });

  test('is followed to another host, and governs where a document redirects to', async () => {
    const { run, requestsTo } = await worldOf(
      plainSite('closed', withRobots({ body: DISALLOW })),
      publisher('a', withRobots({ redirect: 'https://closed.test/robots.txt' })),
      publisher('b', { http: { [ZONE_PATH]: { redirect: 'https://closed.test/zone.json' } } }),
    );
    expect(verdictsOf(await run(['a.test', 'b.test']))).toEqual(['excluded', 'excluded']);
    expect(new Set(requestsTo('closed.test').map(({ path }) => path))).toEqual(new Set(['/robots.txt']));
  });

  test('of a peer is not held against the node that names it, and is fetched once', async () => {
    const closed = hub('closed', [], { http: { 'agents/robots.txt': { body: DISALLOW } } });
    const { run, requestsTo } = await worldOf(hub('a', ['closed']), hub('b', ['closed']), closed);
    expect(verdictsOf(await run(['a.test', 'b.test']))).toEqual(['pass', 'pass', 'excluded']);
    expect(requestsTo('agents.closed.test')).toHaveLength(1);
  });
});

test('a domain that has opted out is never contacted, even as a peer', async () => {
  const { lab, run } = await worldOf(hub('a', ['shy']), hub('shy'), publisher('not-shy'));
  const rows = await run(['a.test', 'www.shy.test', 'not-shy.test'], { exclude: ['SHY.test.'] });
  expect([rows['a.test']?.verdict, rows['not-shy.test']?.verdict]).toEqual(['pass', 'pass']);
  expect(Object.values(rows).filter(({ reason }) => reason === 'opted-out')).toHaveLength(2);
  expect(lab.requests.filter((seen) => /(?:^|\.)shy\.test/.test('host' in seen ? seen.host : seen.name))).toEqual([]);
});

test('an opt-out list takes wildcards, and refuses a line that it cannot read', async () => {
  const path = join(scratchDirectory(), 'out.txt');
  writeFileSync(path, '# asked by mail\r\n*.One.example\r\nhttps://two.example/contact\r\n');
  expect(await readOptOuts(path)).toEqual(['one.example', 'two.example']);
  writeFileSync(path, '');
  expect(await readOptOuts(path)).toEqual([]);
  writeFileSync(path, 'one.example\nthe second one\n');
  await expect(readOptOuts(path)).rejects.toThrow('line 2');
  writeFileSync(path, 'one.example # by mail\ntwo.example # by phone\nthree.example four.example\n');
  await expect(readOptOuts(path)).rejects.toThrow('line 3');
});

test('a crawl sends only GET and says who runs it, and asks endpoints only when told to', async () => {
  const { lab, run } = await worldOf(publisher('a'), hub('b'));
  await run(['a.test', 'b.test'], { contact: 'https://crawler.example/about' });
  const requests = () => lab.requests.flatMap((seen) => (seen.protocol === 'https' ? seen : []));
  expect(new Set(requests().map(({ method }) => method))).toEqual(new Set(['GET']));
  for (const { headers } of requests()) expect(headers['user-agent']).toMatch(/^agent-assay\/.* \(\+https:\/\/crawler/);
  await run(['a.test'], { again: true, endpoints: true });
  expect(requests().map(({ method }) => method)).toContain('POST');
});

describe('Retry-After', () => {
  async function limited(reply: Route, times = 1) {
    const world = await worldOf(publisher('a'));
    let asked = 0;
    world.lab.site('a').handle(ZONE_PATH, () => (++asked <= times ? (reply ?? undefined) : undefined));
    const gaps = () => {
      const seen = world.requestsTo('a.test');
      return seen.flatMap(({ path, at }, index) => (path === ZONE_PATH ? (seen[index + 1]?.at ?? Infinity) - at : []));
    };
    return { ...world, gaps };
  }

  test('holds back every request to the host, and the request is sent again', async () => {
    const { run, gaps } = await limited({ status: 429, headers: { 'retry-after': '2' } });
    expect((await run(['a.test']))['a.test']?.verdict).toBe('pass');
    expect(gaps()[0]).toBeGreaterThan(1990);
  });

  test('that is missing gives waits that double', async () => {
    const { run, gaps } = await limited({ status: 429 }, 2);
    expect((await run(['a.test']))['a.test']?.verdict).toBe('pass');
    expect(gaps()[0]).toBeGreaterThan(990);
    expect(gaps()[1]).toBeGreaterThan(1990);
  });

  test('that is too long to sit out puts the target off until later in the run', async () => {
    const { run, gaps, notices } = await limited({ status: 503, headers: { 'retry-after': '6' } });
    expect((await run(['a.test'], { retries: 1 }))['a.test']?.verdict).toBe('pass');
    expect(notices).toContain('trying 1 undecided target again');
    expect(gaps()[0]).toBeGreaterThan(5990);
  });

  test('of an hour leaves the target inconclusive and the host alone', async () => {
    const { run, gaps } = await limited({ status: 429, headers: { 'retry-after': '3600' } });
    const rows = await run(['a.test'], { retries: 1 });
    expect(rows['a.test']).toMatchObject({ verdict: 'inconclusive', reason: 'rate-limited' });
    expect(gaps()).toEqual([Infinity]);
  });

  test.each([
    ['120', 120_000],
    ['Sun, 06 Nov 1994 08:49:37 GMT', 37_000],
    ['Sunday, 06-Nov-94 08:49:37 GMT', 37_000],
    ['Sun Nov  6 08:49:37 1994', 37_000],
    ['Sun, 06 Nov 1994 08:00:00 GMT', 0],
    ['99999999999999999999', 86_400_000],
    ['-1', undefined],
    ['soon', undefined],
  ])('is read from %s', (value, wait) => {
    expect(retryAfterOf({ headers: { 'retry-after': value, date: 'Sun, 06 Nov 1994 08:49:00 GMT' } })).toBe(wait);
  });
});

test('a busy host does not stall the targets behind it in the list', async () => {
  const tenants = Array.from({ length: 24 }, (_, index) => `t${index}`);
  const zones = tenants.map((name) => [`/${name}.json`, { json: { domain: `${name}.test`, records: [] } }]);
  const domains = [...tenants, 'last'].map((name) => `${name}.test`);
  const { run, requestsTo } = await worldOf(
    plainSite('busy', { http: Object.fromEntries(zones) }),
    ...tenants.map((name) => ({ name, dns: { '_agentroot TXT': `"v=ar1 manifest=https://busy.test/${name}.json"` } })),
    publisher('last'),
  );
  const rows = await run(domains, { rate: 4, concurrency: 4 });
  expect(new Set(verdictsOf(rows))).toEqual(new Set(['pass']));
  const [first] = requestsTo('last.test');
  const busy = requestsTo('busy.test');
  expect(busy).toHaveLength(tenants.length + 1);
  expect(busy.filter(({ at }) => at < (first?.at ?? Infinity)).length).toBeLessThan(tenants.length / 2);
});
