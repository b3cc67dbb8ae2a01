import { counts, type FailOn } from '../ci/gate.js';
import type { Result } from '../engine/check.js';
import { grouped } from '../values.js';
import type { Change } from './model.js';

export type Difference = Omit<Change, 'target' | 'profile'>;

const isClean = (row: Result | undefined): boolean => row?.outcome === 'pass' || row?.outcome === 'not-applicable';
const findingsIn = ({ findings, omitted = 0 }: Result): number => findings.length + omitted;

function difference(
  before: Result | undefined,
  after: Result,
  canCount: boolean,
): Pick<Change, 'kind' | 'message'> | undefined {
  const first = after.findings[0]?.message;
  const isSameRule = before?.rule === after.rule;
  if (before?.outcome === 'fail' && isClean(after)) {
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
    const isWorse = canCount && isSameRule && now > was;
    return isWorse ? { kind: 'regressed', message: `${grouped(now)} findings, up from ${grouped(was)}` } : undefined;
  }
  if (isClean(before) && isSameRule) return { kind: 'regressed', message: first ?? after.title };
  const why = !before ? 'the check is new' : isSameRule ? 'it was not decided before' : 'the check itself has changed';
  return { kind: 'undecided', message: `it fails, but ${why}: ${first}` };
}

/** `sawAll` says that nothing went unseen before, so that more findings now are really more. */
export function checkDifferences(before: Result[], after: Result[], failOn: FailOn, sawAll: boolean): Difference[] {
  const earlier = new Map(before.map((row) => [row.check, row]));
  // Mending one thing lets the checks behind it see more.
  const wasMended = after.some((row) => {
    const old = earlier.get(row.check);
    return old?.outcome === 'fail' && (row.outcome !== 'fail' || findingsIn(row) < findingsIn(old));
  });
  return after.flatMap((row) => {
    const old = earlier.get(row.check);
    const found = difference(old, row, sawAll && !wasMended);
    if (!found) return [];
    const regression = found.kind === 'regressed' && counts(row, failOn);
    return { ...found, check: row.check, level: row.level, before: old?.outcome, after: row.outcome, regression };
  });
}
