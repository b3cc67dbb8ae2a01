import { realpathSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { codeOf } from '../../base/errors.js';

/** A transaction that waits up to `patience` milliseconds for another writer. SQLite's own wait would hold up the thread. */
export async function writeInTurn<T>(db: Database, change: () => T, patience: number): Promise<T> {
  for (const deadline = Date.now() + patience; ; await sleep(20)) {
    const usual = db.pragma('busy_timeout', { simple: true });
    try {
      db.pragma('busy_timeout = 0');
      return db.transaction(change).immediate();
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
    } finally {
      db.pragma(`busy_timeout = ${usual}`);
    }
  }
}

/** Makes what is committed outlast a power cut. `synchronous = FULL` would do so too, but on this thread. */
export async function flush(db: Database): Promise<void> {
  // SQLite holds no lock on the log itself, which closing this descriptor would drop.
  const log = await open(`${realpathSync(db.name)}-wal`, 'r+');
  await log.datasync().finally(() => log.close());
}
