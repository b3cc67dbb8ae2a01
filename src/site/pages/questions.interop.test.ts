import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { startLab } from '../../lab/lab.js';
import { DEFAULT_PROTOCOLS } from '../../protocols/index.js';
import { TIER_MEANINGS } from '../../render/meanings.js';
import { search } from '../../store/search/search.js';
import { axeViolations, launchBrowser, sidewaysOverflow, visit } from '../../testing/browser.js';
import { scratchDirectory } from '../../testing/cli.js';
import { crawlLab, REGISTRY, registry, registryUrl, zone } from '../../testing/ecosystem.js';
import { closedAfterUse } from '../../testing/lifetime.js';
import { ecosystemReport } from '../report.js';
import type { EcosystemSummary } from '../summary.js';
import { pageOf } from './layout.js';

const home = scratchDirectory();
const [db, out] = [join(home, 'crawl.db'), join(home, 'site')];
const browser = closedAfterUse(await launchBrowser());
let summary: EcosystemSummary;

const record = (id, capabilities, more = {}) => ({
  ...{ type: 'agent', id, name: id, description: 'Plans routes between ports.', capabilities },
  ...{ endpoint: `https://{domain}/${id}`, protocol: 'a2a', ...more },
});
const inline = (name) => [`"v=ar1 type=agent name=${name} endpoint=https://harbour.test/${name}"`];
const FLEET = Array.from({ length: 23 }, (_, index) => `ship-${index}`);
const NO_WEB = { tls: { '@': 'refused' } };
const SRV = '_ossa-agent._tcp SRV';

const SCENARIOS = [
  zone('democracy', { '/records': [record('ballots', ['Count'], { description: 'Tallies a résumé of votes.' })] }),
  zone('voices', {
    '/records': [
      record('speaker', ['text-to-speech']),
      record('scribe', ['speech-to-text'], { name: 'org.voices/scribe' }),
      record('typist', ['text'], { name: 'org.voices/typist', description: 'To speech what ink is to paper.' }),
    ],
  }),
  zone('warehouse', {
    '/records': Array.from({ length: 80 }, (_, index) => record(`clerk-${index}`, [index === 59 ? 'OCR' : 'filing'])),
  }),
  zone(
    'books',
    { '/records': [record('reader', ['ocr-lite'], { type: 'mcp', transport: 'sse' })] },
    { domain: 'xn--bcher-kva.test' },
  ),
  registry(
    'harbour',
    { '/agents/0/name': 'pilot', '/agents/0/endpoint': 'https://harbour.test/pilot' },
    { dns: { '_agentroot TXT': inline('pilot') } },
  ),
  registry('mixed', {}, { dns: { '_agentroot TXT': ['"v=ar1 type=agent"'] } }),
  registry('halved', {}, { dns: { '_agentroot TXT': inline('second') } }),
  registry('leaver', {}, NO_WEB),
  registry('joiner', {}, NO_WEB),
  registry('wobbly'),
  registry('fogbound'),
  { name: 'customs', base: 'trust-attested' },
  {
    name: 'admiralty',
    base: 'trust-badged',
    dns: { '_agentroot TXT': ['"v=ar1 type=agent name=customs endpoint=https://agents.{domain}/translator"'] },
  },
  { name: 'bakery', base: 'nothing-published' },
  ...FLEET.map((name, index) =>
    registry(name, {
      '/federation': { trust_level: 'self-declared', peers: [registryUrl(FLEET[Math.floor(index / 4)])] },
    }),
  ),
];

