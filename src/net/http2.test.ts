import { constants, createServer as createCleartextServer, createSecureServer } from 'node:http2';
import { createServer as createTcpServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { stoppedAfterUse } from '../testing/lifetime.js';
import { openAudit, replayOf, siteCertificate } from '../testing/loopback-audit.js';
import { listen } from '../testing/servers/scripted.js';

const ok = (_, response) => response.end('{"a":1}');

async function serve(handler, { both = false, ...options } = {}, server?) {
  const versions = [];
  server ??= createSecureServer({ ...siteCertificate, allowHTTP1: both }, (request, response) => {
    versions.push(request.httpVersion);
    request.on('error', () => {});
    handler(request, response);
  });
  const { port, sockets } = stoppedAfterUse(await listen(server));
  return { ...(await openAudit(options)), url: `https://example.test:${port}/`, sockets, versions };
}

async function fetchFrom(handler, options?) {
  const { observer, url } = await serve(handler, options);
  return observer.fetchJson(url);
}

describe('a server that speaks only HTTP/2', () => {
  it('is read over one connection, with its certificate, and replays', async () => {
    const { observer, recorder, url, sockets, versions } = await serve(ok);
    const fetched = await observer.fetchJson(url);
    expect(fetched).toMatchObject({ document: { value: { a: 1 } }, certificates: [{ der: expect.any(Buffer) }] });
    await observer.fetchJson(`${url}more`);
    expect(versions).toEqual(['2.0', '2.0']);
    // The first is the handshake that it refused.
    expect(sockets).toHaveLength(2);
    expect((await replayOf(recorder).fetchJson(url)).document.value).toEqual({ a: 1 });
  });

  it('gets a POST, with its body', async () => {
    const { observer, url } = await serve((request, response) => request.pipe(response));
    expect((await observer.send(url, { method: 'POST', body: '[2]' })).document.value).toEqual([2]);
  });

  it('is read when it says nothing of its protocol until it is offered HTTP/2', async () => {
    const http2 = createCleartextServer(ok).on('sessionError', () => {});
    const server = createTlsServer(siteCertificate, (socket) => http2.emit('connection', socket));
    const other = createTlsServer({ ...siteCertificate, ALPNProtocols: ['h2'] }, (socket) =>
      http2.emit('connection', socket),
    );
    const front = createTcpServer((socket) =>
      socket.once('data', (hello) => {
        socket.pause().unshift(hello);
        (hello.includes('http/1.1') ? server : other).emit('connection', socket);
      }),
    );
    const { observer, url } = await serve(ok, {}, front);
    expect((await observer.send(url, { method: 'POST', body: '{}' })).document?.value).toEqual({ a: 1 });
  });

  it.each([
    ['never replies', () => {}],
    ['never ends its body', (_, response) => response.write('{')],
  ])('times out when it %s', async (_, handler) => {
    expect((await fetchFrom(handler, { timeout: 1 })).problem).toMatchObject({ reason: 'timeout' });
  });

  it('is held to the size limit, after decompression', async () => {
    const bomb = gzipSync(Buffer.alloc(2 * LIMITS.bodyBytes));
    const { problem } = await fetchFrom((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb),
    );
    expect(problem.reason).toBe('limit-exceeded');
  });

  it.each([
    ['cancels the stream', ({ stream }) => stream.close(constants.NGHTTP2_CANCEL)],
    ['fails the stream', ({ stream }) => stream.destroy(new Error('failed'))],
    ['ends the session', ({ stream }) => stream.session.destroy()],
  ])('is not blamed for bad JSON when it %s half way', async (_, cut) => {
    const { problem } = await fetchFrom((request, response) => {
      response.writeHead(200, { 'content-length': 100 }).write('{"a":', () => cut(request));
    });
    expect(problem).toMatchObject({ outcome: 'inconclusive', reason: 'connection-lost' });
  });

  it('is dialled again once it has retired the connection', async () => {
    const sessions = [];
    const { observer, url } = await serve((request, response) => {
      sessions.push(request.stream.session);
      ok(request, response);
    });
    await observer.fetchJson(url);
    sessions[0].close();
    expect((await observer.fetchJson(`${url}more`)).document.value).toEqual({ a: 1 });
  });

  it('can redirect to a path in raw UTF-8', async () => {
    const location = Buffer.from('/é').toString('latin1');
    const { finalUrl } = await fetchFrom((request, response) =>
      request.url === '/' ? response.writeHead(302, { location }).end() : ok(request, response),
    );
    expect(new URL(finalUrl).pathname).toBe('/%C3%A9');
  });

  it('can hold an event stream open', async () => {
    let stream: Http2ServerResponse;
    const { observer, url } = await serve((_, response) => {
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      stream.write('data: one\n\n');
    });
    const held = await observer.holdStream('events', url, { until: {} });
    stream.write('data: two\n\n');
    expect([held.opening.events, (await held.next({})).events].flat().map(({ data }) => data)).toEqual(['one', 'two']);
  });

  it('is paced at each handshake and request', async () => {
    const turns = [];
    const politeness = {
      beforeConnecting: async () => void turns.push('connect'),
      beforeRequest: async () => void turns.push('request'),
    };
    await fetchFrom(ok, { politeness });
    expect(turns).toEqual(['connect', 'connect', 'request']);
  });

  it('is not dialled at a private address', async () => {
    const { observer, url, sockets } = await serve(ok, { allowPrivate: false });
    expect((await observer.fetchJson(url)).problem.reason).toBe('private-address');
    expect(sockets).toEqual([]);
  });
});

describe('a server that offers both', () => {
  it('is spoken to in HTTP/1.1, after one handshake', async () => {
    const { observer, url, versions, sockets } = await serve(ok, { both: true });
    await observer.fetchJson(url);
    expect([versions, sockets.length]).toEqual([['1.1'], 1]);
  });

  it.each([505, 426])('is spoken to in HTTP/2 once it has answered %i', async (status) => {
    const picky = (request, response) =>
      request.httpVersion === '2.0' ? ok(request, response) : response.writeHead(status).end();
    const { observer, url, versions } = await serve(picky, { both: true });
    expect((await observer.fetchJson(url)).document.value).toEqual({ a: 1 });
    await observer.fetchJson(`${url}more`);
    expect(versions).toEqual(['1.1', '2.0', '2.0']);
  });

  it('does not get a POST twice when it drops the connection', async () => {
    const { observer, url, versions } = await serve((request) => request.socket.destroy(), { both: true });
    expect((await observer.send(url, { method: 'POST', body: '{}' })).problem.reason).toBe('connection-lost');
    expect(versions).toEqual(['1.1']);
  });
});
