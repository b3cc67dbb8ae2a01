import { LIMITS } from '../../base/limits.js';
import { type Problem, pastLimit } from '../../model/problems.js';

/** A route that fails this often from the start is not there, and more requests would add nothing. */
const PATIENCE = 3;

/** All of them, or as many as the limit allows at even steps from the first to the last. */
export function sampleOf<T>(all: T[]): { sample: T[]; gap?: Problem } {
  const size = LIMITS.sampledResources;
  if (all.length <= size) return { sample: all };
  const sample = Array.from(
    { length: size },
    (_, step) => all[Math.round((step * (all.length - 1)) / (size - 1))] as T,
  );
  return { sample, gap: pastLimit('sampledResources', `the number of resources, ${all.length},`) };
}

/** Asks about each in turn, and stops after a run of problems. Those already keep the check from passing. */
export async function askInTurn<T, Outcome extends { problem?: Problem | null }>(
  items: T[],
  ask: (item: T) => Promise<Outcome>,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const item of items) {
    outcomes.push(await ask(item));
    const latest = outcomes.slice(-PATIENCE);
    if (latest.length === PATIENCE && latest.every(({ problem }) => problem)) break;
  }
  return outcomes;
}
