import { realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Database, Options } from 'better-sqlite3';
import { codeOf, messageOf, UsageError } from '../base/errors.js';
import { fileError, makeFolder } from '../base/files.js';
import { refreshAllListings } from './listings.js';
import { dropEmptyUrls } from './publishers.js';
import { APPLICATION_ID, MIGRATIONS } from './schema.js';
import { openSqlite } from './sqlite.js';
import { statementsOf } from './statements.js';

/** What SQLite says of the file or the disk, as one line for the user. Any other error is returned as it is. */
export function explainDatabaseError(path: string, error: unknown): unknown {
  const [, kind] = /^SQLITE_([A-Z]+)/.exec(codeOf(error)) ?? [];
  const messages: Record<string, string> = {
    NOTADB: `${path} is not a crawl database`,
    CORRUPT: `${path} is damaged or cut short`,
    FULL: `cannot write ${path}: the disk is full; make room and run the same command to resume`,
    IOERR: `cannot use ${path}: ${messageOf(error)}; if the disk is full, make room and run the same command to resume`,
    READONLY: `cannot use ${path}: SQLite needs to write to it and to its folder`,
    CANTOPEN: `cannot open ${path}: SQLite needs to read it, and to write to its folder`,
    BUSY: `${path} is locked by another program`,
  };
  const message = messages[kind ?? ''];
  return message ? new UsageError(message) : error;
}

/** 0 for a file with nothing in it. */
function versionOf(db: Database, path: string, latest: number): number {
  const id = db.pragma('application_id', { simple: true });
  const version = db.pragma('user_version', { simple: true }) as number;
  const hasTables = db.prepare('SELECT 1 FROM sqlite_schema').get() !== undefined;
  // SQLite takes a file of one byte for an empty database, and fills out a last page that is cut short with zeros.
  const hasPartPage = statSync(path).size % (db.pragma('page_size', { simple: true }) as number) !== 0;
  if (id === 0 && version === 0 && !hasTables) {
    if (hasPartPage) throw new UsageError(`${path} is not a crawl database`);
    return 0;
  }
  if (id !== APPLICATION_ID) throw new UsageError(`${path} is a SQLite database, but not one of a crawl`);
  if (version > latest) {
    throw new UsageError(`${path} is from a newer assay (schema ${version}; this one knows ${latest}); upgrade assay`);
  }
  // A full disk can leave part of a page too, but then the log still holds the whole of it.
  if (hasPartPage && !sizeOf(`${realpathSync(path)}-wal`)) throw new UsageError(`${path} is damaged or cut short`);
  return version;
}

function sizeOf(path: string): number | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a directory' : 'it is not a plain file');
    return stats?.size;
  } catch (error) {
    throw fileError('open', path, error);
  }
}

function connect<T>(path: string, options: Options, prepare: (db: Database) => T): T {
  let db: Database | undefined;
  try {
    // Resolved, since SQLite gives names such as ":memory:" a meaning of their own.
    db = openSqlite(resolve(path), options);
    return prepare(db);
  } catch (error) {
    db?.close();
    throw explainDatabaseError(path, error);
  }
}

/** The system drops this lock with the process, however that ends. It is on a file of its own so that readers go on. */
function lock(path: string, writer: 'crawl' | 'registry' = 'crawl'): Database {
  return connect(`${realpathSync(path)}${writer === 'crawl' ? '' : `-${writer}`}-lock`, { timeout: 0 }, (holder) => {
    try {
      return holder.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    } catch (error) {
      throw codeOf(error) === 'SQLITE_BUSY' ? new UsageError(`another ${writer} is running on ${path}`) : error;
    }
  });
}

/** A crawl and a registry take turns to write, and the largest audit takes some seconds to store. */
const TAKING_TURNS = { timeout: 60_000 };

const WRITING = 'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 67108864';

/** A registry has three connections, and each loses its cache whenever another writes. The driver's default is 16 MB. */
const SERVING = `${WRITING}; PRAGMA cache_size = -2000`;

export interface Writable {
  db: Database;
  close(): void;
}

function heldBy(holder: Database, db: Database): Writable {
  return {
    db,
    close() {
      db.close();
      holder.close();
    },
  };
}

/**
 * Creates or upgrades the database, for one crawl at a time. A file that is not ours is left as it is, and one that
 * could not be set up is not left at all.
 */
export function openForWriting(path: string, migrations = MIGRATIONS): Writable {
  const isNew = sizeOf(path) === undefined;
  let removeFolder: () => void;
  try {
    removeFolder = makeFolder(dirname(path));
  } catch (error) {
    throw fileError('write', path, error);
  }
  let madeHere: string | undefined;
  try {
    return connect(path, TAKING_TURNS, (db) => {
      versionOf(db, path, migrations.length);
      const holder = lock(path);
      try {
        const version = versionOf(db, path, migrations.length);
        if (isNew && version === 0) madeHere = realpathSync(path);
        db.exec(WRITING);
        const steps = migrations.slice(version);
        const stamp = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`;
        const upgrade = (): void => {
          const sql = statementsOf(db.exec([...steps, stamp].join(';')));
          dropEmptyUrls(sql);
          refreshAllListings(sql);
        };
        if (steps.length > 0) db.transaction(upgrade).immediate();
      } catch (error) {
        holder.close();
        throw error;
      }
      return heldBy(holder, db);
    });
  } catch (error) {
    if (madeHere) for (const end of ['', '-wal', '-shm', '-journal', '-lock']) rmSync(madeHere + end, { force: true });
    removeFolder();
    throw error;
  }
}

/** For one registry at a time. A crawl may run meanwhile, unless the file has first to be made or upgraded. */
export function openForServing(path: string): Writable {
  if (sizeOf(path)) openForReading(path).close();
  else openForWriting(path).close();
  return connect(path, TAKING_TURNS, (db) => heldBy(lock(path, 'registry'), db.exec(SERVING)));
}

/** A further connection of the registry that holds the file. */
export function openBeside(path: string): Database {
  return connect(path, { ...TAKING_TURNS, fileMustExist: true }, (db) => db.exec(SERVING));
}

/** A snapshot: a crawl may go on writing meanwhile. A database of an older release is upgraded first. */
export function openForReading(path: string, migrations = MIGRATIONS): Database {
  if (sizeOf(path) === undefined) throw new UsageError(`cannot read ${path}: no such file`);
  return connect(path, { fileMustExist: true }, (db) => {
    // Not SQLite's read-only mode, in which the last reader cannot clear away the -wal and -shm files.
    db.pragma('query_only = ON');
    const version = versionOf(db, path, migrations.length);
    if (version === 0) throw new UsageError(`${path} is empty: it holds no crawl`);
    if (version < migrations.length) openForWriting(path, migrations).close();
    db.exec('BEGIN; SELECT 1 FROM crawls');
    return db;
  });
}
