import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadScenarios } from '../../lab/lab.js';
import { axeViolations, launchBrowser, sidewaysOverflow, visit } from '../../testing/browser.js';
import { scratchDirectory } from '../../testing/cli.js';
import { closedAfterUse } from '../../testing/lifetime.js';
import { ZONE } from '../../testing/sample-reports.js';
import { auditScenario, labOf, stored } from '../../testing/scenarios.js';
import { gate } from '../gate/gate.js';
import { renderHtml } from './page.js';

const NAMED = ['agentroot-broken', 'node-signed-by-key', 'nothing-known', 'nothing-published', 'trust-auditor'].concat(
  ['attested', 'attestation-stale', 'attestation-expired', 'badge-unrecognised'].map((name) => `trust-${name}`),
);

const server = (id, transport) => ({
  type: 'mcp',
  id,
  name: id,
  description: 'Answers.',
  endpoint: `https://{domain}/${id}`,
  transport,
});
const many = (length, make) => Array.from({ length }, (_, n) => make(n));
const zone = (name, route) => ({ name, base: 'agentroot-good', http: { [ZONE]: route } });
const minified = many(30, (n) => server(`s${n}`, n === 20 ? 'carrier-pigeon' : 'sse'));

const browser = closedAfterUse(await launchBrowser());
const lab = await labOf([
  ...loadScenarios().filter(({ name }) => NAMED.includes(name)),
  { ...zone('unsigned', {}), dnssec: 'unsigned' },
  zone('fifteen', { set: { '/records': many(15, (n) => server(`s${n}`, 'http')) } }),
  zone('claiming', {
    set: {
      '/records': many(70, (n) => ({ ...server(`s${n}`, 'sse'), ...(n >= 10 && { trust: { level: 'audited' } }) })),
    },
  }),
  zone('minified', { body: `\ufeff${JSON.stringify({ domain: '{domain}', records: minified })}` }),
]);

const reports = {};
const reportOf = (name) => (reports[name] ??= auditScenario(lab, name));

async function show(report, width = 1280, options = {}) {
  const file = join(scratchDirectory({ 'report.html': renderHtml(report, options) }), 'report.html');
  return (await visit(browser, file, { viewport: { width, height: 720 } })).page;
}

const open = async (name, ...rest) => show(await reportOf(name), ...rest);
const card = (page, check) => page.locator(`[id="${check}"]`);

async function expectOnScreen(locator) {
  const { y, height } = await locator.boundingBox();
  expect(y).toBeGreaterThanOrEqual(0);
  expect(y + height).toBeLessThanOrEqual(720);
}

/** As 0.1.0 wrote it, without the members that were added since. */
const asReleased = (report) =>
  JSON.parse(
    JSON.stringify(report, (key, value) =>
      ['unproven', 'exchange', 'nextStep', 'trouble'].includes(key) ? undefined : value,
    ),
  );

