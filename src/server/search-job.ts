// Runs on a worker thread, since a word that is in every entry takes a thousand times as long as a rare one.
import { workerData } from 'piscina';
import { UsageError } from '../base/errors.js';
import { openBeside } from '../store/file.js';
import { RegistryIndex } from '../store/registry/index.js';

export type Searches = Pick<RegistryIndex, 'search' | 'entries' | 'listings'>;

/** An error loses its class between threads, so the visitor's mistake is returned as text. */
export type Searched<Found> = { milliseconds: number } & ({ found: Found } | { mistake: string });

let index: RegistryIndex | undefined;

export default function search({ kind, query }: { kind: keyof Searches; query: never }): Searched<unknown> {
  index ??= new RegistryIndex(openBeside(workerData));
  const start = performance.now();
  try {
    return { found: index[kind](query), milliseconds: performance.now() - start };
  } catch (error) {
    if (error instanceof UsageError) return { mistake: error.message, milliseconds: performance.now() - start };
    throw error;
  }
}
