import { grouped } from '../../base/values.js';
import { LEVELS, type Result } from '../../model/check.js';
import { namedMessage } from '../../model/finding-names.js';
import { counts, type FailOn } from '../gate/gate.js';
import type { Change } from './model.js';

export type ProfileChange = Omit<Change, 'target' | 'profile'>;

const isClean = (row: Result | undefined): boolean => row?.outcome === 'pass' || row?.outcome === 'not-applicable';
const findingsIn = ({ findings, omitted = 0 }: Result): number => findings.length + omitted;

/** How much each side saw of what its checks are about. */
interface Completeness {
  /** Nothing went unseen before, so that more findings now are really more. */
  sawAll: boolean;
  /** A side in which a check may have had nothing to examine only because a list of agents was not read. */
  blindBefore?: boolean;
  blindAfter?: boolean;
}

function difference(
  before: Result | undefined,
  after: Result,
  { sawAll, blindBefore, blindAfter }: Completeness,
): Pick<Change, 'kind' | 'message'> | undefined {
  const first = after.findings[0] && namedMessage(after.findings[0]);
  const isSameRule = before?.rule === after.rule;
  if (before?.outcome === 'fail' && isClean(after)) {
    if (blindAfter) return { kind: 'undecided', message: 'it no longer fails, but not every entry could be read' };
    return isSameRule
      ? { kind: 'fixed', message: after.title }
      : { kind: 'undecided', message: 'it no longer fails, but the check itself has changed' };
  }
  if (after.outcome === 'inconclusive' || after.outcome === 'error') {
    const wasDecided = isClean(before) || before?.outcome === 'fail';
    return wasDecided ? { kind: 'undecided', message: `it could not be decided: ${first}` } : undefined;
  }
  if (after.outcome !== 'fail') return undefined;
  if (before?.outcome === 'fail') {
    const [was, now] = [findingsIn(before), findingsIn(after)];
    if (now <= was) return undefined;
    const message = `${grouped(now)} findings, up from ${grouped(was)}`;
    if (sawAll && isSameRule) return { kind: 'regressed', message };
    const why = isSameRule ? 'some may have been hidden before' : 'the check itself has changed';
    return { kind: 'undecided', message: `${message}, but ${why}` };
  }
  if (isClean(before) && isSameRule && !blindBefore) return { kind: 'regressed', message: first ?? after.title };
  const why = !before ? 'the check is new' : isSameRule ? 'it was not decided before' : 'the check itself has changed';
  return { kind: 'undecided', message: `it fails, but ${why}: ${first}` };
}

export function checkDifferences(
  before: Result[],
  after: Result[],
  failOn: FailOn,
  completeness: Completeness,
): ProfileChange[] {
  const earlier = new Map(before.map((row) => [row.check, row]));
  const mended = after.filter((row) => {
    const old = earlier.get(row.check);
    return old?.outcome === 'fail' && (row.outcome !== 'fail' || findingsIn(row) < findingsIn(old));
  });
  return after.flatMap((row) => {
    const old = earlier.get(row.check);
    // Mending one thing lets the checks behind it see more. No built-in check is behind a weaker one.
    const maySeeMore = mended.some(({ level }) => LEVELS.indexOf(level) <= LEVELS.indexOf(row.level));
    const found = difference(old, row, { ...completeness, sawAll: completeness.sawAll && !maySeeMore });
    if (!found) return [];
    const regression = found.kind === 'regressed' && counts(row, { results: after }, failOn);
    return { ...found, check: row.check, level: row.level, before: old?.outcome, after: row.outcome, regression };
  });
}
