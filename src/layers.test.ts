import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from './base/package.js';

/** A part imports only from the rows before its own. `protocols/*` is each protocol's folder, and `protocols` their list. */
const LAYERS = [
  ['base'],
  ['model'],
  ['net', 'crypto', 'engine'],
  ['observe'],
  ['protocols/kit'],
  ['protocols/*'],
  ['protocols'],
  ['audit', 'client'],
  ['badges', 'store'],
  ['crawl', 'render'],
  ['site', 'server'],
  ['library', 'lab'],
  ['cli', 'index.ts', 'client.ts', 'vitest.ts'],
];

const partOf = (file) => /^protocols\/[^/]+(?=\/)|^[^/]+/.exec(file)[0];
const rowOf = (part) => LAYERS.findIndex((row) => row.includes(part));
const layerOf = (part) => rowOf(rowOf(part) < 0 && part.startsWith('protocols/') ? 'protocols/*' : part);

function breachesIn(file, source) {
  const own = partOf(file);
  if (layerOf(own) < 0) return [`${file} is in no layer`];
  const imported = [...source.matchAll(/(?:from|import)\s*\(?\s*['"`](\.[^'"`]*)/g)];
  return imported
    .map(([, path]) => posix.join(posix.dirname(file), path).replace(/\.js$/, '.ts'))
    .filter(
      (target) => partOf(target) !== own && !(layerOf(partOf(target)) >= 0 && layerOf(partOf(target)) < layerOf(own)),
    )
    .map((target) => `${file} imports ${target}`);
}

test('every folder imports only from the layers beneath it', () => {
  const files = readdirSync(packagePath('src'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /(?<!\.test)\.ts$/.test(file) && !file.startsWith('testing/'));
  expect(files).toContain('index.ts');
  expect(files.flatMap((file) => breachesIn(file, readFileSync(packagePath(`src/${file}`), 'utf8')))).toEqual([]);
});

test.each([
  ['from above', 'engine/a.ts', "import { audit } from '../audit/auditor.js';"],
  ['of a type', 'model/a.ts', "import type { Observer } from '../observe/observer.js';"],
  ['behind import()', 'protocols/kit/a.ts', "await import('../../badges/verify.js');"],
  ['from the same row', 'crawl/a.ts', "export * from '../render/text.js';"],
  ['of another protocol', 'protocols/one/a.ts', "import { b } from '../other/b.js';"],
  ['in a new folder', 'misc/a.ts', ''],
])('an import %s is found', (_, file, source) => {
  expect(breachesIn(file, source)).toHaveLength(1);
});
