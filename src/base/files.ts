import { createHash, randomUUID } from 'node:crypto';
import {
  createReadStream,
  createWriteStream,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  statSync,
} from 'node:fs';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, messageOf, UsageError } from './errors.js';
import { irreplaceableKindOf } from './irreplaceable.js';
import { describeLimit, LIMITS } from './limits.js';
import { plainJson } from './plain-text.js';

const NO_ROOM: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be larger than this system allows',
};

const CAUSES: Record<string, string> = {
  ...NO_ROOM,
  ENOENT: 'no such file',
  EISDIR: 'it is a directory',
  ENOTDIR: 'a file stands where a folder is wanted',
  EACCES: 'permission denied',
  EEXIST: 'a file is in the way',
  EROFS: 'the disk is read-only',
};

export function fileError(action: string, path: string, error: unknown): UsageError {
  return new UsageError(`cannot ${action} ${path}: ${CAUSES[codeOf(error)] ?? messageOf(error)}`);
}

/** A fault of the disk that nothing explained sooner, as in a temporary folder, is no bug of ours. */
export function explainFileError(error: unknown): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  if ('path' in error && codeOf(error) in CAUSES) return fileError('use', String(error.path), error);
  return codeOf(error) in NO_ROOM ? fileError('write', 'a working file', error) : error;
}

export function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size > LIMITS.inputFileBytes) throw new Error(`it is over ${describeLimit('inputFileBytes')}`);
    return readFileSync(path);
  } catch (error) {
    throw fileError('read', path, error);
  }
}

export async function digestOfFile(path: string, prefix = ''): Promise<string> {
  const hash = createHash('sha256').update(prefix);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** A user's own text file. A byte order mark is dropped. */
export function readText(path: string): string {
  return decodeText(path, readBytes(path));
}

export function decodeText(path: string, bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${path} is not UTF-8 text; save it as UTF-8`);
  }
}

export type Content = string | Iterable<string> | AsyncIterable<string>;

/** Refuses a path that holds a key, a database or a status list, unless that is the `kind` being written. */
export function requireReplaceable(path: string, kind?: string): void {
  const found = statSync(path, { throwIfNoEntry: false })?.isFile() && irreplaceableKindOf(path);
  if (found && found !== kind)
    throw new UsageError(`${path} holds ${found}, which would be lost; write to another file`);
}

/** Makes a folder and any above it. The function that it gives removes those again, as far as they are empty. */
export function makeFolder(path: string): () => void {
  const first = mkdirSync(path, { recursive: true });
  return () => {
    if (first === undefined) return;
    try {
      for (let folder = resolve(path); folder.startsWith(resolve(first)); folder = dirname(folder)) rmdirSync(folder);
    } catch {
      // It is not empty.
    }
  };
}

/** Writes a file that must not exist yet. If that fails, nothing is left, not even a folder that was made for it. */
export async function createFile(path: string, content: Content, mode?: number): Promise<void> {
  const removeFolder = makeFolder(dirname(path));
  let file: FileHandle | undefined;
  try {
    file = await open(path, 'wx', mode);
    await pipeline(Readable.from(content), file.createWriteStream({ flush: true }));
  } catch (error) {
    if (file) await file.close().finally(() => rm(path, { force: true }));
    removeFolder();
    throw error;
  }
}

/** A reader sees the old file or the new one, never a part. Devices and pipes are written to directly. */
export async function writeAtomically(path: string, content: Content, kind?: string): Promise<void> {
  try {
    requireReplaceable(path, kind);
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) return await pipeline(Readable.from(content), createWriteStream(path));
    const destination = existing ? realpathSync(path) : path;
    const scratch = `${dirname(destination)}/.${randomUUID()}.tmp`;
    await createFile(scratch, content, existing?.mode);
    await rename(scratch, destination).finally(() => rm(scratch, { force: true }));
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? fileError('write', path, error) : error;
  }
}

/** By identity, so that a link or another spelling of the path is caught too. */
export function isSameFile(one: string, other: string): boolean {
  try {
    const [a, b] = [statSync(one), statSync(other)];
    return a.dev === b.dev && a.ino === b.ino;
  } catch {
    return false;
  }
}

export function prettyJson(value: unknown): string {
  return `${plainJson(value, 2)}\n`;
}
