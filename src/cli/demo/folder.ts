import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { fileError } from '../../base/files.js';

const MARKER = '.assay-demo';

/** Makes the folder, or clears what an earlier demo wrote in it. Anything else there is left alone. */
export function prepareFolder(folder: string, written: string[]): void {
  try {
    mkdirSync(folder, { recursive: true });
    if (readdirSync(folder).length > 0 && !existsSync(join(folder, MARKER))) {
      throw new UsageError(`${folder} holds files that the demo did not write; give another --out`);
    }
    writeFileSync(join(folder, MARKER), '');
    for (const name of written) rmSync(join(folder, name), { recursive: true, force: true });
  } catch (error) {
    throw error instanceof UsageError ? error : fileError('write', folder, error);
  }
}
