import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { beforeEach, describe, expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { assay, scratchDirectory } from '../testing/cli.js';
import { schemaErrors, serveSamples, ZONE } from '../testing/sample-reports.js';
import { define } from './commands/check.js';

const samples = await serveSamples();
let cwd: string;
beforeEach(() => {
  cwd = scratchDirectory();
});

const check = (...args) => assay(['check', ...args, ...samples.flags], { cwd });
const read = (file) => readFileSync(join(cwd, file), 'utf8');
const write = (file, text) => writeFileSync(join(cwd, file), text);

async function expectRefusal(args, cause) {
  const asked = samples.lab.requests.at(-1);
  const { code, stdout, stderr } = await check(...args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(/^assay: .*\n$/);
  expect(stderr).toMatch(cause);
  expect(samples.lab.requests.at(-1)).toBe(asked);
}

test.each([
  ['passing.test', 0],
  ['failing.test', 1],
  ['busy.test', 3],
  ['nothing.test', 4],
  ['warned.test', 0],
  ['warned.test --fail-on should', 1],
  ['passing.test nothing.test', 4],
  ['busy.test failing.test', 1],
])('check %s exits %i', async (line, code) => {
  const finished = await check(...line.split(' '));
  expect(finished).toMatchObject({ code, stderr: '' });
  expect(finished.stdout).not.toContain('\x1b');
});

describe('output', () => {
  test('several formats come from one audit', async () => {
    const asked = samples.lab.requests.length;
    const { stdout } = await check(
      'failing.test',
      '--format',
      'json=a/r.json',
      '--format',
      'junit=r.xml',
      '--format',
      'sarif=r.sarif',
    );
    expect(stdout).toContain('FAIL  failing.test');
    expect(schemaErrors('report', JSON.parse(read('a/r.json')))).toEqual([]);
    expect(read('r.xml')).toMatch(/^<\?xml/);
    expect(JSON.parse(read('r.sarif')).version).toBe('2.1.0');
    expect(samples.lab.requests.slice(asked).filter((request) => JSON.stringify(request).includes(ZONE))).toHaveLength(
      1,
    );
  });

  test('--out takes its format from the extension, unless one is named', async () => {
    expect(await check('passing.test', '--out', 'r.html')).toMatchObject({
      stdout: '',
      stderr: 'assay: passing.test: pass\n',
    });
    expect(read('r.html')).toMatch(/^<!doctype html>/);
    await check('passing.test', 'PASSING.test.', '--out', 'r.html', '--format', 'json');
    expect(JSON.parse(read('r.html')).target).toBe('passing.test');
  });

  test('{target} gives each target a safe file of its own', async () => {
    const urls = ['a/b', 'a_b', 'A_b'].map((path) => `https://passing.test/${path}`);
    await check('passing.test', ...urls, '--out', '{target}.json');
    const files = readdirSync(cwd);
    expect(files.map((file) => JSON.parse(read(file)).target).sort()).toEqual(['passing.test', ...urls].sort());
    for (const file of files) expect(file).toMatch(/^\w[\w.-]+$/);
  });

  test.each([
    ['--format pdf', /not one of text, json/],
    ['--format json --format html', /only one format/],
    ['--format json=', /needs a file name/],
    ['--format json=r --format html=./R', /two outputs/],
    ['--format json=r --format html=r/s', /two outputs/],
    ['--format json=real/r --format html=alias/r', /two outputs/],
    ['--out real', /it is a directory/],
    ['--out kept/r.json', /cannot write/],
    ['--manifest kept --out kept', /is an input/],
    ['--header @kept --out kept', /is an input/],
    ['--update-baseline', /needs --baseline/],
  ])('%s is refused before the audit', async (line, cause) => {
    mkdirSync(join(cwd, 'real'));
    symlinkSync('real', join(cwd, 'alias'));
    write('kept', 'name: kept');
    await expectRefusal(['passing.test', ...line.split(' ')], cause);
    expect(read('kept')).toBe('name: kept');
  });
});

describe('--baseline', () => {
  test('is written, and then changes the exit code but not the report', async () => {
    expect((await check('failing.test', '--baseline', 'b.json', '--update-baseline')).code).toBe(0);
    expect(schemaErrors('baseline', JSON.parse(read('b.json')))).toEqual([]);
    const { code, stdout } = await check('failing.test', '--baseline', 'b.json', '--format', 'json=r.json');
    expect(code).toBe(0);
    expect(stdout).toContain('The baseline covers 2 failing checks');
    expect(JSON.parse(read('r.json')).verdict).toBe('fail');
  });

  test('an entry that no longer fails is an error', async () => {
    const known = [{ target: 'passing.test', check: 'agentroot.zone.status' }];
    write('b.json', `\ufeff${JSON.stringify({ format: 1, kind: 'baseline', known })}\r\n`);
    const { code, stdout } = await check('passing.test', '--baseline', 'b.json');
    expect(code).toBe(1);
    expect(stdout).toContain('agentroot.zone.status no longer fails');
  });

  test.each([
    ['', /is empty/],
    ['{"format":1,"kind":"baseline","known":[', /ends before the JSON is complete/],
    ['{"format":1,\n"kind":"baseline",}', /b.json:2: not JSON: a comma follows/],
    ['{"format":1,"kind":"baseline","known":[],"known":[]}', /written twice/],
    ['{"name":"a package"}', /not an assay baseline/],
    ['{"format":2,"kind":"baseline"}', /newer release/],
    ['{"format":1,"kind":"baseline","known":[{"target":"a","check":"b","subjet":"c"}]}', /"subjet" is not allowed/],
  ])('%j is refused, and kept', async (text, cause) => {
    write('b.json', text);
    await expectRefusal(['failing.test', '--baseline', 'b.json', '--update-baseline'], cause);
    expect(read('b.json')).toBe(text);
  });

  test('a missing one is refused', () => expectRefusal(['failing.test', '--baseline', 'b.json'], /no such file/));
});

describe('--config', () => {
  test('gives targets and flags, with paths from its own folder', async () => {
    const { ca, connectTo } = samples.lab.options;
    mkdirSync(join(cwd, 'ci'));
    write('ci/ca.pem', ca);
    write('ci/headers', 'X-Stage: yes\n');
    const settings = { targets: ['warned.test'], ca: 'ca.pem', header: '@headers', 'connect-to': connectTo };
    const more = {
      'allow-private': true,
      endpoints: false,
      'no-queries': true,
      'fail-on': 'should',
      format: 'json=r.json',
    };
    write('ci/assay.json', JSON.stringify({ ...settings, ...more }));
    const run = (...args) =>
      assay(['check', '--config', 'ci/assay.json', '--resolver', samples.lab.options.resolver[0], ...args], { cwd });

    expect((await run()).code).toBe(1);
    expect(JSON.parse(read('ci/r.json'))).toMatchObject({
      target: 'warned.test',
      verdict: 'pass',
      run: { optIns: [], staging: ['--ca', '--connect-to', '--allow-private', '--header'] },
    });
    const { code, stdout } = await run('passing.test', '--fail-on', 'must', '--format', 'markdown');
    expect([code, stdout.split('\n')[0]]).toEqual([0, '## ✅ Pass: `passing.test`']);
  });

  test.each([
    ['', /holds settings/],
    ['timeout: 1\nconnectTo: x', /c.yaml:2: "connectTo" is not a flag of assay check; write "connect-to"/],
    ['timeout: soon', /c.yaml:1: "timeout": It takes a number/],
    ['timeout: [1, 2]', /one value/],
    ['timeout: 1\ntimeout: 2', /c.yaml:2:/],
    ['fail-on: may', /Allowed choices/],
    ['allow-writes: "no"', /true or false/],
    ['header:\n  - Authorization: Bearer x', /in quotes/],
    ['only:', /no value/],
    ['only: [a', /c.yaml:1:/],
    ['update-baseline: true', /only on the command line/],
    ['version: 2', /upgrade assay/],
    ['out: c.yaml', /is an input/],
  ])('%j is refused', async (text, cause) => {
    write('c.yaml', text);
    await expectRefusal(['passing.test', '--config', 'c.yaml'], cause);
  });

  test('the schema names only real flags', () => {
    const command = new Command();
    define(command);
    const flags = command.options.map((option) => option.name().replace(/^no-/, ''));
    const { properties } = JSON.parse(readFileSync(packagePath('reports/config.schema.json'), 'utf8'));
    expect(Object.keys(properties).filter((key) => !flags.includes(key))).toEqual(['version', 'targets']);
  });
});
