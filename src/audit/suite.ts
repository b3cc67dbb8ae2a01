import { existsSync } from 'node:fs';
import { type CompiledSchema, useCompiled } from '../engine/validators.js';
import type { Suite } from '../model/check.js';
import { COMPANIONS, PROTOCOLS } from '../protocols/index.js';

export const VOCABULARIES = [...PROTOCOLS, ...COMPANIONS];

/** Written by `npm run build`. Tests that run the source read the YAML itself. */
export const COMPILED_SUITE = new URL('../audit/compiled-suite.js', import.meta.url);

let builtIn: Promise<Suite> | undefined;

export async function readSuite(directories: string[] = []): Promise<Suite> {
  const { loadSuite } = await import('../engine/load.js');
  return loadSuite(VOCABULARIES, directories);
}

async function loadCompiled(): Promise<Suite> {
  const { suite, schemas }: { suite: Suite; schemas: Record<string, CompiledSchema> } = await import(
    COMPILED_SUITE.href
  );
  for (const schema of suite.checks.flatMap(({ when, schema }) => [when ?? [], schema ?? []].flat())) {
    useCompiled(schema, schemas[JSON.stringify(schema)] as CompiledSchema);
  }
  return suite;
}

/** The built-in checks, with those of each directory. */
export function suiteFor(directories: string[] = []): Promise<Suite> {
  if (directories.length > 0) return readSuite(directories);
  builtIn ??= existsSync(COMPILED_SUITE) ? loadCompiled() : readSuite();
  return builtIn;
}
