import { UsageError } from '../../base/errors.js';
import { LEVELS, type Level, type Result } from '../../model/check.js';
import type { Report } from '../../model/report.js';
import { TIERS, type Tier } from '../../model/tiers.js';
import type { Verdict } from '../../model/verdict.js';
import { coverageOf, type KnownFailure, mayBeWithdrawn } from './known.js';
import { type Unproven, unprovenAgents } from './min-tier.js';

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
  /** Those of them that had another subject that could not be seen, which no baseline covers. */
  doubtful: string[];
  /** Baseline entries that no longer fail. */
  stale: KnownFailure[];
  minTier?: Tier;
  unproven: Unproven[];
}

type Rows = Pick<Report, 'results'> & Partial<Pick<Report, 'run'>>;

/** The strictest level of a row and of those that it blocks: an auditor's own `must` may need a `should`. A required row weighs as a `must`. */
export function weightOf(result: Result, { results, run }: Rows): Level {
  const rows = [result, ...results.filter(({ cause }) => cause?.check === result.check)];
  const levels = rows.map(({ check, level }) => (run?.required?.includes(check) ? 'must' : level));
  return LEVELS.find((level) => levels.includes(level)) ?? result.level;
}

export function counts(result: Result, report: Rows, failOn: FailOn): boolean {
  return LEVELS.indexOf(weightOf(result, report)) <= LEVELS.indexOf(failOn);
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

/** `run` is every report of the run, when there are several. */
export function gate(
  report: Report,
  failOn: FailOn = 'must',
  baseline: KnownFailure[] = [],
  run?: Report[],
  minTier?: Tier,
): Gated {
  if (!FAIL_ON.includes(failOn)) throw new UsageError(`failOn is must or should, not ${JSON.stringify(failOn)}`);
  if (minTier !== undefined && !TIERS.includes(minTier)) throw new UsageError(`minTier is one of ${TIERS.join(', ')}`);
  const { known, stale: mended } = coverageOf(report, baseline, run);
  const stale = mended.filter((entry) => !mayBeWithdrawn(entry));
  const counted = report.results.filter((row) => counts(row, report, failOn));
  const open = counted.filter((row) => !known.has((row.cause ?? row).check));
  const doubtful = counted.filter((row) => known.has(row.check) && row.undecided).map((row) => row.check);
  const unproven = minTier ? unprovenAgents(report, minTier) : [];
  const status = worstVerdict([
    ...unproven.map((one) => one.status),
    ...open.map(statusOf),
    // A failure comes from rows alone, but a profile can be inconclusive or absent with no row to say so.
    ...(report.verdict === 'absent' ? ['absent' as const] : []),
    ...report.profiles.map(({ verdict }) => verdict).filter((verdict) => verdict === 'inconclusive'),
    doubtful.length > 0 ? 'inconclusive' : 'pass',
    stale.length > 0 ? 'fail' : 'pass',
  ]);
  return { report, status, failOn, known, doubtful, stale, minTier, unproven };
}
