import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { packagePath } from '../../base/package.js';
import { assay, scratchDirectory } from '../../testing/cli.js';
import { exported, indexed, launch, whenDone, ZONE_PATH } from '../../testing/crawls.js';
import { registryIn } from '../../testing/registries.js';
import { startPublishers, zoneFileOf } from '../../testing/servers/publishers.js';
import { namesOf, SALES_HOST, startSites } from '../../testing/servers/sites.js';

const UNPACED = ['--rate', '0', '--ip-rate', '0'];
const spread = (index) => `127.0.0.${1 + (index % 20)}`;

/** Those named `file…` publish a zone file, with no DNS record. */
async function worldOf(domains, plan = {}) {
  const publishers = domains.filter((domain) => domain.startsWith('file'));
  const files = Object.fromEntries(publishers.map((domain) => [domain + ZONE_PATH, zoneFileOf(domain)]));
  const sites = await startSites(domains, { ...plan, files: { ...files, ...plan.files } });
  onTestFinished(sites.stop);
  const [list, db] = ['list', 'crawl.db'].map((name) => join(scratchDirectory(), name));
  writeFileSync(list, domains.join('\n'));
  return {
    ...{ sites, db },
    args: (...more) => ['crawl', list, '--db', db, ...more, ...sites.flags, ...UNPACED, '--retries', '0'],
    requestsTo: (host) =>
      sites.nginx.accessLog().flatMap((line) => (line.includes(` ${host} `) ? [line.split(' ')] : [])),
    rows: async () => (await exported(db)).map(({ verdict, reason }) => `${verdict} ${reason}`),
  };
}

/** What a crawl makes of a sound zone file that has no record. */
const FOUND = 'fail no-record';

describe('a site with no record', () => {
  test('is not followed to a sales page, but is to its document', async () => {
    const moved = 'parked-publisher.crawl.test';
    const world = await worldOf([...namesOf('parked', 5), moved], {
      files: { [`${SALES_HOST}/f/1.json`]: zoneFileOf(moved) },
      directives: `set $place $host$uri; if ($place = ${moved}${ZONE_PATH}) { return 302 https://${SALES_HOST}/f/1.json; }`,
    });
    await assay(world.args());
    expect(await world.rows()).toEqual([FOUND, ...Array(5).fill('absent sent-elsewhere')]);
    const reached = world.requestsTo(SALES_HOST).map((fields) => fields[5]);
    expect(reached.filter((path) => path.includes('domain=') && !path.includes(moved))).toEqual([]);
  });

  test('is found with every profile by a hosted card alone, though all its other paths are parked', async () => {
    const [domain] = namesOf('parked', 1);
    const card = { name: 'test.crawl/shop', version: '1.0.0', description: 'A shop' };
    const world = await worldOf(namesOf('parked', 2), {
      files: { [`${SALES_HOST}/mcp/server-card`]: JSON.stringify(card) },
      directives: `set $place $host$uri; if ($place = ${domain}/.well-known/mcp/server-card.json) { return 302 https://${SALES_HOST}/mcp/server-card; }`,
    });
    await assay(world.args('--profile', 'all'));
    const [publisher, parked] = await exported(world.db);
    expect(publisher.profiles.map(({ id }) => id)).toEqual(['cards']);
    expect(parked).toMatchObject({ verdict: 'absent', reason: 'sent-elsewhere' });
  });

  test('keeps an audit out by the robots.txt that it redirects to', async () => {
    const world = await worldOf(namesOf('file', 1), {
      files: { [`${SALES_HOST}/rules`]: 'User-agent: *\nDisallow: /' },
      directives: `set $place $host$uri; if ($place ~ ^file.*/robots.txt) { return 302 https://${SALES_HOST}/rules; }`,
    });
    await assay(world.args());
    expect(await world.rows()).toEqual(['excluded robots-disallow']);
  });

  test('has only the start of a long page read, while an audit records all of it', async () => {
    const publisher = 'shop-publisher.crawl.test';
    const world = await worldOf([publisher, 'shop0.crawl.test'], {
      files: { [publisher + ZONE_PATH]: zoneFileOf(publisher) },
    });
    await assay(world.args());
    expect(await world.rows()).toEqual([FOUND, 'absent html-page']);
    const connections = world.requestsTo('shop0.crawl.test').map((fields) => fields[1]);
    expect(new Set(connections).size).toBe(connections.length);
    const { stdout } = await assay(['export', '--db', world.db, '--report', publisher]);
    const pages = JSON.parse(stdout).evidence.http.filter(({ request }) => !request.url.endsWith(ZONE_PATH));
    expect(pages.map(({ response }) => response.body.length > 2e6 || response.oversized)).toEqual([true, true]);
    expect(stdout).not.toMatch(/"skim/);
  });
});

/** The way to nginx, which can be cut. */
async function routeTo({ port }) {
  const sockets = new Set();
  const server = createServer((client) => {
    const upstream = connect(port, '127.0.0.1');
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}));
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const own = server.address().port;
  const cut = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(cut);
  return { flags: ['--connect-to', `:443::${own}`], cut, mend: () => server.listen(own, '127.0.0.1') };
}

