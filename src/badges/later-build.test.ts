import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import type { Lab } from '../lab/lab.js';
import { auditor, reportOn } from '../testing/badges.js';
import { start } from '../testing/cli.js';
import { labServing, samplesOf } from '../testing/released.js';
import { signReport } from './index.js';

const STRICTER = 'agentroot.zone.unique-keys';
const samples = samplesOf('0.1.0');
const cwd = mkdtempSync(join(tmpdir(), 'assay-later-'));
let lab: Lab;

function edit(file, pattern, replacement) {
  const text = readFileSync(join(cwd, file), 'utf8');
  expect(text).toMatch(pattern);
  writeFileSync(join(cwd, file), text.replace(pattern, replacement));
}

async function later(...args) {
  const run = start(process.execPath, ['dist/cli/main.js', ...args, '--format', 'json', ...lab.flags], { cwd });
  const { code, stdout, stderr } = await run.finished;
  expect(stdout, stderr).not.toBe('');
  return { code, ...JSON.parse(stdout) };
}

function verifiedLater(document, ...flags) {
  writeFileSync(join(cwd, 'document.json'), JSON.stringify(document));
  return later('verify', 'document.json', ...flags);
}

// The same version, built again with other requests, other words and a stricter `should`.
beforeAll(async () => {
  for (const name of ['src', 'suites', 'reports', 'scripts', 'package.json', 'tsconfig.json'])
    cpSync(packagePath(name), join(cwd, name), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(cwd, 'node_modules'));
  edit(
    'src/observe/fetch.ts',
    /io\.http\(request,/,
    "io.http({ ...request, label: 'renamed ' + request.label, headers: { accept: '*/*', ...request.headers } },",
  );
  for (const file of readdirSync(join(cwd, 'suites'), { recursive: true }).filter((name) => name.endsWith('.yaml'))) {
    const text = readFileSync(join(cwd, 'suites', file), 'utf8');
    writeFileSync(join(cwd, 'suites', file), text.replace(/^ {2}(title|fix): (?=\w)/gm, '$&Reworded, '));
  }
  const stricter = `- { id: ${STRICTER}, title: Stricter, level: should, basis: convention, cite: "https://a.test/",
    each: zones, ifNone: fail, schema: { required: [nothing] }, fix: None. }\n`;
  edit('suites/agentroot/zone.yaml', new RegExp(`^- id: ${STRICTER}\\n(?: .*\\n)+`, 'm'), stricter);
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd });
  lab = await labServing(samples);
}, 240_000);
afterAll(async () => {
  await lab?.close();
  rmSync(cwd, { recursive: true });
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
