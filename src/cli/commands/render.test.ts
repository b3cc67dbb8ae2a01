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
  expect([code, stderr]).toEqual([0, expect.stringContaining('signatures are not checked')]);
  for (const format of FORMATS) expect(read(`old/${format}`), format).toContain(reports[0].target);
  expect(JSON.parse(read('old/json')).reports).toEqual(reports);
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
