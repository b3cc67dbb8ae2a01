import { fstatSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf } from '../base/errors.js';
import { fileError, writeAtomically } from '../base/files.js';
import { EXIT } from './exit.js';

/** Node's own stream for a file ignores a short write, so a disk that fills part way would cut the output silently. */
function writeWhole(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
  try {
    writeFileSync(process.stdout.fd, chunk);
  } catch (error) {
    done(error as Error);
    return;
  }
  done();
}

/**
 * Settles what a failed write means, for every command. Stdout holds the result, so the run ends: quietly when the
 * reader has left, as `head` does, and otherwise with one line. Stderr holds progress and notes, and the run goes on.
 */
export function guardStreams(): void {
  if (fstatSync(process.stdout.fd).isFile()) process.stdout._write = writeWhole;
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error) => {
    if (codeOf(error) === 'EPIPE') process.exit();
    console.error(`assay: ${fileError('write', 'to standard output', error).message}`);
    process.exit(EXIT.usage);
  });
}

/** To a file, or else to stdout. */
export function writeOut(text: Iterable<string>, file?: string): Promise<void> {
  return file === undefined
    ? pipeline(Readable.from(text), process.stdout, { end: false })
    : writeAtomically(file, text);
}
