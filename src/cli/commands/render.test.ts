import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verify } from '../../badges/index.js';
import { auditorKey } from '../../testing/badges.js';
import { workspace } from '../../testing/cli.js';
import { samplesOf } from '../../testing/released.js';
import { labWith } from '../../testing/scenarios.js';

const SLOW = { timeout: 120_000 };
const FORMATS = ['text', 'json', 'html', 'markdown', 'junit', 'sarif'];
const into = (folder) => FORMATS.map((format) => `--format ${format}=${folder}/${format}`).join(' ');

const lab = await labWith('agentroot-good', 'agentroot-broken');
const { cwd, run, read, write } = workspace({ 'a.key': auditorKey });
await run(`check agentroot-good.test agentroot-broken.test --no-endpoints ${into('live')}`, ...lab.flags);

test('a saved batch renders as the audit did, and gates only when asked', SLOW, async () => {
  expect((await run(`render live/json ${into('again')}`)).code).toBe(0);
  for (const format of FORMATS) expect(read(`again/${format}`), format).toBe(read(`live/${format}`));
  expect((await run('render live/json --fail-on must')).code).toBe(1);
  expect(await run('render live/json --format html --out live/json')).toMatchObject({ code: 2, stdout: '' });
});

test('the signed reports of 0.1.0 render into every format, and their JSON is whole', SLOW, async () => {
  const reports = samplesOf('0.1.0').map(({ report }) => report);
  for (const [index, report] of reports.entries()) write(`${index}.json`, report);
  const { code, stderr } = await run(`render ${reports.map((_, index) => `${index}.json`).join(' ')} ${into('old')}`);
  expect([code, stderr]).toEqual([0, expect.stringContaining('does not verify a report')]);
  for (const format of FORMATS) expect(read(`old/${format}`), format).toContain(reports[0].target);
  expect(JSON.parse(read('old/json')).reports).toEqual(reports);
});

test('a signed report that was altered is not rendered', SLOW, async () => {
  write('altered.json', { ...samplesOf('0.1.0')[0].report, target: 'bank.example' });
  const refused = { code: 2, stdout: '', stderr: expect.stringContaining('altered after it was signed') };
  expect(await run('render altered.json --fail-on must')).toMatchObject(refused);
});

test('sign gives each report of a batch a file that verifies, or writes none', SLOW, async () => {
  const refused = await Promise.all([
    run('sign live/json --key a.key --out one.json'),
    run('sign live/json live/json --key a.key --out signed'),
    run('sign live/json live/sarif --key a.key --out signed'),
  ]);
  expect(refused.map(({ code }) => code)).toEqual([2, 2, 2]);
  expect(readdirSync(cwd)).not.toContain('signed');
  expect((await run('sign live/json --key a.key --out signed')).code).toBe(0);
  const names = readdirSync(join(cwd, 'signed'));
  expect(names).toEqual(['agentroot-broken.test.json', 'agentroot-good.test.json']);
  for (const name of names) expect((await verify(read(`signed/${name}`), lab.options)).verdict).toBe('pass');
});

test('sign does not put a later audit in the place of a signed one, unless that file is named', SLOW, async () => {
  const [report] = JSON.parse(read('live/json')).reports;
  write('later.json', { ...report, run: { ...report.run, observedAt: '2099-01-01T00:00:00Z' } });
  const file = `kept/${report.target}.json`;
  for (const _ of [1, 2]) expect((await run('sign live/json --key a.key --out kept')).code).toBe(0);
  const before = read(file);
  expect((await run('sign later.json --key a.key --out kept')).stderr).toContain('a badge may rest on');
  expect(read(file)).toBe(before);
  expect((await run(`sign later.json --key a.key --out ${file}`)).code).toBe(0);
  expect((await run('sign live/json --key a.key --out', '')).code).toBe(2);
});
