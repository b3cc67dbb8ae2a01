// Node takes longer to find and link a few hundred small modules than to run an audit, so `assay check` gets them as one.
// Dependencies stay outside, where they can be updated.
import { dirname, relative, resolve } from 'node:path';
import { build } from 'rolldown';

const entry = resolve('dist/cli/commands/check.js');
const folder = dirname(entry);

/** A module that finds files from its own place must go on finding them from there. */
const keepPlaces = {
  name: 'keep-places',
  transform: (code, id) =>
    code.replaceAll('import.meta.url', `new URL('./${relative(folder, id)}', import.meta.url).href`),
};

/** Importing a CommonJS package makes Node scan its source for exports first, which costs more than loading it. */
const COMMON_JS = ['dns-packet', 'ipaddr.js'];
const requireCommonJs = {
  name: 'require-common-js',
  resolveId: (id) => (COMMON_JS.includes(id) ? `\0${id}` : null),
  load: (id) =>
    COMMON_JS.includes(id.slice(1))
      ? `import { createRequire } from 'node:module'; export default createRequire(import.meta.filename)('${id.slice(1)}');`
      : null,
};

const isPackage = (id) => !/^[./\0]/.test(id) && !COMMON_JS.includes(id);

await build({
  input: entry,
  platform: 'node',
  // main.js tells errors apart by their class, so there must be one copy of each.
  external: (id, importer) => isPackage(id) || resolve(dirname(importer ?? ''), id) === resolve('dist/base/errors.js'),
  plugins: [keepPlaces, requireCommonJs],
  output: {
    dir: folder,
    chunkFileNames: 'check.[name].js',
    codeSplitting: { groups: [{ name: 'core', tags: ['$initial'] }] },
  },
});
