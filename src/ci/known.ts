import type { Finding, Result } from '../engine/check.js';
import { normaliseDomain } from '../names.js';
import type { Report } from '../report/report.js';
import { hadTrouble } from './trouble.js';

/** One entry of a baseline. With no `subject` or `reason`, it stands for any. */
export interface KnownFailure {
  target: string;
  check: string;
  subject?: string;
  reason?: string;
  note?: string;
}

export interface Coverage {
  /** Ids of the failing checks all of whose findings are known. */
  known: Set<string>;
  uncovered: { result: Result; findings: Finding[] }[];
  /** Entries that were seen not to fail any more. */
  stale: KnownFailure[];
}

function matches({ subject, reason }: KnownFailure, finding: Finding): boolean {
  return (subject ?? finding.subject) === finding.subject && (reason ?? finding.reason) === finding.reason;
}

/** `…#/records/3` for anything in that record. */
function entryOf(subject: string): string {
  return subject.replace(/(#\/[^/]*\/\d+)\/.*$/s, '$1');
}

/** Whether another failure, in the same entry or in what holds it, may have kept this subject from being examined. */
function mayBeBlocked(subject: string, result: Result, { results }: Report): boolean {
  const isInEntry = entryOf(subject) !== subject;
  return results
    .filter((row) => row !== result && row.outcome === 'fail' && row.profile === result.profile)
    .flatMap(({ findings }) => findings.map((finding) => entryOf(finding.subject)))
    .some((other) => !isInEntry || `${subject}/`.startsWith(`${other}/`) || subject.startsWith(`${other}#`));
}

function isFixed(entry: KnownFailure, result: Result, report: Report): boolean {
  if (result.outcome === 'pass' || result.outcome === 'not-applicable') return true;
  if (result.outcome !== 'fail' || result.omitted) return false;
  if (result.findings.some((finding) => matches(entry, finding))) return false;
  return !hadTrouble(report, result.profile) && !mayBeBlocked(entry.subject ?? '', result, report);
}

export function coverageOf(report: Report, baseline: KnownFailure[]): Coverage {
  const own = baseline.filter(({ target }) => target === report.target || normaliseDomain(target) === report.target);
  const coverage: Coverage = { known: new Set(), uncovered: [], stale: [] };
  for (const result of report.results) {
    const entries = own.filter(({ check }) => check === result.check);
    coverage.stale.push(...entries.filter((entry) => isFixed(entry, result, report)));
    if (result.outcome !== 'fail') continue;
    const findings = result.findings.filter((finding) => !entries.some((entry) => matches(entry, finding)));
    const isWhole = entries.some(({ subject, reason }) => subject === undefined && reason === undefined);
    if (isWhole || (findings.length === 0 && !result.omitted)) coverage.known.add(result.check);
    else coverage.uncovered.push({ result, findings });
  }
  return coverage;
}
