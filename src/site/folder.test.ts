import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../base/values.js';
import { scratchDirectory } from '../testing/cli.js';
import { replaceSite } from './folder.js';
import { MANIFEST_FILE, writeManifest } from './manifest.js';

const build = (out, files, after = () => {}, signal = undefined) =>
  replaceSite(
    out,
    async (folder) => {
      for (const [file, text] of Object.entries(files)) await folder.write(file, text);
      await after();
    },
    signal,
  );

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter(
    (file) => file !== MANIFEST_FILE && statSync(join(folder, file)).isFile(),
  );
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
}

const FIRST = { 'publishers/a.html': 'a', 'publishers/b.html': 'b', 'index.html': 'first' };
const SECOND = { 'publishers/a.html': 'a2', 'index.html': 'second' };

async function firstSite() {
  const out = scratchDirectory();
  await build(out, FIRST);
  return out;
}

test("stale pages go, and others' files stay", async () => {
  const out = await firstSite();
  const theirs = { CNAME: 'example.test', 'publishers/notes.html': 'mine' };
  for (const [file, text] of Object.entries(theirs)) writeFileSync(join(out, file), text);
  await build(out, SECOND);
  expect(contentsOf(out)).toEqual({ ...SECOND, ...theirs });
  // The name of a page that has gone is no longer ours.
  writeFileSync(join(out, 'publishers/b.html'), 'b');
  await build(out, SECOND);
  expect(contentsOf(out)).toHaveProperty(['publishers/b.html']);
});

test('a file of the same name that is not ours stops the build', async () => {
  const out = scratchDirectory();
  writeFileSync(join(out, 'index.html'), 'my home page');
  await expect(build(out, FIRST)).rejects.toThrow(/index.html was not written by assay report/);
  expect(readdirSync(out)).toEqual(['index.html']);
  expect(contentsOf(out)).toEqual({ 'index.html': 'my home page' });
});

test.each(['index.html', 'publishers/b.html'])('an edit to %s is not lost', async (file) => {
  const out = await firstSite();
  writeFileSync(join(out, file), 'edited');
  await expect(build(out, SECOND)).rejects.toThrow(/changed since/);
  expect(contentsOf(out)).toEqual({ ...FIRST, [file]: 'edited' });
});

test('a link is not followed out of the folder', async () => {
  const [out, elsewhere] = [scratchDirectory(), scratchDirectory()];
  symlinkSync(elsewhere, join(out, 'publishers'));
  await expect(build(out, FIRST)).rejects.toThrow(/in the way/);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test('a build that fails or is stopped leaves the last site, and no new folder', async () => {
  const out = await firstSite();
  const fail = () => Promise.reject(new Error('broken'));
  const stop = new AbortController();
  await expect(build(out, SECOND, fail)).rejects.toThrow('broken');
  await expect(build(out, SECOND, () => stop.abort(), stop.signal)).rejects.toThrow(/aborted/);
  await expect(build(join(out, 'new'), SECOND, fail)).rejects.toThrow('broken');
  expect(contentsOf(out)).toEqual(FIRST);
  expect(existsSync(join(out, 'new'))).toBe(false);
});

test('a build that was killed while it moved its files is made good by the next', async () => {
  const out = await firstSite();
  const stage = join(out, `.assay-build-${spawnSync(process.execPath, ['-v']).pid}`);
  mkdirSync(stage);
  writeFileSync(join(stage, 'index.html'), 'killed');
  writeFileSync(join(out, 'publishers/a.html'), 'killed');
  await writeManifest(
    out,
    new Map(Object.entries(FIRST).map(([file, text]) => [file, [sha256(text), sha256('killed')]])),
  );
  await build(out, SECOND);
  expect(contentsOf(out)).toEqual(SECOND);
});

test('two builds do not share a folder', async () => {
  const out = scratchDirectory();
  await build(out, FIRST, () => expect(build(out, SECOND)).rejects.toThrow(/another report/));
  mkdirSync(join(out, `.assay-build-${process.ppid}`));
  await expect(build(out, SECOND)).rejects.toThrow(/another report/);
  expect(contentsOf(out)).toEqual(FIRST);
});

test.each([
  ['{', /damaged/],
  [JSON.stringify({ format: 1, files: { '../kept': [sha256('kept')] } }), /damaged/],
  ['{"format":2}', /newer/],
])('a list of files that cannot be trusted is refused: %s', async (text, message) => {
  const out = await firstSite();
  writeFileSync(join(out, MANIFEST_FILE), text);
  await expect(build(out, SECOND)).rejects.toThrow(message);
  expect(contentsOf(out)).toEqual(FIRST);
});
