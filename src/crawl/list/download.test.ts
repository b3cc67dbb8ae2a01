import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { assay } from '../../testing/cli.js';
import { exported, plainSite, publisher, worldOf } from '../../testing/crawls.js';
import { readList } from '../../testing/lists.js';
import { startServe } from '../../testing/serve.js';

const LOCAL = { allowPrivate: true, resolver: ['127.0.0.1'] };
const REGISTRY = { ...LOCAL, listFormat: 'agentroot', rate: 0 };

async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, at: Date.now() });
    answer(response, new URL(request.url, 'http://mock.test'), requests.length);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

test('a URL is fetched through the lab, and resuming does not fetch it again', async () => {
  const { lab, db, run, requestsTo } = await worldOf(
    plainSite('lists', { http: { '/top.csv': { body: '1,a.test\n2,b.test\n' } } }),
  );
  const url = 'https://lists.test/top.csv?key=hidden';
  const stop = new AbortController();
  await expect(run(url, { signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) })).rejects.toThrow(
    'enough',
  );
  const { code, stderr } = await assay(['crawl', url, '--db', db, ...lab.flags]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('resuming crawl 1')]);
  expect((await exported(db)).map(({ domain }) => domain)).toEqual(['a.test', 'b.test']);
  expect(requestsTo('lists.test')).toHaveLength(1);
});

test('a redirect may tell the format, and a content coding is not undone twice', async () => {
  const { origin } = await serve((response, { pathname }) => {
    if (pathname === '/latest') return response.writeHead(302, { location: '/top.json.gz' }).end();
    response.writeHead(200, pathname === '/coded.csv.gz' ? { 'content-encoding': 'gzip' } : {});
    response.end(gzipSync(pathname === '/top.json.gz' ? '["a.test"]' : 'a.test\n'));
  });
  for (const path of ['/latest', '/coded.csv.gz'])
    expect((await readList(origin + path, LOCAL)).names).toEqual(['a.test']);
  await expect(readList(`${origin}/latest`, { ...LOCAL, allowPrivate: false })).rejects.toThrow('--allow-private');
});

test.each([
  [
    'is cut short',
    (response) => response.writeHead(200, { 'content-length': 99 }).write('a.test\n', () => response.destroy()),
    'cut short',
  ],
  ['has no end', (response) => response.socket.end('HTTP/1.0 200 OK\r\n\r\na.test\n'), 'where the reply ends'],
  ['stalls', (response) => response.write('a.test\n'), 'sent nothing for 2 s'],
  ['is a 404', (response) => response.writeHead(404).end('a.test\n'), 'answered 404'],
  ['asks for an hour', (response) => response.writeHead(429, { 'retry-after': 3600 }).end(), 'a wait of 3600 s'],
])('a download that %s is refused', async (_, answer, cause) => {
  const { origin } = await serve(answer);
  await expect(readList(`${origin}/list.txt`, { ...LOCAL, timeout: 2 })).rejects.toThrow(cause);
});

const DOMAINS = Array.from({ length: 250 }, (_, index) => `d${index}.test`);

function pageOf(page: number, more = {}) {
  const manifests = DOMAINS.slice(page * 100 - 100, page * 100).map((domain) => ({ domain, status: 'active' }));
  return JSON.stringify({ manifests, total: 250, page, limit: 100, pages: 3, ...more });
}

test('a registry is paged within its limits, and waited for when it says so', async () => {
  const { origin, requests } = await serve((response, { searchParams }, count) =>
    count === 2
      ? response.writeHead(429, { 'retry-after': 1 }).end()
      : response.end(pageOf(Number(searchParams.get('page')))),
  );
  expect((await readList(origin, REGISTRY)).names).toEqual(DOMAINS);
  expect(requests.map(({ url }) => url)).toEqual([1, 2, 2, 3].map((page) => `/api/manifests?page=${page}&limit=100`));
  for (const [index, least] of [190, 990, 190].entries()) {
    expect(requests[index + 1].at - requests[index].at).toBeGreaterThan(least);
  }
});

test.each([
  ['ignores the page', () => pageOf(1), 'page 2 repeats an earlier page'],
  ['stops early', (page) => pageOf(page, { pages: 2 }), 'gave 200 of the 250'],
  ['is none', () => '<html>', 'gives no list of publishers'],
])('a registry that %s is refused', async (_, reply, cause) => {
  const { origin } = await serve((response, { searchParams }) => response.end(reply(Number(searchParams.get('page')))));
  await expect(readList(origin, REGISTRY)).rejects.toThrow(cause);
});

test('our own registry is a list', async () => {
  const { lab, db, run } = await worldOf(publisher('one'), publisher('two'));
  await run(['one.test', 'two.test']);
  const { address } = await startServe(['--db', db, ...lab.flags]);
  const rows = await run(address, { listFormat: 'agentroot', db: `${db}.next` });
  expect(Object.values(rows).map(({ domain, verdict }) => `${domain} ${verdict}`)).toEqual([
    'one.test pass',
    'two.test pass',
  ]);
});
