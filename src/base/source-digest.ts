import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from './package.js';
import { sha256 } from './values.js';

/** A digest of the code and the suites, in a clone. Tests and samples decide nothing in a report. */
export function sourceDigest(): string {
  const files = ['src', 'suites'].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.test)\.(?:ts|yaml)$/.test(file))
      .map((file) => `${folder}/${file.replaceAll('\\', '/')}`),
  );
  return sha256(JSON.stringify(files.sort().map((file) => [file, sha256(readFileSync(packagePath(file)))])));
}
