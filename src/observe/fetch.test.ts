import { expect, it } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { auditSite } from '../testing/loopback-audit.js';

async function fetchWith(replyFor, options = {}) {
  const { site, observer } = await auditSite(({ url }, response) => {
    const [status, headers, body = '{}'] = replyFor(url);
    response.writeHead(status, headers).end(body);
  });
  return { ...(await observer.send(site.url(), options)), requests: site.requests };
}

it.each([
  ['http://example.test:8080/', 'plain-http'],
  ['ftp://example.test/', 'not-a-web-url'],
  ['data:application/json,{}', 'not-a-web-url'],
  ['https://[', 'not-a-web-url'],
  ['https://user:word@example.test/', 'credentials-in-url'],
  ['/', 'redirect-loop'],
  ['/#again', 'redirect-loop'],
  ['', 'redirect-loop'],
])('does not follow a redirect to %j', async (location, reason) => {
  const { problem, requests } = await fetchWith(() => [302, { location }]);
  expect(problem).toMatchObject({ outcome: 'fail', reason });
  expect(requests).toHaveLength(1);
});

it('follows redirects up to its limit, and blames no one past it', async () => {
  const chain = (hops) => (path) => (path.length > hops ? [200] : [301, { location: `${path}x` }]);
  expect((await fetchWith(chain(LIMITS.redirects))).document.value).toEqual({});
  const { problem } = await fetchWith(chain(LIMITS.redirects + 1));
  expect(problem).toMatchObject({ outcome: 'inconclusive', reason: 'too-many-redirects' });
});

it('reads raw UTF-8 in Location', async () => {
  const location = Buffer.from('/é').toString('latin1');
  const { finalUrl } = await fetchWith((path) => (path === '/' ? [302, { location }, Buffer.of()] : [200]));
  expect(finalUrl).toMatch(/\/%C3%A9$/);
});

it.each([
  [301, ['POST']],
  [308, ['POST', 'POST']],
])('never turns a POST into a GET at a %i', async (status, methods) => {
  const { requests } = await fetchWith((path) => (path === '/' ? [status, { location: '/b' }] : [200]), {
    method: 'POST',
  });
  expect(requests.map(({ method }) => method)).toEqual(methods);
});

it('names a redirect to an HTML page', async () => {
  const { problem } = await fetchWith((path) => (path === '/' ? [302, { location: '/signin' }] : [200, {}, '<html>']));
  expect(problem.message).toMatch(/redirects to an HTML page, .*signin/);
});

it.each([
  ...[204, 302, 401, 403, 404, 500].map((status) => [[status], 'fail']),
  ...[429, 502, 503, 504].map((status) => [[status], 'inconclusive']),
  [[403, { 'cf-mitigated': 'challenge' }], 'inconclusive'],
  [[403, {}, '<title>Just a moment...</title>'], 'inconclusive'],
])('counts %j as %s', async (reply, outcome) => {
  expect((await fetchWith(() => reply)).problem.outcome).toBe(outcome);
});

it('takes the last of several media types', async () => {
  const types = ['text/html; charset=utf-8', 'Application/JSON; charset=utf-8'];
  expect((await fetchWith(() => [200, { 'content-type': types }])).mediaType).toBe('application/json');
});
