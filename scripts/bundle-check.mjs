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

await build({
  input: entry,
  platform: 'node',
  // main.js tells errors apart by their class, so there must be one copy of each.
  external: (id, importer) => !/^[./]/.test(id) || resolve(dirname(importer ?? ''), id) === resolve('dist/errors.js'),
  plugins: [keepPlaces],
  output: { dir: folder, chunkFileNames: 'check.[name].js' },
});
