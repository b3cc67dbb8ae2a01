import { parseHTML } from 'linkedom';
import { expect, test, vi } from 'vitest';
import { loadScenarios } from '../../lab/lab.js';
import { auditor, publishBadges, reportOn } from '../../testing/badges.js';
import { PATIENTLY, publisher, ZONE_PATH } from '../../testing/crawls.js';
import { labOf } from '../../testing/scenarios.js';
import { holdRoute, startServe } from '../../testing/serve.js';

const HOSTILE = '"><script>alert(1)</script><img src=x>';
const SHIPPED = ['agentroot-broken', 'agentroot-dead-server', 'nothing-published', 'trust-attested', 'trust-auditor'];
const lab = await labOf([
  ...loadScenarios().filter(({ name }) => SHIPPED.includes(name)),
  publisher('held'),
  publisher('by-url', { dns: { '_agentroot TXT': null } }),
  publisher('hostile', {
    http: { [ZONE_PATH]: { set: { '/records/0/name': HOSTILE, '/records/0/description': HOSTILE } } },
  }),
]);
const { get, post } = await startServe(['--auditor', auditor.did, ...lab.flags]);
const BY_URL = `https://by-url.test${ZONE_PATH}`;
const submitted = [...SHIPPED.slice(0, 4).map((name) => `${name}.test`), 'hostile.test', BY_URL];
await Promise.all(submitted.map((domain) => post('/api/submit', { domain })));

const BROWSER = { accept: 'text/html' };
const FORM = { ...BROWSER, 'content-type': 'application/x-www-form-urlencoded' };

async function open(path) {
  const answer = await get(path, BROWSER);
  const { document } = parseHTML(answer.text);
  return { ...answer, document, says: document.querySelector('.verdict-head strong')?.textContent };
}

test('a form leads to a page that shows progress, and then the report, at one address', async () => {
  const release = holdRoute(lab.site('held'), ZONE_PATH);
  expect(await open('/domain/held.test')).toMatchObject({ status: 404, says: 'Not checked yet' });
  const { status, headers } = await post('/check', 'domain=+https%3A%2F%2FHeld.test%2F', FORM);
  expect([status, headers.get('location')]).toEqual([303, '/domain/held.test']);
  const waiting = await open('/domain/held.test');
  expect([waiting.says, waiting.headers.get('refresh')]).toEqual([expect.stringMatching(/Queued|Checking/), '2']);
  expect((await get('/api/manifests/held.test')).json.manifest.status).toBe('pending');

  release();
  await vi.waitUntil(async () => !(await get('/domain/held.test')).headers.has('refresh'), PATIENTLY);
  const { says, document } = await open('/domain/held.test');
  expect(says).toBe('Pass');
  expect((await open(document.querySelector('a[href^="/report/"]').href)).says).toBe('Pass');
});

test.each([
  ['trust-attested.test', 'Pass', 'verified'],
  ['agentroot-broken.test', 'Fail', 'failing'],
  ['agentroot-dead-server.test', 'Inconclusive', 'undecided'],
  ['nothing-published.test', 'Not published', 'not listed'],
  ['by-url.test', 'Pass', 'unverified'],
  ['unknown.test', 'Not checked yet', 'not listed'],
])('the page of %s says %s, and its picture %s', async (domain, verdict, word) => {
  expect((await open(`/domain/${domain}`)).says).toBe(verdict);
  const { text, headers } = await get(`/domain/${domain}/status.svg`);
  expect(text).toContain(`<title>agent discovery: ${word}</title>`);
  expect([headers.get('content-type'), headers.get('cross-origin-resource-policy')]).toEqual([
    'image/svg+xml',
    'cross-origin',
  ]);
});

test('a URL has a page too, and a domain with no record is told which to add', async () => {
  expect((await open(`/domain/${encodeURIComponent(BY_URL)}`)).says).toBe('Pass');
  const { document } = await open('/domain/nothing-published.test');
  expect(document.querySelector('main').textContent).toMatch(
    /_agentroot\.nothing-published\.test\. 3600 IN TXT "v=ar1 /,
  );
});

test('search keeps its filters from page to page', async () => {
  const first = await open('/search?q=&capability=summarise&protocol=&min_tier=self-declared&limit=1');
  const second = await open(first.document.querySelector('a[rel=next]').href);
  const names = [first, second].map(({ document }) => document.querySelector('.results strong').textContent);
  expect([names, second.document.querySelector('a[rel=next]')]).toEqual([['translator', 'proofreader'], null]);
});

test.each(['/search?q=alert', '/domain/hostile.test', `/search?capability=${HOSTILE}`, `/verify?url=${HOSTILE}`])(
  "others' text stays text in %s, under a policy that allows no script",
  async (path) => {
    const { document, text, headers } = await open(path);
    expect(text).toContain('&lt;script&gt;alert(1)');
    expect(document.querySelectorAll('script, img[src=x]')).toHaveLength(0);
    expect(headers.get('content-security-policy')).toMatch(
      /^default-src 'none';style-src 'self';img-src 'self' data:;/,
    );
  },
);

test('a mistyped domain comes back in its form, with the cause', async () => {
  const { status, text } = await post('/check', 'domain=example', FORM);
  expect([status, text]).toEqual([400, expect.stringMatching(/not a full domain name.*value="example"/s)]);
  expect(await open('/nowhere')).toMatchObject({ status: 404, says: 'Not Found' });
});

test("a badge's URL gets a plain answer", async () => {
  const { badges } = await publishBadges(lab, await reportOn(lab, 'trust-attested'));
  const [{ badge }] = badges;
  const site = lab.site('trust-auditor');
  site.setRoute('/good.json', { json: badge });
  site.setRoute('/edited.json', { json: { ...badge, validUntil: '2099-01-01T00:00:00Z' } });
  const answers = ['good.svg', 'edited.json', 'none.json'].map((file) =>
    open(`/verify?url=https://trust-auditor.test/${file}`),
  );
  const said = (await Promise.all(answers)).map(({ says }) => says);
  expect(said).toEqual(['Valid for staging only', 'Not valid', 'No badge there']);
});
