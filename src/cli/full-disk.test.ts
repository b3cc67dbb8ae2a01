import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { generateKey } from '../crypto/signer.js';
import { assay, scratchDirectory, start } from '../testing/cli.js';
import { exported, publisher, worldOf } from '../testing/crawls.js';
import { reportAfter } from '../testing/sample-reports.js';

const RECORD = 'v=ar1 manifest=https://a.test/.well-known/agentroot.json';

/** Runs a line of shell in which "$@" is the command. `ulimit -f` stands in for a disk with that many KiB free. */
const inShell = (line, args, cwd) =>
  start('bash', ['-c', line, 'bash', process.execPath, packagePath('dist/cli/main.js'), ...args], { cwd }).finished;

const report = JSON.stringify(await reportAfter({}));

function folderOfInputs(cwd = scratchDirectory()) {
  writeFileSync(join(cwd, 'report.json'), report);
  writeFileSync(join(cwd, 'key'), generateKey(), { mode: 0o600 });
  return cwd;
}

describe('stdout that cannot be written', () => {
  const FULL = { code: 2, stderr: 'assay: cannot write to standard output: the disk is full\n' };

  test.each([
    [['--help']],
    [['checks']],
    [['lint', RECORD]],
    [['diff', 'report.json', 'report.json']],
    [['keygen', '--key', 'key']],
    [['demo']],
  ])('%j exits 2 with one line', async (args) => {
    expect(await inShell('"$@" > /dev/full', args, folderOfInputs())).toMatchObject(FULL);
  });

  test('so do the commands that read a crawl', async () => {
    const { db, run } = await worldOf(publisher('a'));
    await run(['a.test']);
    for (const command of ['export', 'search'])
      expect(await inShell('"$@" > /dev/full', [command, '--db', db])).toMatchObject(FULL);
  });

  test('a disk that fills part way through does not pass for a whole result', async () => {
    const cwd = scratchDirectory();
    const { code, stderr } = await inShell('ulimit -f 1; "$@" > out', ['checks'], cwd);
    expect(readFileSync(join(cwd, 'out'))).toHaveLength(1024);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^assay: cannot write to standard output: .*\n$/)]);
  });

  test('a file with room gets the same bytes as a pipe', async () => {
    const cwd = scratchDirectory();
    await inShell('"$@" > out', ['checks'], cwd);
    expect(readFileSync(join(cwd, 'out'), 'utf8')).toBe((await assay(['checks'])).stdout);
  });
});

describe('stderr that cannot be written', () => {
  test.each([
    ['a reader that has left', 'exec 3> >(:); wait $!; "$@" >&3 2>&3'],
    ['a full disk', '"$@" 2> /dev/full'],
  ])('%s does not stop a crawl', async (_, line) => {
    const { lab, dir, db } = await worldOf(publisher('a'), publisher('b'));
    // The unusable line draws a notice before any visit.
    writeFileSync(join(dir, 'list.txt'), 'a.test\nnot a domain!\nb.test\n');
    const { code } = await inShell(line, ['crawl', 'list.txt', '--db', db, ...lab.flags], dir);
    expect([code, ...(await exported(db)).map(({ verdict }) => verdict)]).toEqual([0, 'pass', 'pass']);
  });

  test.each([
    [['keygen', '--out', 'new.key'], 0],
    [['lint', 'v=ar1 type=agent', '--out', 'lint.json'], 1],
    [['lint', 'missing.json'], 2],
  ])('%j keeps its exit code', async (args, code) => {
    expect(await inShell('"$@" 2> /dev/full', args, scratchDirectory())).toMatchObject({ code });
  });
});

describe('a file that cannot be written', () => {
  async function expectNothingLeft(args, cwd) {
    const before = readdirSync(cwd);
    const { code, stdout, stderr } = await inShell('ulimit -f 0; "$@"', args, cwd);
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringMatching(/^assay: cannot (?:write|use) .*\n$/)]);
    expect(readdirSync(cwd)).toEqual(before);
  }

  test.each([
    [['keygen', '--out', 'new.key']],
    [['keygen', '--out', 'new/folder/new.key']],
    [['sign', 'report.json', '--key', 'key', '--out', 'new/signed.json']],
    [['lint', RECORD, '--out', 'new/lint.html']],
    [['lint', RECORD, '--baseline', 'known.json', '--update-baseline']],
    [['diff', 'report.json', 'report.json', '--out', 'diff.json']],
  ])('%j leaves nothing', (args) => expectNothingLeft(args, folderOfInputs()));

  test('nor does a new crawl', async () => {
    const { lab, dir } = await worldOf(publisher('a'));
    writeFileSync(join(dir, 'list.txt'), 'a.test\n');
    await expectNothingLeft(['crawl', 'list.txt', '--db', 'new/crawl.db', ...lab.flags], dir);
  });

  test('a key can be made once there is room', async () => {
    const cwd = scratchDirectory();
    await inShell('ulimit -f 0; "$@"', ['keygen', '--out', 'key'], cwd);
    expect(await assay(['keygen', '--out', 'key'], { cwd })).toMatchObject({ code: 0 });
    expect(existsSync(join(cwd, 'key'))).toBe(true);
  });

  test("the lab's own temporary files are no bug of ours", async () => {
    const { code, stderr } = await inShell('ulimit -f 0; "$@"', ['demo'], scratchDirectory());
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^assay: cannot write .*\n$/)]);
  });
});