beforeAll(async () => {
  const lab = await startLab({ scenarios: SCENARIOS });
  const list = SCENARIOS.map(({ name, domain }) => domain ?? `${name}.test`);
  const crawl = () => crawlLab(lab, db, list, { concurrency: 8, depth: 0 });
  const unlist = (name) => [SRV, '_ossa-agent._tcp TXT'].map((key) => lab.site(name).setRecords(key, []));
  try {
    unlist('joiner');
    await crawl();
    lab.site('wobbly').setRoute(REGISTRY, { status: 503, body: 'Busy' });
    await crawl();
    lab.site('wobbly').setRoute(REGISTRY, { status: 200, body: '{}' });
    lab.site('joiner').setRecords('_agentroot TXT', inline('joiner'));
    lab.site('halved').setRecords('_agentroot TXT', []);
    lab.site('fogbound').setRecords(SRV, { fault: 'servfail' });
    unlist('leaver');
    await crawl();
    await crawlLab(lab, join(home, 'all.db'), ['harbour.test', 'bakery.test'], { profile: ['all'] });
  } finally {
    await lab.close();
  }
  summary = await ecosystemReport({ db, out });
  await ecosystemReport({ db: join(home, 'all.db'), out: join(home, 'all') });
}, 300_000);

const open = (file, width = 1280) =>
  visit(browser, new URL(file, pathToFileURL(`${out}/`)).href, { viewport: { width, height: 800 } });
