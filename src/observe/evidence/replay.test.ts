import { expect, it } from 'vitest';
import { sha256 } from '../../base/values.js';
import { auditSite, openAudit, replayOf, serveSite } from '../../testing/loopback-audit.js';
import { MissingExchange, Replayer } from './replayer.js';

/** No two of its replies are alike, so an exchange that is replayed for the wrong request shows. */
function counting() {
  let count = 0;
  return ({ url }, response) => {
    count++;
    if (url.startsWith('/moved')) response.writeHead(302, { location: '/' }).end();
    else response.end(Buffer.of(0xff, count));
  };
}

it('replays the same results whatever order they are asked for in', async () => {
  const { site, observer, recorder } = await auditSite(counting());
  const steps = [
    (observer) => observer.fetch(site.url()),
    (observer) => observer.fetch(site.url(), { method: 'GET' }),
    (observer) => observer.fetch(site.url(), { summarise: async (body) => body.length }),
    (observer) => observer.fetch(site.url(), { maxBytes: 9 }),
    (observer) => observer.fetch(site.url(), { mustFitIn: 9 }),
    (observer) => observer.fetch(site.url('/moved/a')),
    (observer) => observer.fetch(site.url('/moved/b')),
    (observer) => observer.fetch(site.url('/', 'wrong.test')),
    async (observer) => [await observer.send(site.url(), {}), await observer.send(site.url(), {})],
    (observer) => observer.addresses('example.test'),
    async (observer) => [observer.io.nonce('a'), observer.io.observedAt],
  ];
  const live = await Promise.all(steps.map((step) => step(observer)));
  const replay = replayOf(recorder);
  expect((await Promise.all(steps.toReversed().map((step) => step(replay)))).reverse()).toEqual(live);
});

it('lists exchanges in one order, with each certificate once', async () => {
  const site = await serveSite(counting());
  const record = async (paths) => {
    const { observer, recorder } = await openAudit();
    for (const path of paths) await observer.fetch(site.url(path));
    return recorder.evidence();
  };
  const [first, second] = [await record(['/a', '/b']), await record(['/b', '/a'])];
  expect(first.http.map(({ id }) => id)).toEqual(second.http.map(({ id }) => id));
  expect(Object.keys(first.certificates)).toHaveLength(first.http[0].certificates.length);
  expect(first.seed).not.toBe(second.seed);
});

it('keeps a summary and a digest in place of a body', async () => {
  const { site, observer, recorder } = await auditSite(counting());
  await observer.fetch(site.url(), { summarise: async () => ({ ok: true }) });
  expect(recorder.evidence().http[0].response).toMatchObject({
    body: '{"ok":true}',
    summaryOf: sha256(Buffer.of(0xff, 1)),
  });
});

it('stops at an exchange that is missing, damaged, or posing as another', async () => {
  const { site, observer, recorder } = await auditSite(counting());
  await observer.fetch(site.url());
  const evidence = recorder.evidence();
  const [exchange] = evidence.http;
  const posing = { ...exchange, request: { ...exchange.request, url: site.url('/other') } };
  const damaged = { ...evidence, http: [posing], dns: evidence.dns.map((answer) => ({ ...answer, wire: 'AAAA' })) };
  await expect(new Replayer(damaged, 0).http(exchange.request)).rejects.toThrow(MissingExchange);
  await expect(new Replayer(damaged, 0).dns(evidence.dns[0].question)).rejects.toThrow(MissingExchange);
  const uncertified = { ...evidence, certificates: {} };
  await expect(new Replayer(uncertified, 0).http(exchange.request)).rejects.toThrow(MissingExchange);
  expect((await new Replayer(damaged, 0, 'inconclusive').http(exchange.request)).failure.code).toBe('not-recorded');
});
