import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeAtomically } from './files.js';
import { scratchDirectory } from './testing/cli.js';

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
  expect([lstatSync(link).isSymbolicLink(), readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual([
    true,
    'new',
    0o600,
  ]);
});

test('a directory in the way is named', async () => {
  const directory = scratchDirectory();
  await expect(writeAtomically(directory, 'x')).rejects.toThrow(`cannot write ${directory}: it is a directory`);
});