const csv = (name) => parse(readFileSync(join(out, 'data', name)), { columns: true });
const settled = (page) => page.locator('#finder[aria-busy=false]').waitFor();
const textsOf = async (page, selector) => {
  await settled(page);
  return (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
};
const publishersOn = (page) => textsOf(page, '.found th > a');
const agentsOn = (page) => textsOf(page, '.headline > a');
const statusOn = async (page) => (await textsOf(page, '[role=status]'))[0];
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

test('1. the search of agents gives what assay search gives', async () => {
  const { page, problems } = await open('agents.html');
  const queries = [
    ...['ocr', 'planning PORT', 'resume', 'harbour.test', 'clerk-59', 'translation', 'demo', '?!'].map((q) => ({ q })),
    ...['text-to-speech', 'to-text speech', 'org.voices/scribe', 'ports.plans', 'customs'].map((q) => ({ q })),
    ...['ocr', 'OCR-lite', 'translate', 'file'].map((capability) => ({ capability })),
    ...['mcp', 'a2a', 'duadp', 'agentroot', 'smtp'].map((protocol) => ({ protocol })),
    ...['org-verified', 'audited'].map((tier) => ({ tier })),
    ...[{}, { type: 'mcp' }, { domain: 'Bücher.test' }, { q: 'pilot', protocol: 'agentroot' }],
    ...[{ failed: '1' }, { capability: 'translate', protocol: 'duadp', tier: 'org-verified', failed: '1' }],
  ];
  const sizes = new Set();
  for (const asked of queries) {
    const { q: text, tier: minTier, failed, ...filters } = asked;
    const expected = await search({
      db,
      ...filters,
      text,
      minTier,
      includeFailed: !!failed,
      at: summary.expiries.from,
    });
    await page.goto(`${pathToFileURL(out)}/agents.html?${new URLSearchParams(asked)}`);
    await settled(page);
    for (const more = page.getByRole('button', { name: 'Show more' }); await more.isVisible(); await settled(page))
      await more.click();
    const [domains, names, tiers] = await Promise.all(
      ['a', 'strong', '.tier'].map((part) => textsOf(page, `.headline ${part}`)),
    );
    expect(names.map((name, at) => `${domains[at]} ${name}`).sort(), JSON.stringify(asked)).toEqual(
      expected.map(({ domain, title, name }) => `${domain} ${title || name || '(no name)'}`).sort(),
    );
    expect(tiers).toEqual(expected.map(({ provenTier }) => provenTier));
    sizes.add(expected.length);
  }
  expect(sizes.size).toBeGreaterThan(6);
  expect(problems).toEqual([]);
}, 120_000);

describe.each([1280, 390])('at %i px', (width) => {
  test('1. which agent can do X?', async () => {
    const { page, problems, requests } = await open('index.html', width);
    expect(await isInView(page.getByRole('searchbox'))).toBe(true);
    expect(requests.join()).not.toContain('/search/');
    await page.getByRole('searchbox').fill('ocr');
    await page.keyboard.press('Enter');
    expect(await agentsOn(page)).toEqual(['warehouse.test', 'xn--bcher-kva.test']);
    expect(await isInView(page.getByRole('link', { name: 'OCR', exact: true }))).toBe(true);
    expect(requests.filter((url) => url.includes('-rows-')).length).toBeLessThan(3);

    await page.getByRole('searchbox').fill('pilot');
    expect(await textsOf(page, '.found > li')).toEqual([expect.stringMatching(/harbour.test.*Also announced through/)]);
    await page.getByRole('link', { name: 'harbour.test' }).click();
    await expect.poll(() => page.locator('.agents').innerText()).toMatch(/Can: .*translate/);

    await page.locator('.home').click();
    const name = page.getByRole('link', { name: 'ocr', exact: true });
    const colourOf = (link) => link.evaluate((element) => getComputedStyle(element).color);
    expect(await colourOf(name)).toBe(await colourOf(page.getByRole('link', { name: 'summary.json' })));
    await name.click();
    expect(await agentsOn(page)).toEqual(['warehouse.test']);
    expect(await axeViolations(page)).toEqual([]);
    expect(problems).toEqual([]);
  });

  test('2. where is my domain?', async () => {
    const { page } = await open('index.html', width);
    await page.getByRole('searchbox').fill('https://harbour.test');
    await page.keyboard.press('Enter');
    expect(await publishersOn(page)).toEqual(['harbour.test']);
    const find = (text) =>
      page
        .getByRole('searchbox')
        .fill(text)
        .then(() => publishersOn(page));
    for (const typed of ['www.harbour.test', 'Harbour.test. ', 'https://harbour.test/about?x', 'harb']) {
      expect(await find(typed), typed).toEqual(['harbour.test']);
      expect(await statusOn(page)).toBe('1 publisher');
    }
    for (const typed of ['bücher.test', 'bücher']) expect(await find(typed)).toEqual(['xn--bcher-kva.test']);
    expect(await find('www.bakery.test')).toEqual([]);
    expect(await statusOn(page)).toMatch(
      /bakery.test is not among.*publish nothing.*domains.csv.*assay check bakery.test/,
    );
    expect(await isInView(page.getByRole('link', { name: 'domains.csv' }))).toBe(true);

    const { title, check } = summary.failures.find(({ level }) => level === 'must');
    const failing = csv('domains.csv')
      .filter(({ failed }) => failed.split(' ').includes(check))
      .map(({ domain }) => domain);
    expect(await find(title)).toEqual(expect.arrayContaining(failing));
    expect(await find(check)).toEqual(failing);
    await page.locator('.broken a').first().click();
    await expect.poll(() => isInView(page.locator(':target h3'))).toBe(true);

    await page.locator('.home').click();
    await page.locator('#failures').waitFor();
    for (const fold of await page.locator('.more summary').all()) await fold.click();
    for (const one of summary.failures)
      expect(await page.locator(`a[href$="?check=${one.check}"]`).isVisible()).toBe(true);
    await page.locator(`a[href$="?check=${check}"]`).click();
    expect(await publishersOn(page)).toEqual(failing);
  });

  test('3. what changed, and who?', async () => {
    expect(csv('changes.csv').map((row) => Object.values(row).join(' '))).toEqual([
      'fogbound.test duadp notSeen pass 2 ',
      'halved.test agentroot stopped pass 2 absent',
      'joiner.test agentroot started absent 2 pass',
      'leaver.test duadp stopped pass 2 absent',
      'wobbly.test duadp regressed pass 1 fail',
    ]);
    const { page } = await open('index.html', width);
    const stopped = page.locator('.changes tr', { hasText: 'Stopped' });
    expect(await stopped.innerText()).toContain('halved.test, leaver.test');
    await stopped.getByRole('link', { name: '2' }).click();
    await expect
      .poll(() => page.locator('section:has(#stopped)').innerText())
      .toMatch(/halved.test\s+AgentRoot: pass in crawl #2, absent now/);
    await page.getByRole('link', { name: 'leaver.test' }).click();
    await expect.poll(() => page.locator('.lede').innerText()).toContain('Stopped publishing');
  });

  test('5. who is in this graph?', async () => {
    const { page } = await open('index.html', width);
    const figure = page.locator('.drawings figure');
    expect((await figure.locator('.members a').allInnerTexts()).sort()).toEqual(
      FLEET.map((name) => `${name}.test`).sort(),
    );
    const graph = figure.locator('svg:visible');
    expect(await graph.locator('a').count()).toBe(FLEET.length);
    const heights = await graph
      .locator('text')
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().height));
    expect(heights.filter((height) => height >= 11).length).toBeGreaterThan(18);
    await figure.locator('figcaption a').focus();
    await page.keyboard.press('Tab');
    const name = await graph.locator('a:focus').getAttribute('aria-label');
    await page.keyboard.press('Enter');
    await expect.poll(() => page.locator('h1').innerText()).toBe(name);
  });

  test('6. can I share this?', async () => {
    const { page, problems } = await open('agents.html', width);
    const query = () => page.evaluate('location.search');
    await page.getByRole('searchbox').pressSequentially('clerk');
    expect(await query()).toBe('?q=clerk');
    const shared = await open(page.url(), width);
    expect(await agentsOn(shared.page)).toHaveLength(20);
    expect(await isInView(shared.page.locator('.found > li').first())).toBe(true);

    await page.getByRole('button', { name: 'Show more' }).press('Enter');
    expect(await agentsOn(page)).toHaveLength(70);
    const links = page.locator('.headline > a');
    await expect.poll(() => links.nth(20).evaluate((link) => link === document.activeElement)).toBe(true);
    await links.nth(50).scrollIntoViewIfNeeded();
    const top = await page.evaluate('scrollY');
    await links.nth(50).click();
    await page.waitForURL(/warehouse/);
    await page.goBack();
    expect(await agentsOn(page)).toHaveLength(70);
    await expect.poll(() => page.evaluate('scrollY')).toBe(top);
    await page.getByRole('searchbox').clear();
    expect(await query()).toBe('');
    expect(problems).toEqual([]);
  });

  test('7. the front page says what the tiers and the profiles are', async () => {
    const { page } = await open('index.html', width);
    for (const sentence of [...Object.values(TIER_MEANINGS), ...DEFAULT_PROTOCOLS.map(({ summary }) => summary)])
      expect(await page.getByText(sentence).isVisible(), sentence).toBe(true);
  });
});

