import type { Result } from '../../model/check.js';
import { namedMessage } from '../../model/finding-names.js';
import type { Tier } from '../../model/tiers.js';
import { adviceText } from '../advice.js';
import { doubtText, staleText, unprovenText } from '../gate-notes.js';
import { findingLines, linesOf } from '../lines.js';
import { citationWithUrl, findingsOf, isOrphan, kindOf, meaningOf, statementsOf, whySkipped } from '../outline.js';
import { shown } from '../shown.js';
import { counts, type Gated } from './gate.js';

/** A check as a test runner sees it. Some case is `failed` or `undecided` exactly when the exit code is not 0. */
export interface TestCase {
  outcome: 'passed' | 'failed' | 'undecided' | 'skipped';
  /** One line. */
  message: string;
  details: string[];
}

export function caseName({ check, title }: Pick<Result, 'check' | 'title'>): string {
  return shown(`${check}: ${title}`);
}

const plainCase = (outcome: TestCase['outcome'], message: string, details: string[] = []): TestCase => ({
  outcome,
  message: shown(message),
  details: details.map(shown),
});

export function caseOf(result: Result, { report, failOn, known, doubtful }: Gated): TestCase {
  const { check, outcome, cause, fix, citation } = result;
  if (outcome === 'pass') return plainCase('passed', '');
  if (outcome === 'not-applicable') return plainCase('skipped', 'not applicable');
  if (outcome === 'skipped') return plainCase('skipped', whySkipped(result));
  if (cause && !isOrphan(result, report)) return plainCase('skipped', `blocked by ${cause.check}`);

  const findings = findingsOf(result, report);
  const [first] = findings;
  // A runner may show no more of a skipped case than this line.
  const message = first ? [namedMessage(first), adviceText(first)].filter(Boolean).join('. ') : outcome;
  const hasFailed = (cause?.outcome ?? outcome) === 'fail';
  const details = [
    ...findingLines({ result, statements: statementsOf(findings, report), blocked: [] }, 20),
    ...linesOf({ fix: hasFailed && fix, rule: citation && citationWithUrl(citation) }),
  ].map(({ label, text }) => label.padEnd(10) + text);
  if (doubtful.includes(check)) return plainCase('undecided', doubtText(check), details);
  if (known.has(check)) return plainCase('skipped', `known failure: ${message}`, details);
  // A runner has no warnings. Skipped is the nearest that does not call a failing check a pass.
  if (!counts(result, report, failOn)) return plainCase('skipped', `${kindOf(result) ?? outcome}: ${message}`, details);
  return plainCase(hasFailed ? 'failed' : 'undecided', message, details);
}

type OverallCase = (gated: Gated) => TestCase;

/** What no single check says: that there was something to audit, and that the baseline is up to date. */
const OVERALL_CASES: Record<string, OverallCase> = {
  'something is published and could be examined': ({ report }) => {
    const tried = report.profiles.flatMap(({ absence, notes }) => [
      ...(absence?.tried.map(({ place, found }) => `tried     ${place}: ${found}`) ?? []),
      ...notes.map((note) => `note      ${note}`),
    ]);
    if (report.verdict === 'absent') return plainCase('failed', meaningOf(report), tried);
    const unseen = report.profiles.find(({ verdict }) => verdict === 'inconclusive');
    return unseen ? plainCase('undecided', `${unseen.title} could not be examined in full`) : plainCase('passed', '');
  },
  'every baseline entry still fails': ({ stale, known }) => {
    if (stale[0]) return plainCase('failed', staleText(stale[0]), stale.map(staleText));
    return known.size > 0 ? plainCase('passed', '') : plainCase('skipped', 'not applicable');
  },
};

function tierCase({ unproven }: Gated): TestCase {
  const worst = unproven.find(({ status }) => status === 'fail') ?? unproven[0];
  if (!worst) return plainCase('passed', '');
  return plainCase(worst.status === 'fail' ? 'failed' : 'undecided', unprovenText(worst), unproven.map(unprovenText));
}

export function overallCases(minTier?: Tier): [name: string, judge: OverallCase][] {
  return Object.entries({
    ...OVERALL_CASES,
    ...(minTier && { [`every agent that claims ${minTier} proves it`]: tierCase }),
  });
}
