import { compareText, distinct } from '../../base/values.js';
import type { Report } from '../../model/report.js';
import { restsOnRecord } from '../../protocols/index.js';
import type { FailOn } from '../gate/gate.js';
import { hadTrouble, listsAll, mayLackSubjects } from '../gate/trouble.js';
import { agentDifferences } from './agents.js';
import { checkDifferences, type ProfileChange } from './checks.js';
import {
  CHANGE_KINDS,
  type Change,
  type Diff,
  type Side,
  type SideTarget,
  type Summary,
  type TargetResult,
} from './model.js';
import { presenceOf, type SidePresence } from './presence.js';

type Present = Extract<SidePresence, { status: 'present' }>;

const own = <T extends { profile: string }>(items: T[], id: string): T[] =>
  items.filter(({ profile }) => profile === id);

function excuseFor(before: Report, after: Report, id: string): string | undefined {
  if (hadTrouble(after, id)) return 'not everything could be reached';
  const isAlike =
    before.run.auditors.every((did) => after.run.auditors.includes(did)) &&
    !before.run.preview === !after.run.preview &&
    before.run.trustAnchors.join() === after.run.trustAnchors.join() &&
    before.run.staging.length > 0 === after.run.staging.length > 0;
  return isAlike ? undefined : 'the runs differ in what they trust';
}

function* whilePresent(before: Present, after: Present, failOn: FailOn): Generator<ProfileChange> {
  const { id } = after.profile;
  const [old, now] = [before.report, after.report];
  yield* checkDifferences(own(old.results, id), own(now.results, id), failOn, { sawAll: !hadTrouble(old, id) });
  // With its cause left out by --skip, a failure has no failing row.
  const isShown = own(now.results, id).some(({ level, outcome }) => level === 'must' && outcome === 'fail');
  if (before.profile.verdict === 'pass' && after.profile.verdict === 'fail' && !isShown) {
    yield { kind: 'regressed', before: 'pass', after: 'fail', message: 'it now fails', regression: true };
  }
  yield* agentDifferences(own(old.agents, id), own(now.agents, id), {
    listedBefore: listsAll(old, before.profile),
    listedAfter: listsAll(now, after.profile),
    excuse: excuseFor(old, now, id),
  });
}

function comingOrGoing(before: SidePresence, after: SidePresence, earlier?: TargetResult): ProfileChange | undefined {
  if (after.status === 'present') {
    const { verdict } = after.profile;
    if (before.status === 'unknown' && earlier) {
      const message = `it is published (${verdict}), but was not seen before (${before.reason})`;
      return { kind: 'undecided', after: verdict, message, regression: false };
    }
    // Publishing something broken beside what passed turns the target's verdict.
    const regression = verdict === 'fail' && earlier?.verdict === 'pass';
    return { kind: 'new', after: verdict, message: `it is now published (${verdict})`, regression };
  }
  if (before.status !== 'present') return undefined;
  const { id, verdict, anchored } = before.profile;
  const hadRecord = restsOnRecord(id, anchored);
  if (after.status === 'absent' && (after.isCertain || hadRecord)) {
    const message = `it is no longer published (${hadRecord ? 'its DNS record is gone' : after.reason})`;
    return { kind: 'gone', before: verdict, after: 'absent', message, regression: true };
  }
  return { kind: 'undecided', before: verdict, message: `it could not be seen (${after.reason})`, regression: false };
}

function* compareTarget(
  target: string,
  before: TargetResult | undefined,
  after: TargetResult | undefined,
  failOn: FailOn,
): Generator<Change> {
  const profiles = distinct([...(before?.profiles ?? []), ...(after?.profiles ?? [])]);
  for (const profile of profiles) {
    const [was, now] = [presenceOf(before, profile), presenceOf(after, profile)];
    const differences =
      was.status === 'present' && now.status === 'present'
        ? whilePresent(was, now, failOn)
        : [comingOrGoing(was, now, before) ?? []].flat();
    for (const { kind, ...difference } of differences) yield { kind, target, profile, ...difference };
  }
  const [old, now] = [before?.report, after?.report];
  if (!old || !now || old.verdict === 'absent') return;
  for (const profile of distinct(now.results.map((row) => row.profile)).filter((id) => !profiles.includes(id))) {
    const [was, is] = [own(old.results, profile), own(now.results, profile)];
    const completeness = {
      sawAll: !hadTrouble(old, profile) && old.verdict === 'pass',
      blindBefore: mayLackSubjects(old, profile),
      blindAfter: mayLackSubjects(now, profile),
    };
    for (const { kind, ...rest } of checkDifferences(was, is, failOn, completeness))
      yield { kind, target, profile, ...rest };
  }
}

/** The one report of a file is compared with the other side's one report, whatever has changed in it. */
function orderOf(left: SideTarget, right: SideTarget): number {
  const byPart = left.isOneOfMany || right.isOneOfMany ? compareText(left.part ?? '', right.part ?? '') : 0;
  return compareText(left.name, right.name) || byPart;
}

/** A merge of two sorted streams, so that memory does not grow with a crawl. */
function* changesBetween(before: Side, after: Side, failOn: FailOn, summary: Summary): Generator<Change> {
  let [left, right] = [before.targets.next(), after.targets.next()];
  while (!left.done || !right.done) {
    const order = left.done ? 1 : right.done ? -1 : orderOf(left.value, right.value);
    const old = order <= 0 && !left.done ? left.value : undefined;
    const now = order >= 0 && !right.done ? right.value : undefined;
    summary.targets++;
    if (old?.publishes || now?.publishes) {
      for (const change of compareTarget((old ?? now)?.name ?? '', old?.read(), now?.read(), failOn)) {
        summary[change.kind]++;
        summary.regressions += Number(change.regression);
        yield change;
      }
    }
    if (old) left = before.targets.next();
    if (now) right = after.targets.next();
  }
}

function notesOn(before: Side, after: Side): string[] {
  const differs = (pick: (run: Side['run']) => unknown): boolean =>
    JSON.stringify(pick(before.run)) !== JSON.stringify(pick(after.run));
  return [
    before.label.at > after.label.at && 'The first is newer than the second; give the older one first.',
    before.isUnfinished && 'The first crawl is unfinished.',
    after.isUnfinished && 'The second crawl is unfinished.',
    before.suiteDigest !== after.suiteDigest && 'The suites differ. A check that has changed is not compared.',
    differs(({ staging }) => staging) && 'The runs have different staging flags.',
    differs(({ preview }) => !preview) && 'Only one of the runs is a preview.',
    differs(({ at }) => at) && 'The runs differ in --at.',
    differs(({ only, skip, optIns }) => [only, skip, optIns]) && 'The runs did not select the same checks.',
  ].filter((note) => typeof note === 'string');
}

export function diffOf(before: Side, after: Side, failOn: FailOn = 'must'): Diff {
  const summary = Object.fromEntries(['targets', 'regressions', ...CHANGE_KINDS].map((key) => [key, 0])) as Summary;
  const changes = changesBetween(before, after, failOn, summary);
  return { before: before.label, after: after.label, notes: notesOn(before, after), changes, summary };
}
