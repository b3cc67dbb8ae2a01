import { LEVELS, type Result } from '../engine/check.js';
import type { Verdict } from '../engine/verdict.js';
import type { Report } from '../report/report.js';

export type FailOn = 'must' | 'should';

/** A report, and what a pipeline makes of it. The report itself is never changed. */
export interface Gated {
  report: Report;
  /** What the exit code says. */
  status: Verdict;
  failOn: FailOn;
  /** Ids of the failing checks that the baseline covers in full. */
  known: ReadonlySet<string>;
  /** Baseline entries that no longer fail. */
  stale: { check: string; subject?: string }[];
}

export function counts({ level }: Result, failOn: FailOn): boolean {
  return LEVELS.indexOf(level) <= LEVELS.indexOf(failOn);
}

export function gate(report: Report, failOn: FailOn = 'must'): Gated {
  const outcomes = report.results
    .filter((result) => failOn === 'should' && counts(result, failOn))
    .map(({ outcome, cause }) => cause?.outcome ?? outcome);
  const undecided = outcomes.includes('inconclusive') || outcomes.includes('error');
  const found: Verdict = outcomes.includes('fail') ? 'fail' : undecided ? 'inconclusive' : 'pass';
  return { report, status: worstVerdict([report.verdict, found]), failOn, known: new Set(), stale: [] };
}

/** Across targets. Unlike across profiles, one that publishes nothing is not hidden by one that passes. */
export function worstVerdict(verdicts: Verdict[]): Verdict {
  return (['fail', 'inconclusive', 'absent'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'pass';
}