describe.each([1280, 390])('at %i px', (width) => {
  test('what do I fix first: the fault of the whole file and its fix are on the first screen', async () => {
    const page = await open('agentroot-broken', width);
    const first = page.locator('.first-step');
    expect(await first.innerText()).toMatch(/names "www.agentroot-broken.test"[\s\S]*Set "domain" to the bare name/);
    await expectOnScreen(first);
    expect((await page.locator('h2').allInnerTexts()).slice(0, 2)).toEqual(['Failures 2', 'Agents 5']);
    expect((await page.locator('.issue h3').allInnerTexts()).slice(0, 2)).toEqual([
      'The zone file names the domain that points to it',
      'An MCP record names its transport',
    ]);
    await first.getByRole('link').click();
    await expectOnScreen(card(page, 'agentroot.zone.domain-matches').locator('h3'));
  });

  test('why is this claim not proven: its row says, though no rule is broken', async () => {
    const page = await open('node-signed-by-key', width);
    await page.getByRole('link', { name: '1 claim not proven' }).click();
    const why = page.locator('.why');
    expect(await why.innerText()).toMatch(
      /Its signer is not a did:web at or under node-signed-by-key.test\.\s+The resource ends \d{4}-/,
    );
    await expectOnScreen(why);
    expect(await page.locator('.past').count()).toBe(0);
    expect(await sidewaysOverflow(page)).toBe(0);
  });

  test('why is this claim not proven: it leads to its finding, and a date that has passed stands out', async () => {
    const page = await open('trust-attestation-expired', width);
    const colourOf = (locator) =>
      locator.evaluate((element) => element.ownerDocument.defaultView.getComputedStyle(element).color);
    const past = page.locator('.why .past');
    expect(await past.innerText()).toMatch(/^ended \d{4}-\d\d-\d\d$/);
    expect(await colourOf(past)).not.toBe(await colourOf(page.locator('.why .aside').last()));
    expect(await axeViolations(page)).toEqual([]);
    await page.locator('.why a').click();
    expect(await card(page, 'duadp.attestation.current').locator(':target').innerText()).toContain('"translator"');
    await expectOnScreen(page.locator(':target dd').first());
  });

  test('show me: in a minified file, the value is marked', async () => {
    const page = await open('minified', width);
    const fault = card(page, 'agentroot.record.mcp-transport');
    await fault.getByText('Evidence').click();
    expect(await fault.locator('mark').innerText()).toBe('"carrier-pigeon"');
    expect(await fault.innerText()).toMatch(/\(line 1, column \d{4}\)[\s\S]*\/s20"/);
    expect(await sidewaysOverflow(page)).toBe(0);
  });

  test('what now: an inconclusive report gives the next step, at the top and on each card', async () => {
    const page = await open('nothing-known', width);
    await expectOnScreen(page.locator('.first-step').getByText('Try another resolver'));
    expect(await page.locator('.issue .advice').allInnerTexts()).toEqual(
      many(2, () => expect.stringMatching(/^Next\s+Try another resolver/)),
    );
    expect(await page.locator('.tally').innerText()).toMatch(
      /blocked\s+A blocked check .* waits on one that did not pass/,
    );
    expect(await page.locator('.profile').first().innerText()).toContain(
      'State pending: A requirement could not be decided',
    );
  });

  test('what now: "Not published" is no failure, and says how to start', async () => {
    const page = await open('nothing-published', width);
    const first = page.locator('.first-step');
    expect(await first.innerText()).toContain('This is not a failure');
    expect(await first.locator('code').innerText()).toBe('assay init --domain nothing-published.test --out public');
    await expectOnScreen(first);
    expect(await sidewaysOverflow(page)).toBe(0);
  });
});

test('is that all of them: each of 15 findings is there, folded, and in print', async () => {
  const page = await open('fifteen');
  const fault = card(page, 'agentroot.record.mcp-transport');
  const entries = async () => (await fault.innerText()).match(/"s\d+"/g);
  expect(await entries()).toEqual(['"s0"']);
  await page.emulateMedia({ media: 'print' });
  expect(await entries()).toEqual(many(15, (n) => `"s${n}"`));
  await page.emulateMedia({ media: 'screen' });
  await fault.getByText('The same in 14 more places').click();
  expect(await entries()).toHaveLength(15);
  expect(await fault.innerText()).not.toContain('JSON report');
});

test('is that all of them: print counts the unproven claims that it does not list', async () => {
  const page = await open('claiming');
  await page.emulateMedia({ media: 'print' });
  const printed = await page.locator('section:has(#agents)').innerText();
  expect(printed.match(/less than claimed/g)).toHaveLength(8);
  expect(printed).toMatch(/60 claims are not proven[\s\S]*62 more agents, 52 with a claim that is not proven/);
});

test('why is this claim not proven: a badge that does not count, and a tier that has ended since the audit', async () => {
  const report = await reportOf('trust-badge-unrecognised');
  const { provenUntil } = report.agents.find(({ unproven }) => unproven);
  const day = provenUntil.slice(0, 10);
  const today = await (await show(report)).locator('.agents').innerText();
  expect(today).toMatch(
    new RegExp(`org-verified\\s+less than claimed\\s+ends ${day}\\s+Why: Its badge does not count: .* --auditor did:`),
  );
  const later = await show(report, 1280, { now: Date.parse(provenUntil) });
  expect(await later.locator('.agents .past').first().innerText()).toBe(`ended ${day}`);
});

test('a tier that has ended since the audit is no longer green', async () => {
  const report = await reportOf('trust-attested');
  const green = async (now) => (await show(report, 1280, { now })).locator('.agents .tier.tone-good').count();
  const ends = report.agents.flatMap(({ provenUntil }) => (provenUntil ? Date.parse(provenUntil) : []));
  expect(await green(Math.min(...ends) - 1000)).toBeGreaterThan(0);
  expect(await green(Math.max(...ends))).toBe(0);
});

test('show me: the signed document is marked, and the places where keys were sought are not', async () => {
  const page = await open('trust-attestation-stale');
  const fault = card(page, 'duadp.attestation.signature');
  await fault.getByText('Evidence').click();
  for (const asked of await fault.locator('.asked summary').all()) await asked.click();
  expect(await fault.locator('.asked').innerText()).toMatch(/DNSKEY[\s\S]*ossa-root.pem[\s\S]*< 404/);
  expect(await fault.locator('.exchange:has(mark)').innerText()).toMatch(/^> GET \S+\/ossa-agents.json\n/);
  expect(await fault.locator('.at-fault').innerText()).toMatch(/"signature": "\S{88}"/);
  expect(await axeViolations(page)).toEqual([]);
});

test('show me: a DNS finding shows its question and answer', async () => {
  const fault = card(await open('nothing-known'), 'agentroot.txt.present');
  await fault.getByText('Evidence').click();
  expect(await fault.locator('.exchange').innerText()).toMatch(/; TXT _agentroot.nothing-known.test\n; SERVFAIL/);
});

test('what now: tiers, states and absent protocols are explained, and commands are code', async () => {
  const page = await open('trust-attestation-stale');
  expect(await page.locator('.tier-key').innerText()).toMatch(
    /self-declared\s+Nothing but[\s\S]*org-verified\s+It is signed[\s\S]*audited\s+It has/,
  );
  expect(await page.locator('.profile').innerText()).toContain('State failed: It breaks a requirement.');
  expect(await page.locator('section:has(#absent)').innerText()).toContain('That is no failure');
  expect(await page.locator('.advice code').first().innerText()).toBe('assay attest --domain <domain>');
  expect(await page.locator('main').innerText()).not.toContain('`');
});

test('a report of 0.1.0 gives the reason and the next step that it can, and no line is marked by guesswork', async () => {
  const page = await show(asReleased(await reportOf('trust-attestation-stale')));
  expect(await page.locator('.why').innerText()).toContain('Its attestation is not verified under a root key');
  expect(await page.locator('mark, .why a').count()).toBe(0);
  const undecided = await show(asReleased(await reportOf('nothing-known')));
  expect(await undecided.locator('.first-step').innerText()).toContain('Try another resolver');
});

test('a pass that --min-tier or --require does not accept is not shown as one', async () => {
  const report = await reportOf('node-signed-by-key');
  const short = await show(report, 390, { gated: gate(report, 'must', [], undefined, 'org-verified') });
  expect(await short.locator('.verdict').innerText()).toMatch(
    /^Conditions not met[\s\S]*--min-tier[\s\S]*word-count claims org-verified[\s\S]*Its signer/,
  );
  const required = await show(await auditScenario(lab, 'unsigned', { require: ['agentroot.dnssec.secure'] }), 390);
  expect(await required.title()).toContain('Conditions not met');
  expect(await required.locator('.verdict').innerText()).toMatch(/--require[\s\S]*Fix this first[\s\S]*DNSSEC/i);
});

test('a preview says so in its verdict, and what is left to do', async () => {
  const records = [server('a', 'sse')];
  const from = scratchDirectory({
    '.well-known/agentroot.json': JSON.stringify({ domain: '{domain}', records }).replaceAll(
      '{domain}',
      'fifteen.test',
    ),
  });
  const page = await show(stored(await auditScenario(lab, 'fifteen', { from, connectTo: [] })), 390);
  expect(await page.locator('.verdict').innerText()).toMatch(
    /^Pass\s+Preview, not deployed[\s\S]*Deploy it, and publish its DNS records[\s\S]*assay check fifteen.test/,
  );
  await expectOnScreen(page.locator('.first-step'));
  expect(await axeViolations(page)).toEqual([]);
});
