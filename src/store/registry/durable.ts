import { realpathSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { codeOf } from '../../base/errors.js';

const LONGEST_WAIT = 10_000;

/**
 * Commits a change so that it outlasts a power cut, without holding up the thread: SQLite's own wait for another
 * writer, and its own flush to the disk, would both block.
 */
export async function writeDurably(db: Database, change: () => void): Promise<void> {
  for (const deadline = Date.now() + LONGEST_WAIT; ; await sleep(10)) {
    const patience = db.pragma('busy_timeout', { simple: true });
    try {
      db.pragma('busy_timeout = 0');
      db.transaction(change).immediate();
      break;
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
    } finally {
      db.pragma(`busy_timeout = ${patience}`);
    }
  }
  // SQLite holds no lock on the log itself, which closing this descriptor would drop.
  const log = await open(`${realpathSync(db.name)}-wal`, 'r+');
  await log.datasync().finally(() => log.close());
}
