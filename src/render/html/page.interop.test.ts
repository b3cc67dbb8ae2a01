import { join } from 'node:path';
import { expect, test } from 'vitest';
import { axeViolations, DARK_PHONE, DESKTOP, launchBrowser, sidewaysOverflow, visit } from '../../testing/browser.js';
import { scratchDirectory } from '../../testing/cli.js';
import { closedAfterUse } from '../../testing/lifetime.js';
import { HOSTILE, serveSamples } from '../../testing/sample-reports.js';
import { gate } from '../gate/gate.js';
import { renderHtmlRuns } from './page.js';

const browser = closedAfterUse(await launchBrowser());
const samples = await serveSamples();

async function open(names, options, edit = (page) => page) {
  const reports = await Promise.all(names.split(' ').map((name) => samples.report(name)));
  const page = edit(renderHtmlRuns(reports.map((report) => gate(report))));
  return visit(browser, join(scratchDirectory({ 'report.html': page }), 'report.html'), options);
}

test.each([
  ['passing', 'desktop', DESKTOP],
  ['failing', 'desktop', DESKTOP],
  ['failing', 'dark phone', DARK_PHONE],
  ['hostile', 'dark phone', DARK_PHONE],
  ['busy nothing', 'desktop', DESKTOP],
  ['busy nothing', 'dark phone', DARK_PHONE],
])('%s on a %s: no errors, requests, axe violations or sideways scrolling', async (names, _, options) => {
  const { page, problems, requests } = await open(names, options);
  await page.evaluate('for (const details of document.querySelectorAll("details")) details.open = true');
  expect(await axeViolations(page)).toEqual([]);
  expect(await sidewaysOverflow(page)).toBe(0);
  expect(problems).toEqual([]);
  expect(requests).toHaveLength(1);
});

test("a publisher's markup is text", async () => {
  const { page } = await open('hostile');
  expect(await page.locator('script, img, injected, [onmouseover], [onerror], a[href*=".test"]').count()).toBe(0);
  expect(await page.locator('.agents').innerText()).toContain(HOSTILE[0]);
});

test('the policy would stop a script that got through', async () => {
  const { problems } = await open('passing', DESKTOP, (page) =>
    page.replace('<main>', '<script>alert(1)</script><main>'),
  );
  expect(problems).toEqual([expect.stringContaining('Content Security Policy')]);
});

test('with scripts off, a finding opens its evidence', async () => {
  const { page } = await open('failing', { ...DESKTOP, javaScriptEnabled: false });
  const card = page.locator('[id="agentroot.record.mcp-transport"]');
  expect(await card.locator('mark').isVisible()).toBe(false);
  await card.getByText('Evidence').click();
  expect(await card.locator('.at-fault').innerText()).toContain('"transport": "websocket"');
});

test('print is light, and unfolds what was skipped', async () => {
  const { page } = await open('passing', { ...DESKTOP, colorScheme: 'dark' });
  const look = () =>
    page.evaluate(
      `[getComputedStyle(document.body).backgroundColor, document.querySelector('.skipped details ul').checkVisibility()]`,
    );
  expect(await look()).toEqual(['rgb(18, 20, 23)', false]);
  await page.emulateMedia({ media: 'print' });
  expect(await look()).toEqual(['rgb(255, 255, 255)', true]);
});
