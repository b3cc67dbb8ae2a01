import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateKey } from '../crypto/signer.js';
import { assay, scratchDirectory } from '../testing/cli.js';
import { writeAtomically } from './files.js';
import { packagePath } from './package.js';

test('a write that fails half way leaves the old file, and nothing else', async () => {
  const directory = scratchDirectory();
  const file = join(directory, 'report.json');
  writeFileSync(file, 'old');
  function* failing() {
    yield 'new';
    throw new Error('stopped');
  }
  await expect(writeAtomically(file, failing())).rejects.toThrow('stopped');
  expect([readdirSync(directory), readFileSync(file, 'utf8')]).toEqual([['report.json'], 'old']);
});

test('a link stays a link, and a private file stays private', async () => {
  const directory = scratchDirectory();
  const [file, link] = [join(directory, 'real'), join(directory, 'link')];
  writeFileSync(file, 'old', { mode: 0o600 });
  symlinkSync(file, link);
  await writeAtomically(link, 'new');
  expect([lstatSync(link).isSymbolicLink(), readFileSync(file, 'utf8')]).toEqual([true, 'new']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a directory in the way is named', async () => {
  const directory = scratchDirectory();
  await expect(writeAtomically(directory, 'x')).rejects.toThrow(`cannot write ${directory}: it is a directory`);
});

test.each([
  ['a private key', generateKey()],
  ['a database', 'SQLite format 3\0'],
  ['a status list', readFileSync(packagePath('src/badges/released/0.1.0/status.json'), 'utf8')],
])('%s is not replaced by something else', async (kind, content) => {
  const file = join(scratchDirectory(), 'precious');
  writeFileSync(file, content);
  expect(await assay(['lint', 'v=ar1 type=dataset', '--out', file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`holds ${kind}`),
  });
  await expect(writeAtomically(file, 'report')).rejects.toThrow(`holds ${kind}`);
  expect(readFileSync(file, 'utf8')).toBe(content);
});

test('a report whose evidence quotes a key is replaced like any other', async () => {
  const file = join(scratchDirectory(), 'report.json');
  writeFileSync(file, JSON.stringify({ body: generateKey() }, null, 2));
  await writeAtomically(file, 'new');
  expect(readFileSync(file, 'utf8')).toBe('new');
});
