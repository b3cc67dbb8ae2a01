import { readFileSync } from 'node:fs';
import { packagePath, TOOL } from './package.js';
import { sourceDigest } from './source-digest.js';
import { sha256 } from './values.js';

/** Written by `npm run build`, since an installed package has no source. */
export const SOURCE_DIGEST_FILE = packagePath('dist/source-digest.txt');

let id: string | undefined;

/**
 * Names all that decides a report's words, so that only a replay by the same build is held to every one of them.
 * Node is a part, as its parsers of JSON, URLs and certificates change between major versions.
 */
export function buildId(): string {
  if (id) return id;
  const source = import.meta.url.endsWith('.ts') ? sourceDigest() : readFileSync(SOURCE_DIGEST_FILE, 'utf8');
  id = sha256(`${TOOL.version} ${source} ${Number.parseInt(process.versions.node, 10)}`).slice(0, 16);
  return id;
}
