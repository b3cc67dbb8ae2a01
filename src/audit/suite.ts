import type { Suite } from '../engine/check.js';
import { loadSuite } from '../engine/load.js';
import { COMPANIONS } from '../protocols/companions.js';
import { PROTOCOLS } from '../protocols/index.js';

let builtIn: Suite | undefined;

/** The built-in checks, with those of each directory. */
export async function suiteFor(directories: string[] = []): Promise<Suite> {
  const vocabularies = [...PROTOCOLS, ...COMPANIONS];
  if (directories.length > 0) return loadSuite(vocabularies, directories);
  builtIn ??= loadSuite(vocabularies);
  return builtIn;
}
