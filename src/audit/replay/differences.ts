import { isDeepStrictEqual } from 'node:util';
import { distinct } from '../../base/values.js';
import type { Result } from '../../model/check.js';
import type { Assessment, Report } from '../../model/report.js';
import type { Difference } from '../../model/reproduction.js';
import { releaseOf } from './releases.js';
import type { LooseReplay } from './replay.js';

export interface WeighedDifference extends Difference {
  profile: string;
  /** It leaves a `must` of the report unconfirmed. */
  isOpen: boolean;
}

/** Why a row was skipped counts too, since only some reasons let a badge be issued. */
function standing(row?: Result): unknown[] {
  return [row?.outcome, row?.cause?.outcome, row?.outcome === 'skipped' && row.findings[0]?.reason];
}

const needsOptIn = (row?: Result): boolean => row?.findings[0]?.reason === 'needs-opt-in';
export const isMet = (row?: Result): boolean =>
  row?.outcome === 'pass' || row?.outcome === 'not-applicable' || needsOptIn(row);

function leavesOpen(was: Result, is?: Result): boolean {
  if (!is) return was.level === 'must';
  // A `must` that has since been relaxed is today a `should` that differs.
  if (is.level !== 'must') return was.level === 'must' && !isMet(was) && was.outcome !== is.outcome;
  if (isMet(was) && isMet(is)) return was.outcome === 'pass' && needsOptIn(is);
  return was.level !== 'must' || !isDeepStrictEqual(standing(was), standing(is));
}

/** Rows are compared by outcome and level. Their wording, and how a build comes to them, may differ. */
export function differencesOf(report: Report, { assessment, isUnrecorded }: LooseReplay): WeighedDifference[] {
  const byCheck = ({ results }: Assessment): Map<string, Result> => new Map(results.map((row) => [row.check, row]));
  const [before, after] = [byCheck(report), byCheck(assessment)];
  const custom = new Set([...report.run.customChecks.added, ...report.run.customChecks.replaced]);
  const isKnownRelease = releaseOf(report) !== undefined;

  const lacksEvidence = (is: Result): boolean => {
    const { outcome, findings } = after.get(is.cause?.check ?? '') ?? is;
    return needsOptIn(is) || (outcome === 'inconclusive' && findings.every(isUnrecorded));
  };
  const kindOf = (was: Result, is?: Result): Difference['kind'] | undefined => {
    const agrees = isDeepStrictEqual([standing(was), was.level, was.profile], [standing(is), is?.level, is?.profile]);
    if (custom.has(was.check) && was.rule !== is?.rule) return 'custom';
    if (agrees) return undefined;
    if (is) return was.outcome !== is.outcome && lacksEvidence(is) ? 'unrecorded' : 'changed';
    const { absence } = assessment.profiles.find(({ id }) => id === was.profile) ?? {};
    if (!absence) return 'removed';
    return absence.tried.some(({ found }) => isUnrecorded({ message: found })) ? 'unrecorded' : 'changed';
  };

  return distinct([...after.keys(), ...before.keys()]).flatMap((check): WeighedDifference[] => {
    const [was, is] = [before.get(check), after.get(check)];
    const kind = was ? kindOf(was, is) : 'new';
    if (!kind) return [];
    // Only of a release that we know can we say that a check was added since, and not that its row was taken out.
    const isOpen = was ? leavesOpen(was, is) : !isKnownRelease && is?.level === 'must' && !isMet(is);
    const { profile } = (is ?? was) as Result;
    const isMoved = !!was && was.profile !== profile && is?.level === 'must';
    return [{ check, kind, reported: was?.outcome, replayed: is?.outcome, profile, isOpen: isOpen || isMoved }];
  });
}
