import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, messageOf, UsageError } from './errors.js';
import { irreplaceableKindOf } from './irreplaceable.js';
import { describeLimit, LIMITS } from './limits.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file',
  EISDIR: 'it is a directory',
  ENOTDIR: 'a file stands where a folder is wanted',
  EACCES: 'permission denied',
  EEXIST: 'a file is in the way',
  ENOSPC: 'the disk is full',
};

export function fileError(action: string, path: string, error: unknown): UsageError {
  return new UsageError(`cannot ${action} ${path}: ${CAUSES[codeOf(error)] ?? messageOf(error)}`);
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

/** A reader sees the old file or the new one, never a part. Devices and pipes are written to directly. */
export async function writeAtomically(path: string, content: Content, kind?: string): Promise<void> {
  let scratch: string | undefined;
  try {
    requireReplaceable(path, kind);
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) return await pipeline(Readable.from(content), createWriteStream(path));
    const destination = existing ? realpathSync(path) : path;
    mkdirSync(dirname(destination), { recursive: true });
    scratch = `${dirname(destination)}/.${randomUUID()}.tmp`;
    await pipeline(Readable.from(content), createWriteStream(scratch, { mode: existing?.mode, flush: true }));
    await rename(scratch, destination);
  } catch (error) {
    if (scratch) await rm(scratch, { force: true });
    throw error instanceof Error && 'syscall' in error ? fileError('write', path, error) : error;
  }
}

export function prettyJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