test('4. the filters, the Conformance table and a plain count of the download agree', async () => {
  const { page } = await open('index.html');
  const rows = csv('domains.csv');
  for (const [standing, total] of Object.entries(summary.population.listed))
    expect(rows.filter((row) => row.source === 'list' && row.standing === standing)).toHaveLength(total);
  for (const { id, verdicts } of summary.protocols) {
    for (const [verdict, total] of Object.entries(verdicts).filter(([, total]) => total > 0)) {
      const own = rows.filter((row) => row.publishes.split(' ').includes(id) && row[`${id}_verdict`] === verdict);
      expect(own).toHaveLength(total);
      await page.locator(`[data-figure="verdicts.${id}.${verdict}"]`).click();
      expect(await statusOn(page)).toMatch(new RegExp(`^${total} publishers?$`));
      expect(await publishersOn(page)).toEqual(own.slice(0, 20).map(({ domain }) => domain));
      await page.goBack();
    }
  }
  expect(rows.find(({ domain }) => domain === 'mixed.test')).toMatchObject({ verdict: 'fail', duadp_verdict: 'pass' });
});

test.each([
  ...['index.html', 'changes.html', 'groups.html', 'agents.html?failed=1', 'publishers.html?verdict=fail'],
  ...['leaver.test', 'halved.test'].map(pageOf),
  '../all/index.html',
])('6. %s does not scroll sideways at 320 px, and breaks no rule of axe', async (file) => {
  const { page, problems } = await open(file, 320);
  if (file.includes('?')) await settled(page);
  expect(await sidewaysOverflow(page)).toBe(0);
  expect(await axeViolations(page)).toEqual([]);
  expect(problems).toEqual([]);
});

test('a site of an earlier crawl has the agents of that time', async () => {
  await ecosystemReport({ db, out: join(home, 'earlier'), crawl: 1, evidence: false });
  const { page } = await open('../earlier/agents.html?domain=leaver.test');
  expect(await agentsOn(page)).toContain('leaver.test');
  await page.getByLabel('Domain').fill('joiner.test');
  expect(await agentsOn(page)).toEqual([]);
});
