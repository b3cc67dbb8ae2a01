import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { codeOf, UsageError } from '../base/errors.js';
import { fileError, makeFolder, prettyJson, readBytes, writeAtomically } from '../base/files.js';
import { STATUS_LIST } from '../base/irreplaceable.js';
import type { JsonObject } from '../base/values.js';

/** A holder renews its lock while it lives. That of a killed run is taken over after `stale` milliseconds. */
const LOCK = { stale: 10_000, update: 1000, realpath: false, onCompromised: () => {} };
const RETRIES = { count: 120, pause: 250 };

// Node ignores this signal, so that a write past the file size limit fails like any other. The lock's library would die of it.
process.on('SIGXFSZ', () => {});

/** What to do about a run that holds the lock and is alive. */
type Rival = 'wait' | 'refuse';

export const contentOf = (file: string): string => (existsSync(file) ? readBytes(file).toString('latin1') : '');

async function lock(file: string, rival: Rival): Promise<() => Promise<void>> {
  const real = existsSync(file) ? realpathSync(file) : join(realpathSync(dirname(file)), basename(file));
  const lockfilePath = join(dirname(real), `.${basename(real)}.lock`);
  const renewedAt = (): number | undefined => statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;
  for (let tries = 0; tries <= RETRIES.count; tries++) {
    try {
      return await lockfile.lock(real, { ...LOCK, lockfilePath });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
    }
    const before = renewedAt();
    await sleep(RETRIES.pause);
    if (rival === 'refuse' && renewedAt() !== before) break;
  }
  throw new UsageError(`another run is still updating ${rival === 'wait' ? file : dirname(file)}; try again`);
}

/** Lets one run at a time work on a status list, since two would lose a revocation. A run that writes nothing leaves nothing. */
export async function whileLocked<T>(file: string, rival: Rival, work: () => Promise<T>): Promise<T> {
  let removeFolder: () => void;
  let release: () => Promise<void>;
  try {
    removeFolder = makeFolder(dirname(file));
    release = await lock(file, rival);
  } catch (error) {
    throw error instanceof UsageError ? error : fileError('write', file, error);
  }
  try {
    return await work();
  } finally {
    await release().catch(() => {});
    removeFolder();
  }
}

export function updateStatusFile(
  file: string,
  work: (write: (list: JsonObject) => Promise<void>) => Promise<void>,
): Promise<void> {
  return whileLocked(file, 'wait', () => {
    const before = contentOf(file);
    return work(async (list) => {
      // A run that stood still for too long has lost its lock.
      if (contentOf(file) !== before) throw new UsageError(`another run has changed ${file} meanwhile; try again`);
      await writeAtomically(file, prettyJson(list), STATUS_LIST);
    });
  });
}
