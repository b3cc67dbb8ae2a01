import {
  accessSync,
  constants,
  createWriteStream,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { codeOf, UsageError } from '../base/errors.js';
import { digestOfFile, fileError, makeFolder } from '../base/files.js';
import { distinct, sha256 } from '../base/values.js';
import { type Manifest, readManifest, writeManifest } from './manifest.js';

export const FRONT_PAGE = 'index.html';

const STAGE = /^\.assay-build-(\d+)$/;

/** The stages of builds under way in this process. */
const active = new Set<string>();

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Of a file that is not the site's, by paths within the folder. */
export interface Move {
  from: string;
  to: string;
}

/** Takes the new site's files. They are kept aside, and nothing in the folder changes until all are written. */
export class SiteFolder {
  /** The SHA-256 of each file, in the order written. */
  readonly files = new Map<string, string>();
  /** Made just before the new files go into place. */
  move?: Move;

  constructor(
    private readonly stage: string,
    private readonly signal?: AbortSignal,
  ) {}

  private placeFor(file: string): string {
    this.signal?.throwIfAborted();
    const path = join(this.stage, file);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  }

  async write(file: string, text: string): Promise<void> {
    await writeFile(this.placeFor(file), text, { flag: 'wx' });
    this.files.set(file, sha256(text));
  }

  async stream(file: string, text: Iterable<string>, { gzip = false }): Promise<{ bytes: number; sha256: string }> {
    const path = this.placeFor(file);
    const coder = gzip ? createGzip() : new PassThrough();
    await pipeline(Readable.from(text), coder, createWriteStream(path, { flags: 'wx' }), { signal: this.signal });
    const digest = await digestOfFile(path);
    this.files.set(file, digest);
    return { bytes: statSync(path).size, sha256: digest };
  }
}

/** Refuses while another build writes here, and clears away what a killed one left. */
function openStage(out: string): string {
  const stage = join(realpathSync(out), `.assay-build-${process.pid}`);
  for (const name of readdirSync(out).filter((entry) => STAGE.test(entry))) {
    const pid = Number(STAGE.exec(name)?.[1]);
    if (pid === process.pid ? active.has(stage) : isRunning(pid)) {
      throw new UsageError(`another report is being built in ${out}; if not, delete ${join(out, name)}`);
    }
    rmSync(join(out, name), { recursive: true });
  }
  mkdirSync(stage);
  active.add(stage);
  return stage;
}

/** A file is ours only while it holds bytes that we wrote under that name. */
async function refuseForeign(out: string, manifest: Manifest): Promise<void> {
  const refuse = (path: string, why: string): never => {
    throw new UsageError(`${path} ${why}; move it away, or choose another folder`);
  };
  for (const folder of distinct([...manifest.keys()].map(dirname)).filter((name) => name !== '.')) {
    const path = join(out, folder);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) refuse(path, 'is in the way of a folder of the site');
    if (stats) accessSync(path, constants.W_OK);
  }
  for (const [file, digests] of manifest) {
    const path = join(out, file);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats && !(stats.isFile() && digests.includes(await digestOfFile(path)))) {
      refuse(path, 'was not written by assay report, or was changed since');
    }
  }
}

async function publish(out: string, stage: string, old: Manifest, { files, move }: SiteFolder): Promise<void> {
  const fresh: Manifest = new Map([...files].map(([file, digest]) => [file, [digest]]));
  const both: Manifest = new Map(old);
  for (const [file, digest] of files) both.set(file, [...(old.get(file) ?? []), digest]);
  await refuseForeign(out, both);
  if (move) {
    const { from, to } = move;
    await refuseForeign(out, new Map([[to, [await digestOfFile(join(out, from))]]]));
    mkdirSync(dirname(join(out, to)), { recursive: true });
    renameSync(join(out, from), join(out, to));
  }

  // With both builds on record, a build that is killed half way leaves nothing that the next would not own.
  await writeManifest(out, both);
  for (const folder of distinct([...files.keys()].map(dirname))) mkdirSync(join(out, folder), { recursive: true });
  for (const file of files.keys()) renameSync(join(stage, file), join(out, file));
  for (const file of old.keys()) if (!files.has(file)) rmSync(join(out, file), { force: true });
  await writeManifest(out, fresh);
}

/** Replaces the site in `out` with the one that `build` writes. Files go into place in the order written. */
export async function replaceSite<T>(
  out: string,
  build: (folder: SiteFolder) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  let removeFolder: (() => void) | undefined;
  let stage: string | undefined;
  try {
    removeFolder = makeFolder(out);
    const old = readManifest(out);
    // The likeliest clash, found before the work and not after it.
    await refuseForeign(out, new Map([[FRONT_PAGE, old.get(FRONT_PAGE) ?? []]]));
    stage = openStage(out);
    const folder = new SiteFolder(stage, signal);
    const result = await build(folder);
    signal?.throwIfAborted();
    await publish(out, stage, old, folder);
    return result;
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? fileError('write', out, error) : error;
  } finally {
    if (stage) {
      active.delete(stage);
      rmSync(stage, { recursive: true, force: true });
    }
    removeFolder?.();
  }
}
