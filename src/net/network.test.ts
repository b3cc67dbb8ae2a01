import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { NetworkFailure } from '../model/exchange.js';
import { auditSite, ok, openAudit, replayOf, serveSite } from '../testing/loopback-audit.js';
import { replyTo } from '../testing/servers/scripted.js';

const SECRET = 'c2VjcmV0/dG9rZW4+';

/** `/to/URL` redirects there; anything else is answered with what was sent, in every spelling. */
function echo({ url, headers }, response) {
  if (url.startsWith('/to/')) return response.writeHead(307, { location: url.slice(4) }).end();
  const json = JSON.stringify(headers);
  const fields = { 'set-cookie': 'session=from-the-server', 'x-echo': json, 'content-encoding': 'gzip' };
  response.writeHead(200, fields).end(gzipSync(json + encodeURIComponent(json) + json.replaceAll('/', '\\/')));
}

const sentTo = ({ requests }, name) => requests.map(({ headers }) => [headers.host.split(':')[0], headers[name]]);

describe('--header', () => {
  it('goes to the audited domain and hosts under it, and not along a redirect elsewhere', async () => {
    const { site, observer } = await auditSite(echo, { header: ['X-Stage: on'] });
    await observer.fetch(site.url(`/to/${site.url(`/to/${site.url('/', 'other.test')}`, 'api.example.test')}`));
    expect(sentTo(site, 'x-stage')).toEqual([
      ['example.test', 'on'],
      ['api.example.test', 'on'],
      ['other.test', undefined],
    ]);
  });

  it('stays out of evidence when echoed, as does Set-Cookie', async () => {
    const header = [`Authorization: Bearer ${SECRET}`, 'Cookie: a=our-cookie'];
    const { site, observer, recorder } = await auditSite(echo, { header });
    await observer.fetch(site.url());
    expect(site.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
    expect(JSON.stringify(recorder.evidence())).toContain('[redacted]');
    expect(JSON.stringify(recorder.evidence())).not.toMatch(/c2VjcmV0|dG9rZW4|our-cookie|from-the-server/);
  });

  it('replaces and removes our own headers', async () => {
    const { site, observer } = await auditSite(ok, { header: ['Host: staging.test', 'User-Agent:'] });
    for (const path of ['/a', '/b']) expect((await observer.fetch(site.url(path))).problem).toBeUndefined();
    expect(sentTo(site, 'user-agent')[1]).toEqual(['staging.test', undefined]);
  });
});

describe('a named credential', () => {
  const credentials = { TOKEN: `${SECRET}\n` };

  it('is sent only when named, across a redirect within the origin, and is recorded by name', async () => {
    const { site, observer, recorder } = await auditSite(echo, { credentials });
    await observer.fetch(site.url());
    const fetched = await observer.fetch(site.url('/to//end'), { credential: 'TOKEN' });
    const sent = site.requests.map(({ headers }) => headers.authorization);
    expect(sent).toEqual([undefined, `Bearer ${SECRET}`, `Bearer ${SECRET}`]);
    expect(JSON.stringify(recorder.evidence())).not.toMatch(/c2VjcmV0|dG9rZW4/);
    expect(await replayOf(recorder).fetch(site.url('/to//end'), { credential: 'TOKEN' })).toEqual(fetched);
  });

  it('is withheld, with the request, from other domains and redirected origins, or when not set', async () => {
    const { site, observer } = await auditSite(echo, { credentials });
    for (const [url, credential] of [
      [site.url('/', 'other.test'), 'TOKEN'],
      [site.url(`/to/${site.url('/', 'api.example.test')}`), 'TOKEN'],
      [site.url(), 'constructor'],
    ]) {
      const { problem } = await observer.fetch(url, { credential });
      expect(problem).toMatchObject({ outcome: 'inconclusive', reason: 'credential-withheld' });
    }
    expect(sentTo(site, 'authorization')).toEqual([['example.test', `Bearer ${SECRET}`]]);
  });
});

describe('the address guard', () => {
  it.each(['example.test', '127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'does not dial our loopback server as %s',
    async (host) => {
      const { site, observer } = await auditSite(ok, { allowPrivate: false });
      const { problem } = await observer.fetch(site.url('/', host));
      expect(problem.message).toMatch(/a loopback address; give --allow-private/);
      expect(site.sockets).toEqual([]);
    },
  );

  it('judges where --connect-to leads', async () => {
    const site = await serveSite(ok);
    const { observer } = await openAudit({ allowPrivate: false, connectTo: [`::127.0.0.1:${site.port}`] });
    expect((await observer.fetch('https://example.test/')).problem.reason).toBe('private-address');
    expect(site.sockets).toEqual([]);
  });

  it('dials the address that it vetted, though DNS would now give another', async () => {
    const site = await serveSite((_, response) => response.writeHead(200, { connection: 'close' }).end());
    let asked = 0;
    const dns = (query) =>
      replyTo(query, {
        answers: query.type === 'A' ? [{ name: query.name, type: 'A', data: `127.0.0.${++asked}` }] : [],
      });
    const { observer, recorder } = await openAudit({ dns });
    for (const path of ['/a', '/b']) await observer.fetch(site.url(path));
    expect(recorder.evidence().http.map(({ peer }) => peer)).toEqual(Array(2).fill(`127.0.0.1:${site.port}`));
  });
});

describe('requests out of turn', () => {
  it('lets one on its own connection outlast --timeout, while another overtakes it', async () => {
    let release = (_) => {};
    const released = new Promise((resolve) => (release = resolve));
    const { site, observer } = await auditSite(
      async ({ url }, response) => response.end(url === '/held' ? await released : '{}'),
      { timeout: 0.05, connectTo: ['::127.0.0.1:'] },
    );
    const held = observer.send(site.url('/held'), { ownConnection: true, timeout: 50 });
    expect((await observer.send(site.url(), { timeout: 50 })).problem).toBeUndefined();
    await sleep(100);
    release('1');
    expect((await held).document.value).toBe(1);
  });

  it('paces requests as the server sees them', async () => {
    const arrivals = [];
    const { site, observer } = await auditSite(
      (_, response) => response.end(String(arrivals.push(performance.now()))),
      { rate: 20 },
    );
    const start = performance.now();
    await Promise.all([1, 2, 3, 4, 5, 6].map((index) => observer.fetch(site.url(`/${index}`))));
    expect(arrivals[5] - start).toBeGreaterThan(240);
  });

  it('asks an injected Politeness, except for unpaced requests, and records its refusal', async () => {
    const site = await serveSite(ok);
    const calls = [];
    const politeness = {
      beforeConnecting: async (address) => void calls.push(address),
      async beforeRequest(host) {
        if (calls.push(host) > 2) throw new NetworkFailure('asked-to-wait', 'not yet');
      },
    };
    const { observer } = await openAudit({ politeness });
    await observer.send(site.url(), { unpaced: true, ownConnection: true });
    expect(calls).toEqual([]);
    await observer.fetch(site.url('/a'));
    expect(calls).toEqual(['127.0.0.1', 'example.test']);
    expect((await observer.fetch(site.url('/b'))).problem).toMatchObject({ reason: 'asked-to-wait' });
  });
});

describe('crawling', () => {
  it('gives its contact in the User-Agent', async () => {
    const { site, observer } = await auditSite(ok, { contact: 'https://crawler.test/' });
    await observer.fetch(site.url());
    expect(site.requests[0].headers['user-agent']).toMatch(/^agent-assay\/\S+ \(\+https:\/\/crawler.test\/\)$/);
  });

  it('lets a hook make its own request and refuse a redirect, and replays without the hook', async () => {
    const site = await serveSite((request, response) =>
      request.url === '/robots.txt' ? response.end('/private') : echo(request, response),
    );
    const intercept = async (request, send) => {
      const { response } = await send({ method: 'GET', url: site.url('/robots.txt') });
      const refused = new URL(request.url).pathname === response.body.toString();
      return refused ? { failure: { code: 'robots-disallow', message: 'no' } } : send(request);
    };
    const { observer, recorder } = await openAudit({ hooks: { intercept } });
    const fetched = await observer.fetch(site.url('/to//private'));
    expect(fetched.problem).toMatchObject({ outcome: 'inconclusive', reason: 'robots-disallow' });
    expect(site.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/to//private', '/robots.txt']);
    expect(recorder.evidence().http).toHaveLength(2);
    expect(await replayOf(recorder).fetch(site.url('/to//private'))).toEqual(fetched);
  });
});
