import fc from 'fast-check';
import { expect, it } from 'vitest';
import { auditSite, openAudit, replayOf, serveSite } from '../testing/loopback-audit.js';
import { EventStream, eventsIn, matchesEvent } from './event-stream.js';

const startStream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
const REPLY = { has: { id: 1 }, lacks: ['method'] };

it.each([
  [{ type: 'message', data: '{"id":1,"result":{}}' }, REPLY, true],
  [{ type: 'message', data: '{"id":1,"method":"ping"}' }, REPLY, false],
  [{ type: 'message', data: '{"id":"1"}' }, REPLY, false],
  [{ type: 'message', data: 'not JSON' }, REPLY, false],
  [{ type: 'message', data: '[]' }, { lacks: ['method'] }, false],
  [{ type: 'endpoint', data: '/post' }, { type: 'endpoint' }, true],
  [{ type: 'message', data: '/post' }, { type: 'endpoint' }, false],
])('matches %j against %j: %s', (event, match, expected) => {
  expect(matchesEvent(event, match)).toBe(expected);
});

it('cuts at the same events however the bytes are packed', async () => {
  const bytes = Buffer.from(
    '\ufeff: hi\r\n\r\nevent: a\r\ndata: é\r\n\r\ndata: 1\ndata: 2\n\nevent: b\ndata: ü\n\ndata: rest\n\n',
  );
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 }));
  const property = fc.asyncProperty(cuts, async (offsets) => {
    const starts = [0, ...offsets.sort((a, b) => a - b)];
    const stream = new EventStream(starts.map((start, index) => bytes.subarray(start, starts[index + 1])).values());
    const dataUntil = async (type) => eventsIn(await stream.readUntil({ type })).map(({ data }) => data);
    expect(await dataUntil('a')).toEqual(['é']);
    expect(await dataUntil('b')).toEqual(['1\n2', 'ü']);
    expect(await dataUntil('c')).toEqual(['rest']);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

it('stops at the matching event of a stream that stays open, and goes on to other requests', async () => {
  const { site, observer, recorder } = await auditSite(({ url }, response) =>
    url === '/json'
      ? response.end('{"id":1}')
      : startStream(response).write('data: {"id":1,"method":"ping"}\n\ndata: {"id":1}\n\ndata: later\n\n'),
  );
  const probe = (through) =>
    Promise.all(['/stream', '/json'].map((path) => through.send(site.url(path), { method: 'POST', until: REPLY })));
  const [streamed, plain] = await probe(observer);
  expect(streamed.problem).toBeUndefined();
  expect(streamed.events.map(({ data }) => data)).toEqual(['{"id":1,"method":"ping"}', '{"id":1}']);
  expect(plain.document.value).toEqual({ id: 1 });
  expect((await probe(replayOf(recorder)))[0]).toEqual(streamed);
});

it.each([
  ['timeout', { timeout: 0.5 }],
  ['limit-exceeded', { maxBytes: 5 }],
])('gives %s for a stream in which the event never comes', async (reason, limit) => {
  const { site, observer } = await auditSite((_, response) => startStream(response).write('data: other\n\n'));
  expect((await observer.send(site.url(), { until: REPLY, ...limit })).problem.reason).toBe(reason);
});

it('holds a stream open while POSTs are answered on it, and replays that', async () => {
  const streams = new Map();
  const site = await serveSite(({ url }, response) => {
    if (url === '/') return response.writeHead(307, { location: '/sse' }).end();
    if (url === '/sse')
      return streams.set(url, startStream(response)).get(url).write('event: endpoint\ndata: /post/\n\n');
    const stream = streams.get('/sse');
    stream.write(`data: {"id":${url.at(-1)}}\n\n`);
    if (url.endsWith('2')) stream.end();
    response.writeHead(202).end();
  });
  const converse = async (observer) => {
    const { opening, next } = await observer.holdStream('talk', site.url(), { until: { type: 'endpoint' } });
    const heard = [];
    for (const id of [1, 2]) {
      await observer.send(site.url(opening.events[0].data + id), { method: 'POST' });
      heard.push((await next({ has: { id } })).events);
    }
    return [...heard, (await next({})).events];
  };
  const { observer, recorder } = await openAudit();
  const heard = await converse(observer);
  expect(heard).toEqual([[{ type: 'message', data: '{"id":1}' }], [{ type: 'message', data: '{"id":2}' }], []]);
  expect(await converse(replayOf(recorder))).toEqual(heard);
  expect(site.requests).toHaveLength(4);
});

it('reports a held stream that is cut, falls silent, or never opened', async () => {
  const streams = new Map();
  const { site, observer } = await auditSite(({ url }, response) =>
    url === '/none'
      ? response.writeHead(404).end()
      : streams.set(url, startStream(response)).get(url).write('data: 1\n\n'),
  );
  const [cut, none] = await Promise.all(
    ['/cut', '/none', '/silent'].map((path) => observer.holdStream(path, site.url(path), { until: {} })),
  );
  streams.get('/cut').destroy();
  expect((await cut.next({})).problem.reason).toBe('connection-lost');
  expect((await none.next({})).problem.message).toBe('the event stream is not open');
  expect((await observer.send(site.url(), { resume: '/silent', until: {}, timeout: 0.1 })).problem.reason).toBe(
    'timeout',
  );
});
