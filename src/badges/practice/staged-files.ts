import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { createFile, fileError, readBytes } from '../../base/files.js';

const STAGE = '.assay-stage-';

/**
 * Changes to a folder that its caller has locked. Each file is written aside, and none goes into place until all are
 * on the disk. They then move in the order written, each in one step.
 */
export class StagedFiles {
  private readonly stage: string;
  /** By path in the folder: the file that is to replace it, or null if it is to go. */
  private readonly changes = new Map<string, string | null>();

  constructor(readonly folder: string) {
    // What a killed run left. A run that has lost its lock then finds its files gone, and changes nothing.
    for (const name of readdirSync(folder).filter((one) => one.startsWith(STAGE))) {
      rmSync(join(folder, name), { recursive: true, force: true });
    }
    this.stage = join(folder, STAGE + randomUUID());
  }

  has(path: string): boolean {
    return existsSync(join(this.folder, path));
  }

  /** A file that would not change is not touched. */
  async write(path: string, text: string): Promise<void> {
    const place = join(this.folder, path);
    if (this.has(path) && readBytes(place).equals(Buffer.from(text))) return;
    const scratch = join(this.stage, randomUUID());
    await createFile(scratch, text).catch((error) => Promise.reject(fileError('write', place, error)));
    this.changes.set(path, scratch);
  }

  remove(path: string): void {
    this.changes.set(path, null);
  }

  commit(): void {
    const moves = [...this.changes].map(([path, scratch]) => ({ place: join(this.folder, path), scratch }));
    if (moves.some(({ scratch }) => scratch && !existsSync(scratch))) throw this.overtaken();
    // A new folder needs room too.
    for (const { place, scratch } of moves) if (scratch) mkdirSync(dirname(place), { recursive: true });
    for (const { place, scratch } of moves) scratch ? renameSync(scratch, place) : rmSync(place, { force: true });
  }

  overtaken(): UsageError {
    return new UsageError(`another run has changed ${this.folder} meanwhile; try again`);
  }

  discard(): void {
    rmSync(this.stage, { recursive: true, force: true });
  }
}
