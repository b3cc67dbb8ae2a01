import { readdirSync, readFileSync } from 'node:fs';
import { packagePath, TOOL } from './package.js';
import { sha256 } from './values.js';

/** Written by `npm run build`, since an installed package has no source. */
export const SOURCE_DIGEST_FILE = packagePath('dist/source-digest.txt');

/** A digest of the code and the suites, in a clone. Tests and samples decide nothing in a report. */
export function sourceDigest(): string {
  const files = ['src', 'suites'].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.test)\.(?:ts|yaml)$/.test(file))
      .map((file) => `${folder}/${file.replaceAll('\\', '/')}`),
  );
  return sha256(JSON.stringify(files.sort().map((file) => [file, sha256(readFileSync(packagePath(file)))])));
}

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
