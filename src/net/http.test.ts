import { randomBytes } from 'node:crypto';
import { createServer as createPlainServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { stoppedAfterUse } from '../testing/lifetime.js';
import {
  auditSite,
  authority,
  ok,
  openAudit,
  replayOf,
  serveSite,
  siteCertificate,
} from '../testing/loopback-audit.js';
import { issueCertificate } from '../testing/servers/certificates.js';
import { answerFrom, listen } from '../testing/servers/scripted.js';

async function fetchFrom(handler, options = {}, tls = {}) {
  const { site, observer, recorder } = await auditSite(handler, options, tls);
  return { ...(await observer.fetchJson(site.url())), site, recorder };
}

async function fetchFromServer(server, options = {}) {
  const { port } = stoppedAfterUse(await listen(server));
  return (await openAudit(options)).observer.fetchJson(`https://example.test:${port}/`);
}

const rawTls = (onRequest) =>
  createTlsServer(siteCertificate, (socket) => socket.on('error', () => {}).once('data', () => onRequest(socket)));

function repeatUntilClosed(stream, bytes, pause) {
  const timer = setInterval(() => stream.writableNeedDrain || stream.write(bytes), pause);
  stream.on('close', () => clearInterval(timer));
}

function encoded(coding, body, status = 200) {
  return (_, response) => response.writeHead(status, { 'content-encoding': coding }).end(body);
}

describe('bodies', () => {
  it.each([
    ['gzip', gzipSync],
    ['GZIP', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
    ['utf-8', (text) => text],
  ])('reads Content-Encoding: %s', async (coding, compress) => {
    expect((await fetchFrom(encoded(coding, compress('{"a":"é"}')))).document.value).toEqual({ a: 'é' });
  });

  it.each([
    ['gzip', gzipSync],
    ['br', (bytes) => brotliCompressSync(bytes, { params: { 1: 1 } })],
  ])('caps a %s body after decompression', async (coding, compress) => {
    const { problem, response } = await fetchFrom(encoded(coding, compress(Buffer.alloc(8 * LIMITS.bodyBytes))));
    expect(problem).toMatchObject({ outcome: 'inconclusive', reason: 'limit-exceeded' });
    expect(response.body).toHaveLength(0);
  });

  it('gives up on an endless body', async () => {
    const { problem } = await fetchFrom((_, response) => repeatUntilClosed(response, Buffer.alloc(2 ** 20), 1));
    expect(problem.reason).toBe('limit-exceeded');
  });

  it('gives up on endless gzip that decompresses to nothing', async () => {
    const nothing = Buffer.concat(Array(1000).fill(gzipSync('')));
    const { site, observer } = await auditSite((_, response) =>
      repeatUntilClosed(response.writeHead(200, { 'content-encoding': 'gzip' }), nothing, 1),
    );
    expect((await observer.fetch(site.url(), { maxBytes: 50_000 })).problem.reason).toBe('limit-exceeded');
  });

  it("takes a body of exactly a protocol's limit, and fails one byte more", async () => {
    const { site, observer } = await auditSite((_, response) => response.end('12345'));
    expect((await observer.fetch(site.url(), { mustFitIn: 5 })).problem).toBeUndefined();
    expect((await observer.fetch(site.url(), { mustFitIn: 4 })).problem).toMatchObject({ outcome: 'fail' });
  });

  it.each([
    ['plain text', '{"a":1}'],
    ['half of the gzip data', gzipSync('{"a":1}').subarray(0, 14)],
  ])('names %s labelled gzip', async (_, body) => {
    expect((await fetchFrom(encoded('gzip', body))).problem).toMatchObject({ reason: 'bad-compression' });
  });

  it('keeps the status of an error page that is wrongly labelled gzip', async () => {
    const { problem } = await fetchFrom(encoded('gzip', 'later', 503));
    expect(problem).toMatchObject({ outcome: 'inconclusive', reason: 'unavailable' });
  });

  it('calls an empty body empty, even when labelled gzip', async () => {
    expect((await fetchFrom(encoded('gzip', ''))).problem.reason).toBe('empty-body');
  });

  it('keeps a byte order mark and invalid UTF-8 as they came', async () => {
    const body = Buffer.from('\xef\xbb\xbf"\xe9"', 'latin1');
    const fetched = await fetchFrom((_, response) => response.end(body));
    expect(fetched.response.body).toEqual(body);
    expect(fetched.problem.reason).toBe('not-utf8');
  });

  it('stops asking once the audit has used its bytes, except to clean up', async () => {
    const { site, observer } = await auditSite((_, response) => response.end(Buffer.alloc(LIMITS.bodyBytes + 1)));
    const fitting = LIMITS.auditBytes / LIMITS.bodyBytes + 1;
    for (let index = 0; index < fitting; index++) await observer.fetch(site.url(`/${index}`));
    expect((await observer.fetch(site.url())).problem.message).toContain('bytes of HTTP bodies in one audit');
    expect(site.requests).toHaveLength(fitting);
    await observer.send(site.url(), { method: 'DELETE', cleansUp: true });
    expect(site.requests).toHaveLength(fitting + 1);
  });
});

describe('replies that never finish, or are not HTTP', () => {
  const OK = 'HTTP/1.1 200 OK\r\n';
  const CLOSING = `${OK}connection: close\r\n`;

  it.each([
    ['silence', '', ''],
    ['dripped headers', OK, 'x: y\r\n'],
    ['a dripped body', `${OK}content-length: 100000\r\n\r\n`, ' '],
    ['dripped gzip', `${OK}content-encoding: gzip\r\n\r\n`, gzipSync(' ')],
    ['endless interim replies', '', 'HTTP/1.1 103 Early Hints\r\n\r\n'],
  ])('holds one deadline against %s', async (_, start, drip) => {
    const server = rawTls((socket) => {
      socket.write(start);
      repeatUntilClosed(socket, drip, 20);
    });
    const { problem } = await fetchFromServer(server, { timeout: 0.7, connectTo: ['::127.0.0.1:'] });
    expect(problem).toMatchObject({ outcome: 'inconclusive', reason: 'timeout' });
  });

  it.each([
    ['nothing', '', 'connection-lost'],
    ['half of the headers', `${OK}content-`, 'connection-lost'],
    ['less than Content-Length', `${OK}content-length: 9\r\n\r\n{}`, 'connection-lost'],
    ['less than Content-Length, closing', `${CLOSING}content-length: 9\r\n\r\n{}`, 'connection-lost'],
    ['no last chunk', `${OK}transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n`, 'connection-lost'],
    ['no last chunk, closing', `${CLOSING}transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n`, 'connection-lost'],
    ['cut-off gzip', `${OK}content-encoding: gzip\r\ncontent-length: 99\r\n\r\n\x1f\x8b`, 'connection-lost'],
    ['another protocol', 'SSH-2.0-OpenSSH_9.2\r\n', 'bad-http'],
    ['two lengths', `${OK}content-length: 2\r\ncontent-length: 3\r\n\r\n{} `, 'connection-lost'],
    ['a space in a header name', `${OK}a b: c\r\n\r\n`, 'bad-http'],
    ['a bad chunk size', `${OK}transfer-encoding: chunked\r\n\r\nzz\r\n`, 'bad-http'],
    ['huge headers', `${OK}x: ${'y'.repeat(100_000)}\r\n\r\n`, 'limit-exceeded'],
    ['an upgrade', 'HTTP/1.1 101 Switching\r\nupgrade: x\r\nconnection: upgrade\r\n\r\n', 'connection-lost'],
    ['a body that ends with the connection', 'HTTP/1.0 200 OK\r\n\r\n{}', undefined],
    ['early hints first', `HTTP/1.1 103 Early Hints\r\n\r\n${OK}content-length: 2\r\n\r\n{}`, undefined],
  ])('reads %s', async (_, reply, reason) => {
    const { problem } = await fetchFromServer(rawTls((socket) => socket.end(reply, 'latin1')));
    expect(problem?.reason).toBe(reason);
  });

  it.each([70_000, 3_000_000])('reads %i compressed bytes whole when the server closes at once', async (size) => {
    const body = randomBytes(size);
    const head = Buffer.from(`${CLOSING}content-encoding: gzip\r\n\r\n`);
    const { response } = await fetchFromServer(rawTls((socket) => socket.end(Buffer.concat([head, gzipSync(body)]))));
    expect(response.body.equals(body)).toBe(true);
  });

  it('gives an outcome that replays, whatever is sent and however it ends', async () => {
    const status = fc.constantFrom(100, 101, 103, 200, 200, 200, 204, 304, 307, 999, '099', 'x');
    const field = fc.constantFrom(
      ...['content-length: 2', 'content-length: 99', 'transfer-encoding: chunked', 'connection: close', 'location: /'],
      ...['connection: upgrade', 'upgrade: x', 'content-encoding: br', 'content-encoding: gzip'],
      ...['keep-alive: timeout=0', 'content-type: text/event-stream'],
    );
    const body = fc.constantFrom('', '{}', '2\r\n{}\r\n0\r\n\r\n', 'data: 1\n\n', '\0\xff', 'x'.repeat(200_000));
    const message = fc
      .tuple(status, fc.array(field, { maxLength: 3 }), body)
      .map(([code, fields, text]) => [`HTTP/1.1 ${code} X`, ...fields, '', text].join('\r\n'));
    let script = {};
    const server = rawTls((socket) => socket.write(script.messages.join(''), 'latin1', () => socket[script.end]()));
    const { port } = stoppedAfterUse(await listen(server));
    const { observer, recorder } = await openAudit();
    const ask = (through, index) => through.send(`https://example.test:${port}/${index}`, { until: {} });
    const live = [];
    const scripts = fc.record({
      messages: fc.array(message, { maxLength: 3 }),
      end: fc.constantFrom('end', 'destroy'),
    });
    for (script of fc.sample(scripts, { seed: 1, numRuns: 300 })) live.push(await ask(observer, live.length));

    const replay = replayOf(recorder);
    for (const [index, { problem, evidence }] of live.entries()) {
      expect(problem?.message ?? '').not.toMatch(/cannot reach|--timeout/);
      expect(await ask(replay, index)).toMatchObject({ evidence, ...(problem && { problem }) });
    }
  });

  it('joins repeated headers, and treats any header name as data', async () => {
    const reply = `${OK}a: 1\r\nA: 2\r\n__proto__: x\r\nconstructor: y\r\ncontent-length: 2\r\n\r\n{}`;
    const { response } = await fetchFromServer(rawTls((socket) => socket.end(reply)));
    expect(response.headers).toMatchObject({ a: '1, 2', constructor: 'y' });
  });
});

describe('handshakes', () => {
  it('ends a stalled handshake, and does not wait for that origin again', async () => {
    const server = stoppedAfterUse(await listen(createTcpServer()));
    const { observer } = await openAudit({ timeout: 0.5, connectTo: [`::127.0.0.1:${server.port}`] });
    for (const path of ['a', 'b']) {
      expect((await observer.fetch(`https://example.test/${path}`)).problem.reason).toBe('timeout');
    }
    expect(server.sockets.length).toBeLessThan(2);
  });

  it('abandons a handshake when the audit is closed', async () => {
    const { observer, transport } = await openAudit({ timeout: 600 });
    const { port } = stoppedAfterUse(await listen(createTcpServer(() => transport.close())));
    expect((await observer.fetch(`https://example.test:${port}/`)).problem.message).toBe('the run was stopped');
  });

  it('names plain HTTP on the TLS port', async () => {
    expect((await fetchFromServer(createPlainServer(ok))).problem.message).toContain('does not speak TLS');
  });

  it('names a server with nothing newer than TLS 1.1', async () => {
    const { problem } = await fetchFrom(ok, {}, { minVersion: 'TLSv1', maxVersion: 'TLSv1.1' });
    expect(problem).toMatchObject({ outcome: 'fail', reason: 'tls-handshake' });
  });

  it('names a demand for a client certificate as a cause', async () => {
    const { problem } = await fetchFrom(ok, {}, { requestCert: true, maxVersion: 'TLSv1.2' });
    expect(problem.message).toContain('client certificate');
  });

  const names = ['example.test'];
  it.each([
    ['certificate-expired', /example.test expired on 20/, { names, issuer: authority, days: [-9, -1] }],
    ['certificate-untrusted', /not valid before/, { names, issuer: authority, days: [1, 9] }],
    ['certificate-name-mismatch', /for www.example.test/, { names: ['www.example.test'], issuer: authority }],
    ['certificate-untrusted', /self-signed/, { names }],
  ])('names %s (%s), records the chain and sends nothing', async (reason, message, wanted) => {
    const { problem, site, recorder } = await fetchFrom(ok, {}, await issueCertificate(wanted));
    expect(problem).toMatchObject({ outcome: 'fail', reason, message: expect.stringMatching(message) });
    expect(recorder.evidence().http[0].certificates).not.toHaveLength(0);
    expect(site.requests).toEqual([]);
  });

  it.each([
    ['is served', { issuer: authority }, true, undefined],
    ['is left out', { issuer: authority }, false, /serve the full chain/],
    ['has expired', { issuer: authority, days: [-9, -1] }, true, /an issuer of .* has expired/],
    ['is an unknown root', {}, true, /not trusted/],
  ])('judges a certificate whose issuer %s', async (_, wanted, served, message) => {
    const issuer = await issueCertificate(wanted);
    const { cert, key } = await issueCertificate({ names, issuer });
    const { problem } = await fetchFrom(ok, {}, { key, cert: served ? cert + issuer.cert : cert });
    expect(problem?.message).toEqual(message && expect.stringMatching(message));
  });

  it('does not trust the test CA without --ca', async () => {
    expect((await fetchFrom(ok, { ca: undefined })).problem.message).toContain('--ca');
  });
});

describe('connections', () => {
  it('reuses one for an origin, through errors and redirects', async () => {
    const { site, observer } = await auditSite(({ url }, response) =>
      response.writeHead(Number(url.slice(1)), { location: '/200' }).end('text'),
    );
    await Promise.all([200, 404, 302, 500, 204].map((status) => observer.fetch(site.url(`/${status}`))));
    expect([site.requests.length, site.sockets.length]).toEqual([6, 1]);
  });

  it('dials again after Connection: close, for a POST too', async () => {
    const { site, observer } = await auditSite((_, response) =>
      response.writeHead(200, { connection: 'close' }).end('{}'),
    );
    const sent = await Promise.all(['a', 'b', 'c'].map((body) => observer.send(site.url(), { method: 'POST', body })));
    expect(sent.map(({ problem }) => problem)).toEqual([undefined, undefined, undefined]);
    expect(site.sockets).toHaveLength(3);
  });

  it.each([
    ['GET', undefined, 3],
    ['POST', 'connection-lost', 2],
  ])('repeats only a GET that meets a stale connection: %s', async (method, reason, requests) => {
    const { site, observer } = await auditSite(({ socket }, response) =>
      site.requests.length === 2 ? socket.destroy() : response.end('{}'),
    );
    await observer.fetch(site.url());
    expect((await observer.send(site.url('/next'), { method })).problem?.reason).toBe(reason);
    expect(site.requests).toHaveLength(requests);
  });

  it('dials again when the server hangs up straight after a reply that promised to stay', async () => {
    const { port } = stoppedAfterUse(await listen(rawTls((socket) => socket.end('HTTP/1.1 204 OK\r\n\r\n'))));
    const { observer } = await openAudit();
    for (let round = 0; round < 30; round++) {
      expect((await observer.send(`https://example.test:${port}/`, {})).response.status).toBe(204);
    }
  });

  it('closes its sockets with the audit, whatever Keep-Alive says', async () => {
    const { site, observer, transport } = await auditSite(ok, {}, { keepAliveTimeout: 300_000 });
    await observer.fetch(site.url());
    await transport.close();
    await expect.poll(() => site.sockets[0].destroyed, { timeout: 30_000 }).toBe(true);
    expect((await observer.fetch(site.url('/later'))).problem.message).toBe('the run was stopped');
  });

  it('tries the next address when one refuses, and is inconclusive when all do', async () => {
    const site = await serveSite(ok, {}, '127.0.0.3');
    const at = (name, data) => ({ name, type: 'A', data });
    const records = [at('example.test', '127.0.0.2'), at('example.test', '127.0.0.3'), at('other.test', '127.0.0.2')];
    const { observer } = await openAudit({ dns: answerFrom(records) });
    expect((await observer.fetch(site.url())).problem).toBeUndefined();
    expect((await observer.fetch(site.url('/', 'other.test'))).problem).toMatchObject({
      outcome: 'inconclusive',
      reason: 'connection-refused',
    });
  });

  it("follows --connect-to, with the URL's own name in SNI, Host and the certificate check", async () => {
    const site = await serveSite(ok);
    const { observer, queries } = await openAudit({ connectTo: [`:443:127.0.0.1:${site.port}`] });
    expect((await observer.fetch('https://example.test/')).problem).toBeUndefined();
    expect((await observer.fetch('https://wrong.test/')).problem.reason).toBe('certificate-name-mismatch');
    expect(site.requests.map(({ headers, socket }) => [headers.host, socket.servername])).toEqual([
      ['example.test', 'example.test'],
    ]);
    expect(queries).toEqual([]);
  });
});
