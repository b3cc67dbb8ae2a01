import { LEVELS, type Level, type Result } from './check.js';

export type Verdict = 'pass' | 'fail' | 'inconclusive' | 'absent';

/** The verdict of one profile, from its rows at `level` or stricter. */
export function verdictOf(results: Result[], level: Level = 'must'): Verdict {
  const outcomes = results
    .filter((result) => LEVELS.indexOf(result.level) <= LEVELS.indexOf(level))
    .map(({ outcome, cause }) => cause?.outcome ?? outcome);
  if (outcomes.includes('fail')) return 'fail';
  if (outcomes.includes('inconclusive') || outcomes.includes('error')) return 'inconclusive';
  // A run in which nothing was examined has shown nothing.
  return results.some(({ outcome }) => outcome === 'pass' || outcome === 'fail') ? 'pass' : 'inconclusive';
}

export function combinedVerdict(verdicts: Verdict[]): Verdict {
  return (['fail', 'inconclusive', 'pass'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'absent';
}