describe('an outage of HTTPS alone', () => {
  test('pauses the crawl, which then stores what an undisturbed one does', async () => {
    const world = await worldOf([...namesOf('plain', 150), ...namesOf('file', 20)]);
    const route = await routeTo(world.sites.nginx);
    const crawl = launch(world.args(...route.flags, '--concurrency', '4'));
    await whenDone(world.db, 5);
    route.cut();
    await crawl.says('gave no answer over HTTPS; pausing');
    route.mend();
    await crawl.says('HTTPS works again');
    await whenDone(world.db, 170);
    expect(await world.rows()).toEqual([...Array(20).fill(FOUND), ...Array(150).fill('absent not-found')]);
  });

  test('stops a crawl that no server has answered, unless it is told to believe them', async () => {
    const world = await worldOf(namesOf('file', 30));
    const route = await routeTo(world.sites.nginx);
    route.cut();
    expect(await assay(world.args(...route.flags, '--patience', '1'))).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("check this machine's network"),
    });
    expect(await world.rows()).toEqual([]);
    expect((await assay(world.args(...route.flags, '--patience', '0'))).code).toBe(0);
    expect(await world.rows()).toEqual(Array(30).fill('absent connection-refused'));
  });

  test('is not a run of dead servers, even in a resumed crawl that has only those left', async () => {
    const [live, dead] = [namesOf('plain', 5), namesOf('unplugged', 30)];
    const world = await worldOf([...live, ...dead]);
    const route = await routeTo(world.sites.nginx);
    route.cut();
    const rules = dead.flatMap((domain) => ['--connect-to', domain + route.flags[1]]);
    const args = world.args(...rules).with(1, '-');
    await assay(args, { input: live.join('\n') });
    const { code, stderr } = await assay(args, { input: [...live, ...dead].join('\n') });
    expect([code, stderr]).toEqual([0, expect.not.stringContaining('pausing')]);
    expect((await world.rows()).slice(5)).toEqual(Array(30).fill('absent connection-refused'));
  });
});

describe('too few file descriptors', () => {
  const limited = (most, args, node = []) =>
    spawnSync(
      'sh',
      ['-c', `ulimit -n ${most}; exec "$@"`, 'sh', process.execPath, ...node, packagePath('dist/cli/main.js'), ...args],
      {
        encoding: 'utf8',
      },
    );

  test('slow a crawl, and hide no publisher', async () => {
    const world = await worldOf(namesOf('file', 150));
    const { status, stderr } = limited(64, world.args().concat('--rate', '4'));
    expect([status, stderr]).toEqual([0, expect.stringContaining('run out of file descriptors')]);
    expect(stderr).not.toContain('a bug in this tool');
    expect(await world.rows()).toEqual(Array(150).fill(FOUND));
  });

  test('leave a check inconclusive, and never absent', async () => {
    const [domain] = namesOf('file', 1);
    const { sites } = await worldOf([domain]);
    // Node needs more descriptors to start than a check does, so they are used up just as it connects.
    const hook = `import fs from 'node:fs'; import tls from 'node:tls';
      const { connect } = tls;
      tls.connect = (...args) => {
        const taken = [];
        try { for (;;) taken.push(fs.openSync('/dev/null')); } catch {}
        return connect(...args).once('error', () => taken.forEach((file) => fs.closeSync(file)));
      };`;
    const args = ['check', domain, '--format', 'json', ...sites.flags];
    const { status, stdout, stderr } = limited(256, args, [
      '--import',
      `data:text/javascript,${encodeURIComponent(hook)}`,
    ]);
    expect(status, stderr).toBe(3);
    const findings = JSON.parse(stdout).results.flatMap((result) => result.findings);
    expect(findings).toContainEqual(expect.objectContaining({ reason: 'out-of-files', trouble: 'ours' }));
  });
});

