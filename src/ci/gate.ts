import { LEVELS, type Result } from '../engine/check.js';
import type { Verdict } from '../engine/verdict.js';
import type { Report } from '../report/report.js';
import { coverageOf, type KnownFailure } from './known.js';

export const FAIL_ON = ['must', 'should'] as const;
export type FailOn = (typeof FAIL_ON)[number];

/** A report, and what a pipeline makes of it. The report itself is never changed. */
export interface Gated {
  report: Report;
  /** What the exit code says. */
  status: Verdict;
  failOn: FailOn;
  /** Ids of the failing checks that the baseline covers in full. */
  known: ReadonlySet<string>;
  /** Baseline entries that no longer fail. */
  stale: KnownFailure[];
}

export function counts({ level }: Pick<Result, 'level'>, failOn: FailOn): boolean {
  return LEVELS.indexOf(level) <= LEVELS.indexOf(failOn);
}

/** Across targets. Unlike across profiles, one that publishes nothing is not hidden by one that passes. */
export function worstVerdict(verdicts: Verdict[]): Verdict {
  return (['fail', 'inconclusive', 'absent'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'pass';
}

function statusOf({ outcome, cause }: Result): Verdict {
  const own = cause?.outcome ?? outcome;
  if (own === 'inconclusive' || own === 'error') return 'inconclusive';
  return own === 'fail' ? 'fail' : 'pass';
}

export function gate(report: Report, failOn: FailOn = 'must', baseline: KnownFailure[] = []): Gated {
  const { known, stale } = coverageOf(report, baseline);
  const open = report.results.filter((row) => counts(row, failOn) && !known.has((row.cause ?? row).check));
  const status = worstVerdict([
    ...open.map(statusOf),
    // A failure comes from rows alone, but a profile can be inconclusive or absent with no row to say so.
    ...(report.verdict === 'absent' ? ['absent' as const] : []),
    ...report.profiles.map(({ verdict }) => verdict).filter((verdict) => verdict === 'inconclusive'),
    stale.length > 0 ? 'fail' : 'pass',
  ]);
  return { report, status, failOn, known, stale };
}
