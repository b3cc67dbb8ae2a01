import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../base/errors.js';
import { prettyJson, writeAtomically } from '../base/files.js';
import { isObject, jsonIn, member, textsAt } from '../base/values.js';

/** The files that we wrote in a folder, each with the SHA-256 digests that it may have. */
export type Manifest = Map<string, string[]>;

export const MANIFEST_FILE = '.assay-site.json';
const MANIFEST_FORMAT = 1;

/** What we name files. No such path can leave the folder. */
const OWN_PATH = /^(?:[a-z]+\/)?[a-z0-9][a-z0-9_.-]*$/;

export function readManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST_FILE);
  if (!existsSync(path)) return new Map();
  const value = jsonIn(readFileSync(path, 'utf8'));
  const [format, files] = [member(value, 'format'), member(value, 'files')];
  if (typeof format === 'number' && format > MANIFEST_FORMAT) {
    throw new UsageError(`the site in ${folder} is from a newer assay; upgrade assay, or choose another folder`);
  }
  if (format !== MANIFEST_FORMAT || !isObject(files) || !Object.keys(files).every((file) => OWN_PATH.test(file))) {
    throw new UsageError(`${path} is damaged, so the site's files cannot be told from others; choose another folder`);
  }
  return new Map(Object.keys(files).map((file) => [file, textsAt(files, file)]));
}

export function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  const files = Object.fromEntries(manifest);
  return writeAtomically(
    join(folder, MANIFEST_FILE),
    prettyJson({ format: MANIFEST_FORMAT, kind: 'site-files', files }),
  );
}