describe('a wrong clock', () => {
  const clockAhead = (days) => ({
    env: {
      LD_PRELOAD: '/usr/$LIB/faketime/libfaketimeMT.so.1',
      FAKETIME: `${days}d`,
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
    },
  });

  test.each([
    ['+400', '400 days ahead of', spread],
    ['-3', '3 days behind', undefined],
  ])('of %s days stops the crawl, and the index stays', async (days, words, addressOf) => {
    const publishers = await startPublishers({ count: 20, addressOf });
    onTestFinished(publishers.stop);
    const db = join(scratchDirectory(), 'crawl.db');
    const args = [
      'crawl',
      '-',
      '--db',
      db,
      '--again',
      '--patience',
      '1',
      ...publishers.flags(publishers.nsd.address),
      ...UNPACED,
    ];
    const input = publishers.domains.join('\n');
    await assay(args, { input });
    const before = await indexed(db);
    expect(before).toHaveLength(20);
    expect(await assay(args, { input, ...clockAhead(days) })).toMatchObject({
      code: 3,
      stderr: expect.stringContaining(`this machine's clock is ${words}`),
    });
    expect([await exported(db), await indexed(db)]).toEqual([[], before]);
  });

  test('leaves the entries of a registry in its index', async () => {
    const { nsd, nginx, domains, stop } = await startPublishers({ count: 2 });
    onTestFinished(stop);
    const options = { resolver: [nsd.address], ca: nginx.ca, connectTo: [nginx.connectTo], allowPrivate: true };
    const world = { lab: { options }, db: join(scratchDirectory(), 'registry.db') };
    const before = await registryIn(world);
    await before.check(domains[0]);
    await before.registry.close(0);
    // Only the process that audits gets it.
    for (const variable of Object.entries(clockAhead('+400').env)) vi.stubEnv(...variable);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { check, index } = await registryIn(world);
    expect(await check(domains[0])).toMatchObject({ verdict: 'inconclusive', reason: 'clock-in-doubt' });
    expect(index.standing(domains[0])).toMatchObject({ state: 'pending', entries: 5 });
  });

  test('fails nobody where servers are too few to tell', async () => {
    const world = await worldOf(namesOf('file', 2));
    await assay(world.args(), clockAhead('+400'));
    expect(await world.rows()).toEqual(Array(2).fill('inconclusive clock-in-doubt'));
  });

  test('of a few servers stops nothing, even at the head of the list', async () => {
    const world = await worldOf([...namesOf('file', 4), ...namesOf('plain', 30)], {
      addressOf: spread,
      directives: `location = /robots.txt { if ($host ~ ^file) { proxy_pass http://127.0.0.1:${await serverOf1999()}; } proxy_pass_header Date; }`,
    });
    const { code, stderr } = await assay(world.args());
    expect([code, stderr]).toEqual([0, expect.not.stringContaining('clock')]);
    expect(await world.rows()).toEqual([...Array(4).fill(FOUND), ...Array(30).fill('absent not-found')]);
  });
});

async function serverOf1999() {
  const server = createHttpServer((_, reply) => reply.writeHead(404, { date: 'Fri, 01 Jan 1999 00:00:00 GMT' }).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}
