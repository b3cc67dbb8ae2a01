import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { closedAfterUse } from './lifetime.js';

const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';

export const DESKTOP = { viewport: { width: 1200, height: 900 } };
export const DARK_PHONE = {
  viewport: { width: 360, height: 740 },
  isMobile: true,
  hasTouch: true,
  colorScheme: 'dark',
};

/** Debian's Chromium, with no way off this machine: no name but localhost resolves. */
export function launchBrowser(): Promise<Browser> {
  if (!existsSync(CHROMIUM)) throw new Error(`${CHROMIUM} is missing; install Debian's chromium, or set CHROMIUM`);
  return chromium.launch({
    executablePath: CHROMIUM,
    // Chromium refuses to start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
}

interface Visit {
  page: Page;
  /** Console errors, uncaught exceptions, dialogs, failed requests and attempts to reach outside, as they happen. */
  problems: string[];
  /** Every URL that the page asked for. */
  requests: string[];
}

function isLocal({ protocol, hostname }: URL): boolean {
  return protocol === 'file:' || protocol === 'data:' || hostname === '127.0.0.1' || hostname === 'localhost';
}

/** Opens a file, by its path, or a loopback URL, until the test ends. */
export async function visit(browser: Browser, place: string, options: BrowserContextOptions = DESKTOP): Promise<Visit> {
  const context = closedAfterUse(await browser.newContext(options));
  const problems: string[] = [];
  const requests: string[] = [];
  await context.route(
    (url) => !isLocal(url),
    (route) => {
      problems.push(`outside request: ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on('request', (request) => requests.push(request.url()));
  page.on('requestfailed', (request) => problems.push(`failed request: ${request.url()}`));
  page.on('console', (message) => message.type() === 'error' && problems.push(`console: ${message.text()}`));
  page.on('pageerror', (error) => problems.push(`exception: ${error.message}`));
  page.on('dialog', (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.goto(URL.canParse(place) ? place : pathToFileURL(place).href);
  return { page, problems, requests };
}

/** One line for each element that breaks one of axe's rules. Scripts must be on. */
export async function axeViolations(page: Page): Promise<string[]> {
  // Evaluated, as a script element would be refused by the page's content security policy.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ preload: false, resultTypes: ["violations"] })',
  );
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`));
}

/** How many pixels the page scrolls sideways. */
export function sidewaysOverflow(page: Page): Promise<number> {
  return page.evaluate(`Math.max(0, document.documentElement.scrollWidth - ${page.viewportSize()?.width})`);
}
