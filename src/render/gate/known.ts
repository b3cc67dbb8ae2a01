import { normaliseDomain } from '../../base/names.js';
import type { Finding, Result } from '../../model/check.js';
import type { Report } from '../../model/report.js';
import { PROTOCOLS } from '../../protocols/index.js';
import { hadTrouble, mayLackSubjects } from './trouble.js';

/** One entry of a baseline. With no `subject` or `reason`, it stands for any. */
export interface KnownFailure {
  target: string;
  /** Which of the names in a linted zone file, whose findings all have the file as their subject. */
  domain?: string;
  check: string;
  subject?: string;
  reason?: string;
  note?: string;
}

interface Coverage {
  /** Ids of the failing checks all of whose findings are known. */
  known: Set<string>;
  uncovered: { result: Result; findings: Finding[] }[];
  /** Entries that were seen not to fail any more. */
  stale: KnownFailure[];
}

const EASED = PROTOCOLS.flatMap(({ easedChecks = [] }) => easedChecks);

/** An entry follows its findings into a check that was split from its own. */
function isFor(entry: KnownFailure, { check }: Result): boolean {
  return entry.check === check || EASED.some((one) => one.check === entry.check && 'into' in one && one.into === check);
}

/** It may have gone stale by a change of ours, and not of the publisher's, so its staleness fails nobody. */
export function mayBeWithdrawn({ check, subject }: KnownFailure): boolean {
  return EASED.some((one) => one.check === check && 'at' in one && (subject?.endsWith(one.at) ?? true));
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
  if (mayLackSubjects(report, result.profile)) return false;
  if (result.outcome === 'pass' || result.outcome === 'not-applicable') return true;
  if (result.outcome !== 'fail' || result.omitted) return false;
  if (result.findings.some((finding) => matches(entry, finding))) return false;
  return !hadTrouble(report, result.profile) && !mayBeBlocked(entry.subject ?? '', result, report);
}

function isAbout({ target, domain }: KnownFailure, report: Report): boolean {
  if (target !== report.target && normaliseDomain(target) !== report.target) return false;
  return domain === undefined || report.profiles.some((profile) => profile.domain === normaliseDomain(domain));
}

/** `run` is every report of the run. A zone file gives several, and an entry is stale only if it is so in them all. */
export function coverageOf(report: Report, baseline: KnownFailure[], run: Report[] = [report]): Coverage {
  const own = baseline.filter((entry) => isAbout(entry, report));
  const siblings = run.filter((other) => other !== report && other.target === report.target);
  const isFixedIn = (other: Report, entry: KnownFailure): boolean =>
    !isAbout(entry, other) || other.results.every((row) => !isFor(entry, row) || isFixed(entry, row, other));
  const isStale = (entry: KnownFailure): boolean => [report, ...siblings].every((one) => isFixedIn(one, entry));
  const coverage: Coverage = { known: new Set(), uncovered: [], stale: [] };
  for (const result of report.results) {
    const entries = own.filter((entry) => isFor(entry, result));
    coverage.stale.push(...entries.filter((entry) => entry.check === result.check && isStale(entry)));
    if (result.outcome !== 'fail') continue;
    const findings = result.findings.filter((finding) => !entries.some((entry) => matches(entry, finding)));
    const isWhole = entries.some(({ subject, reason }) => subject === undefined && reason === undefined);
    if (isWhole || (findings.length === 0 && !result.omitted)) coverage.known.add(result.check);
    else coverage.uncovered.push({ result, findings });
  }
  return coverage;
}
