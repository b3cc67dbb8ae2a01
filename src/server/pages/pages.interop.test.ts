import { expect, test } from 'vitest';
import { axeViolations, DARK_PHONE, DESKTOP, launchBrowser, sidewaysOverflow, visit } from '../../testing/browser.js';
import { publisher, ZONE_PATH } from '../../testing/crawls.js';
import { closedAfterUse } from '../../testing/lifetime.js';
import { labOf } from '../../testing/scenarios.js';
import { holdRoute, startServe } from '../../testing/serve.js';

const lab = await labOf(['desk', 'phone', 'plain'].map((name) => publisher(name)));
const { address } = await startServe(lab.flags);
const browser = closedAfterUse(await launchBrowser());

test.each([
  ['desk', DESKTOP],
  ['phone', DARK_PHONE],
  ['plain', { ...DESKTOP, javaScriptEnabled: false }],
])('at %s, a visitor tests a domain, reads its report and finds its agent', async (name, device) => {
  const { page, problems } = await visit(browser, address, device);
  const expectSound = async (shown) => {
    if (device.javaScriptEnabled !== false)
      expect([await axeViolations(shown), await sidewaysOverflow(shown)]).toEqual([[], 0]);
  };
  const release = holdRoute(lab.site(name), ZONE_PATH);
  await expectSound(page);

  await page.getByLabel('Domain').fill(`${name}.test`);
  await page.getByRole('button', { name: 'Test' }).click();
  await page.getByText('This page reloads').waitFor();
  const progress = await page.content();
  release();
  await page.getByText('Every required check that ran passed').waitFor();
  expect(page.url()).toBe(`${address}/domain/${name}.test`);
  await expectSound(page);

  await page.getByRole('link', { name: 'Search' }).click();
  await page.getByLabel('Words').fill(`luggage ${name}`);
  await page.getByLabel('Protocol').fill('a2a');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('heading', { name: '1 match' }).waitFor();
  expect(await page.getByRole('listitem').innerText()).toMatch(new RegExp(`Lost Property\\s+${name}.test`));
  await expectSound(page);

  await page.getByRole('link', { name: 'Verify a badge' }).click();
  await page.getByLabel('URL of the badge').fill(`https://${name}.test/badge.json`);
  await page.getByRole('button', { name: 'Verify' }).click();
  await page.getByText('No badge there').waitFor();
  await expectSound(page);
  expect(problems).toEqual([]);

  // A copy, since the page itself would reload in the middle of axe's run.
  await page.setContent(progress);
  await expectSound(page);
});
