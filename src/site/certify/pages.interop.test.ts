import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLedger } from '../../badges/practice/ledger.js';
import { DAY } from '../../base/time.js';
import { axeViolations, DARK_PHONE, DESKTOP, launchBrowser, sidewaysOverflow, visit } from '../../testing/browser.js';
import { closedAfterUse } from '../../testing/lifetime.js';
import { agentrootClient, duadpClient, practiceWith, SITE_URL } from '../../testing/practice.js';
import { readLogo } from './logo.js';
import { sitePages } from './pages.js';
import { revokeAtSite } from './upkeep.js';

const MARKUP = `<img src=x onerror=alert(1)>'"&$(id)\u202e${'w'.repeat(80)}`;
const browser = closedAfterUse(await launchBrowser());
const practice = await practiceWith(duadpClient('d'), duadpClient('h'), agentrootClient('a'));
const { site, signer } = practice;
practice.entryOf('h.test', 'translator').name = MARKUP;
practice.write(
  'logo.svg',
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><script>alert(1)</script><circle r="9"/></svg>',
);
const { clients } = await practice.certify(['d.test', 'h.test', 'a.test'], {
  name: 'Quay <Audits>',
  logo: readLogo(join(practice.cwd, 'logo.svg')),
});
await revokeAtSite({ site, signer, domain: 'a.test', reason: MARKUP });
const [translator, hostile, revoked] = clients.map(({ changes }) =>
  changes[0].url.replace(SITE_URL, '').replace(/json$/, 'html'),
);

// The lab can give only staging badges, so the pages of real ones are drawn from the same ledger with that mark off.
const { ledger } = readLedger(site);
for (const marked of [ledger, ...ledger.records.map(({ badge }) => badge)]) marked.staging = false;
for (const [path, text] of sitePages(ledger, Date.now())) practice.write(`real/${path}`, text);

const open = (path, options) => visit(browser, join(practice.cwd, path), options);

test.each([
  [`real/${translator}`, DESKTOP],
  [`real/${translator}`, DARK_PHONE],
  [`www/${hostile}`, DARK_PHONE],
  [`www/${revoked}`, DARK_PHONE],
  ['real/index.html', DESKTOP],
  ['www/index.html', DARK_PHONE],
])('%s has no errors, requests, axe violations or sideways scrolling', async (path, options) => {
  const { page, problems, requests } = await open(path, options);
  expect(await axeViolations(page)).toEqual([]);
  expect(await sidewaysOverflow(page)).toBe(0);
  expect(await page.evaluate('[...document.images].every((image) => image.naturalWidth > 0)')).toBe(true);
  expect(await page.locator('[onerror]').count()).toBe(0);
  expect(problems).toEqual([]);
  expect(requests.filter((url) => !url.startsWith('data:'))).toHaveLength(1);
});

test('a reader goes from the index to a badge, and on to its audit', async () => {
  const { page } = await open('www/index.html', { ...DESKTOP, javaScriptEnabled: false });
  await page.getByRole('link', { name: 'translator at d.test' }).click();
  expect(await page.locator('.verdict').innerText()).toMatch(
    /^Staging badge until .*Quay <Audits> audited translator at d\.test/s,
  );
  expect(await page.locator('.command').first().innerText()).toBe(
    `assay verify ${clients[0].changes[0].url} --auditor ${signer.did}`,
  );
  await page.getByRole('link', { name: 'Read the audit' }).click();
  expect(await page.title()).toContain('d.test: Pass');
});

test('a page that no run rewrites says that its badge has expired', async () => {
  for (const path of [translator, 'index.html']) {
    const { page } = await open(`real/${path}`);
    expect(await page.locator('main').innerText()).toContain('Certified');
    await page.clock.setFixedTime(Date.now() + 91 * DAY);
    await page.reload();
    const text = await page.locator('main').innerText();
    expect(text).toContain('Expired');
    expect(text).not.toContain('Certified');
    // With scripts off, it still gives no more than an end date.
    expect(readFileSync(join(practice.cwd, 'real', path), 'utf8')).not.toMatch(/\bvalid\b/i);
  }
});
