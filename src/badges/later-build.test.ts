import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Lab } from '../lab/lab.js';
import { auditor, reportOn } from '../testing/badges.js';
import { PackageCopy } from '../testing/package-copy.js';
import { labServing, samplesOf } from '../testing/released.js';
import { signReport } from './index.js';

const STRICTER = 'agentroot.zone.unique-keys';
const samples = samplesOf('0.1.0');
const copy = new PackageCopy();
let lab: Lab;

async function later(...args) {
  const { code, stdout, stderr } = await copy.assay(...args, '--format', 'json', ...lab.flags);
  expect(stdout, stderr).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}

function verifiedLater(document, ...flags) {
  writeFileSync(copy.path('document.json'), JSON.stringify(document));
  return later('verify', 'document.json', ...flags);
}

// The same version, built again with other requests, other words and a stricter `should`.
beforeAll(async () => {
  copy.edit(
    'src/observe/fetch.ts',
    /io\.http\(request,/,
    "io.http({ ...request, label: 'renamed ' + request.label, headers: { accept: '*/*', ...request.headers } },",
  );
  for (const file of readdirSync(copy.path('suites'), { recursive: true }).filter((name) => name.endsWith('.yaml'))) {
    const text = readFileSync(copy.path(`suites/${file}`), 'utf8');
    writeFileSync(copy.path(`suites/${file}`), text.replace(/^ {2}(title|fix): (?=\w)/gm, '$&Reworded, '));
  }
  const stricter = `- { id: ${STRICTER}, title: Stricter, level: should, basis: convention, cite: "https://a.test/",
    each: zones, ifNone: fail, schema: { required: [nothing] }, fix: None. }\n`;
  copy.edit('suites/agentroot/zone.yaml', new RegExp(`^- id: ${STRICTER}\\n(?: .*\\n)+`, 'm'), stricter);
  copy.build();
  lab = await labServing(samples);
}, 240_000);
afterAll(async () => {
  await lab?.close();
  copy.remove();
});

test.each(samples)('the badge of $name from 0.1.0 still proves audited', async ({ name, report, badges: [badge] }) => {
  const then = ['--auditor', badge.issuer, '--at', badge.validFrom];
  const audited = await later('check', lab.site(name).domain, '--no-endpoints', '--no-queries', ...then);
  expect(audited.results[0].title).toMatch(/^Reworded/);
  expect(audited.evidence.http[0].request).toMatchObject({ label: expect.stringMatching(/^renamed/) });
  expect(audited.agents.find((one) => one.name === badge.credentialSubject.name).provenTier).toBe('audited');
  expect(await verifiedLater(report)).toMatchObject({ code: 0, exact: false });
});

test('a report of the same version verifies, and the stricter row is named', async () => {
  const { code, differences } = await verifiedLater(signReport(await reportOn(lab, 'agentroot-live'), auditor));
  expect([code, differences]).toEqual([0, [{ check: STRICTER, kind: 'changed', reported: 'pass', replayed: 'fail' }]]);
});

test('its own report is held to every word', async () => {
  const { code, ...report } = await later('check', 'agentroot-live.test', '--no-endpoints');
  expect(await verifiedLater(signReport(report, auditor))).toMatchObject({ code: 0, exact: true });
  const row = report.results.find(({ check }) => check === STRICTER);
  Object.assign(row, { outcome: 'pass', findings: [] });
  expect(await verifiedLater(signReport(report, auditor))).toMatchObject({
    code: 1,
    differences: [{ check: STRICTER, kind: 'contradicted' }],
  });
});
