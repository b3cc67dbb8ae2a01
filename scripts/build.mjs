// One build for the command and the library. TypeScript checks the source and writes its types; Rolldown writes the code.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'rolldown';

rmSync('dist', { recursive: true, force: true });
const tsc = (...args) =>
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...args], { stdio: 'inherit' });
tsc('--emitDeclarationOnly');
tsc('--project', 'src/site/browser');

const modules = readdirSync('dist', { recursive: true }).flatMap((file) => /^(.*)\.d\.ts$/.exec(file)?.[1] ?? []);
const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const sourceOf = (name) => resolve('src', `${name}.ts`);

/** One file for these modules and all that they import, unless an earlier group has it. */
const group = (name, ...roots) => ({ name, test: (id) => roots.map(sourceOf).includes(id) });

// Node takes longer to find and link a few hundred small modules than to run an audit, so the code goes into
// dist/chunks/, and each module keeps its own path as a re-export. Dependencies stay outside, where they can be updated.
await build({
  input: Object.fromEntries(modules.map((name) => [name, sourceOf(name)])),
  platform: 'node',
  external: (id) =>
    Object.keys({ ...dependencies, ...peerDependencies }).some((name) => `${id}/`.startsWith(`${name}/`)),
  output: {
    dir: 'dist',
    // One folder deep, like each module that finds a file from `import.meta.url`.
    chunkFileNames: 'chunks/[name].js',
    minifyInternalExports: false,
    codeSplitting: { groups: [group('core', 'audit/auditor'), group('check', 'cli/commands/check', 'render/text')] },
  },
});
chmodSync('dist/cli/main.js', 0o755);

// The ecosystem site's script. It is a classic one, since a page opened from a file may load no module.
const banner = `/*! Includes the package "stemmer".\n\n${readFileSync('node_modules/stemmer/license', 'utf8')}*/`;
await build({
  input: sourceOf('site/browser/main'),
  output: { file: 'dist/site/browser.js', format: 'iife', minify: true, postBanner: banner },
});

const { SOURCE_DIGEST_FILE, sourceDigest } = await import('../dist/base/build-id.js');
writeFileSync(SOURCE_DIGEST_FILE, sourceDigest());
await import('./compile-suite.mjs');
