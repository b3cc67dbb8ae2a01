import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { startLab } from '../../lab/lab.js';
import { axeViolations, DARK_PHONE, DESKTOP, launchBrowser, sidewaysOverflow, visit } from '../../testing/browser.js';
import { scratchDirectory } from '../../testing/cli.js';
import { crawlLab, crawlWorldTwice, registry, registryUrl, startWorld } from '../../testing/ecosystem.js';
import { afterUse, closedAfterUse } from '../../testing/lifetime.js';
import { HOSTILE } from '../../testing/sample-reports.js';
import { ecosystemReport } from '../report.js';
import { pageOf } from './layout.js';

const home = scratchDirectory();
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };
const CROWD = 205;

const server = createServer(({ url }, response) => {
  const { pathname } = new URL(url, 'http://127.0.0.1');
  response.setHeader('content-type', TYPES[extname(pathname)]).end(readFileSync(join(home, pathname)));
});
afterUse(() => server.close());
const browser = closedAfterUse(await launchBrowser());

async function build(name, lab, fill) {
  const db = join(home, `${name}.db`);
  await fill(lab, db).finally(() => lab.close());
  await ecosystemReport({ db, out: join(home, name) });
}

beforeAll(async () => {
  const names = Array.from({ length: CROWD }, (_, index) => `member-${index}`);
  const scenarios = names.map((name, index) =>
    registry(name, {
      '/federation': { trust_level: 'self-declared', peers: [registryUrl(names[Math.floor(index / 4)])] },
    }),
  );
  await build('world', await startWorld(), crawlWorldTwice);
  await build('empty', await startWorld(), (lab, db) => crawlLab(lab, db, ['florist.test']));
  const list = names.map((name) => `${name}.test`);
  const settings = { concurrency: 8, profile: ['duadp'] };
  await build('crowd', await startLab({ scenarios }), (lab, db) => crawlLab(lab, db, list, settings));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
}, 300_000);

const fromFile = (file) => `${pathToFileURL(home)}/${file}`;
const fromServer = (file) => `http://127.0.0.1:${server.address().port}/${file}`;
const open = (place, options) => visit(browser, place, options);

const PAGES = [
  'world/index.html',
  'world/publishers.html',
  'world/agents.html?failed=1',
  `world/${pageOf('harbour.test')}`,
  `world/${pageOf('hostile.test')}`,
  'empty/index.html',
  'empty/publishers.html',
  'crowd/index.html',
  'crowd/publishers-2.html',
];

describe.each([
  ['a desktop', DESKTOP],
  ['a dark phone', DARK_PHONE],
])('on %s', (_, options) => {
  test.each(PAGES)('%s has no error, outside request, axe violation or sideways scroll', async (file) => {
    const { page, problems } = await open(fromFile(file), options);
    expect(await page.evaluate('getComputedStyle(document.querySelector("header nav")).display')).toBe('flex');
    expect(await axeViolations(page)).toEqual([]);
    expect(await sidewaysOverflow(page)).toBe(0);
    expect(problems).toEqual([]);
  });
});

const namesOn = (page) => () => page.locator('#finder tbody th > a').allTextContents();
const PATIENT = { timeout: 20_000 };

test.each([
  ['a file', fromFile],
  ['a server, under a path', fromServer],
])('search works from %s', async (_, placeOf) => {
  const { page, problems, requests } = await open(placeOf('world/publishers.html'));
  const first = await namesOn(page)();
  expect(requests.join()).not.toContain('/search/');
  const box = page.getByRole('searchbox');
  const expectRows = (names) => expect.poll(namesOn(page), PATIENT).toEqual(names);

  await box.fill('TAXI');
  await expectRows(['taxi.test']);
  await box.fill('signal translator');
  await expectRows(['lighthouse.test']);
  await box.fill('<img src=x');
  await expectRows(['hostile.test']);
  expect(await axeViolations(page)).toEqual([]);
  await box.fill(`${HOSTILE[0]} zebra`);
  await expect.poll(() => page.getByRole('status').innerText(), PATIENT).toContain('No publisher matches');
  await box.fill('');
  await expectRows(first);

  await page.getByLabel('Proves at least').selectOption('org-verified');
  await expectRows(['admiralty.test', 'customs.test']);
  await page.getByLabel('Proves at least').selectOption('');
  await page.getByLabel('Protocol', { exact: false }).and(page.locator('select')).selectOption('duadp');
  await page.locator('select[name=verdict]').selectOption('fail');
  await expectRows(['ferry.test', 'forged.test']);
  await page.locator('#finder').getByRole('link', { name: 'forged.test' }).click();
  expect(await page.locator('h1').textContent()).toBe('forged.test');
  await page.goBack();
  await expectRows(['ferry.test', 'forged.test']);
  expect(problems).toEqual([]);
});

test('a failure leads to the publishers that it counts', async () => {
  const { page } = await open(fromFile('world/index.html'));
  const total = await page.locator('[data-figure="failures.agentroot.zone.domain-matches"]').textContent();
  await page.locator('a[href$="check=agentroot.zone.domain-matches"]').click();
  await expect.poll(namesOn(page), PATIENT).toEqual(['freight.rail.test', 'hostile.test', 'taxi.test']);
  expect(total).toBe('3');
});

test('search covers every page of a long list, a few rows at a time', async () => {
  // A link to a search on the front page, as sites of 0.1.0 had it.
  const { page } = await open(fromFile('crowd/index.html?q=member'));
  await expect.poll(() => page.locator('.count').textContent(), PATIENT).toBe(`${CROWD} publishers`);
  expect(await namesOn(page)()).toHaveLength(20);
  await page.getByRole('button', { name: 'Show more' }).click();
  await expect.poll(namesOn(page), PATIENT).toHaveLength(70);
});

test('without scripts, the charts are there and every publisher can be reached', async () => {
  const { page } = await open(fromFile('crowd/index.html'), { ...DESKTOP, javaScriptEnabled: false });
  expect(await page.locator('svg.chart').first().isVisible()).toBe(true);
  expect(await page.locator('form').isVisible()).toBe(false);
  await page.getByRole('link', { name: 'Publishers', exact: true }).click();
  await page.waitForURL(/publishers\.html/);
  const names = await namesOn(page)();
  await page.getByRole('link', { name: '2', exact: true }).click();
  await page.waitForURL(/publishers-2/);
  expect(new Set([...names, ...(await namesOn(page)())]).size).toBe(CROWD);
});
