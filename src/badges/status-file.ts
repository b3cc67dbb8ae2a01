import { existsSync, mkdirSync, readdirSync, realpathSync, rmdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import lockfile from 'proper-lockfile';
import { codeOf, UsageError } from '../base/errors.js';
import { fileError, prettyJson, readBytes, writeAtomically } from '../base/files.js';
import { STATUS_LIST } from '../base/irreplaceable.js';
import type { JsonObject } from '../base/values.js';

/** A holder renews its lock while it lives. That of a killed run is taken over after `stale` milliseconds. */
const LOCK = { stale: 10_000, retries: { retries: 120, factor: 1, minTimeout: 250 }, realpath: false };

const contentOf = (file: string): string => (existsSync(file) ? readBytes(file).toString('latin1') : '');

/**
 * Lets one run at a time read a status list and write it again, since two would lose a revocation.
 * A run that writes nothing leaves nothing.
 */
export async function updateStatusFile(
  file: string,
  work: (write: (list: JsonObject) => Promise<void>) => Promise<void>,
): Promise<void> {
  let made: string | undefined;
  let release: () => Promise<void>;
  try {
    made = mkdirSync(dirname(file), { recursive: true });
    const real = existsSync(file) ? realpathSync(file) : join(realpathSync(dirname(file)), basename(file));
    const lockfilePath = join(dirname(real), `.${basename(real)}.lock`);
    release = await lockfile.lock(real, { ...LOCK, lockfilePath, onCompromised: () => {} });
  } catch (error) {
    if (codeOf(error) === 'ELOCKED') throw new UsageError(`another run is still updating ${file}; try again`);
    throw fileError('write', file, error);
  }
  try {
    const before = contentOf(file);
    await work(async (list) => {
      // A run that stood still for too long has lost its lock.
      if (contentOf(file) !== before) throw new UsageError(`another run has changed ${file} meanwhile; try again`);
      await writeAtomically(file, prettyJson(list), STATUS_LIST);
    });
  } finally {
    await release().catch(() => {});
    if (made && readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
  }
}
