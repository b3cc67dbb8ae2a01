import { isIP } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { assessmentOf, replay } from '../audit/replay.js';
import type { Result, Suite } from '../engine/check.js';
import { combinedVerdict, verdictOf } from '../engine/verdict.js';
import { messageOf } from '../errors.js';
import { MissingExchange } from '../evidence/replayer.js';
import { nonPublicKind } from '../net/address-guard.js';
import { fault, type Problem, unobserved } from '../observe/problems.js';
import { TOOL } from '../package.js';
import { PROTOCOLS } from '../protocols/index.js';
import type { Agent, Assessment, Report } from '../report/report.js';
import { distinct, plural, remember } from '../values.js';

/** A check that could not be replayed under the rule that the report was made by, or that came out otherwise. */
export interface Difference {
  check: string;
  /**
   * `contradicted`: the same rule gives another outcome. `changed`: its rule, or one it needs, is no longer the same.
   * `unrecorded`: it now asks for something that the evidence lacks. `new`, `removed`, `custom`: only one side has it.
   */
  kind: 'contradicted' | 'changed' | 'unrecorded' | 'new' | 'removed' | 'custom';
  reported?: Result['outcome'];
  replayed?: Result['outcome'];
}

export interface Reproduction {
  /** True when every word of the report was compared. */
  exact: boolean;
  problem?: Problem;
  /** Whether all that a badge rests on came out the same: the built-in `must` rows, and the agents. */
  bearsBadges: boolean;
  differences: Difference[];
}

const NOT_REPRODUCED = 'not-reproduced';

function refuted(message: string, differences: Difference[] = [], exact = false): Reproduction {
  return { exact, problem: fault(NOT_REPRODUCED, message), bearsBadges: false, differences };
}

/** Why a row was skipped counts too, since only some reasons let a badge be issued. */
function standing(row?: Result): unknown[] {
  const skippedFor = row?.outcome === 'skipped' ? row.findings[0]?.reason : undefined;
  return [row?.outcome, row?.cause?.outcome, row?.level, row?.profile, skippedFor];
}

const isHarmless = (row?: Result): boolean =>
  row?.outcome === 'pass' || row?.outcome === 'not-applicable' || row?.findings[0]?.reason === 'needs-opt-in';
const agree = (one?: Result, other?: Result): boolean => isDeepStrictEqual(standing(one), standing(other));
const byCheck = (rows: Result[]): Map<string, Result> => new Map(rows.map((row) => [row.check, row]));

/** Only ranges that no release would ever let through its address guard. */
function isInternal(peer = ''): boolean {
  const address = peer.replace(/^\[|\]?:\d+$/g, '');
  return isIP(address) !== 0 && ['loopback', 'private'].includes(nonPublicKind(address) ?? '');
}

/** What no release would write. It needs no replay, so editing a version does not get round it. */
function inconsistency({ verdict, run, profiles, results, evidence }: Report): string | undefined {
  if (profiles.length === 0) return 'it audits no profile';
  const internal = run.staging.length === 0 && evidence.http.find(({ peer }) => isInternal(peer));
  if (internal) return `it is not marked as staging, yet the audit connected to ${internal.peer}`;
  if (byCheck(results).size < results.length) return 'a check has two rows';
  const rowsOf = new Map<string, Result[]>();
  for (const row of results) remember(rowsOf, row.profile, () => []).push(row);
  if (distinct(profiles.map(({ id }) => id)).length < profiles.length) return 'a profile is listed twice';
  const stray = profiles.find(({ id, verdict: stated }) => {
    const rows = rowsOf.get(id) ?? [];
    return stated !== (rows.length > 0 ? verdictOf(rows) : 'absent');
  });
  if (stray) return `the verdict on ${stray.id} does not follow from its rows`;
  const combined = combinedVerdict(profiles.map((profile) => profile.verdict));
  return verdict === combined ? undefined : `the verdict is ${verdict}, where its profiles give ${combined}`;
}

function differencesOf(report: Report, replayed: Assessment, suite: Suite, lacksEvidence: boolean): Difference[] {
  const [before, after] = [byCheck(report.results), byCheck(replayed.results)];
  const custom = new Set([...report.run.customChecks.added, ...report.run.customChecks.replaced]);
  const kinds = new Map<string, Difference['kind']>();
  const isExcused = (id: string): boolean =>
    kinds.has(id) && kinds.get(id) !== 'contradicted' && !agree(before.get(id), after.get(id));
  const kindOf = (id: string, needs: string[]): Difference['kind'] | undefined => {
    const [was, is] = [before.get(id), after.get(id)];
    if (!was) return is && 'new';
    if (was.rule !== is?.rule && custom.has(id)) return 'custom';
    if (!is) return 'removed';
    if (was.rule !== is.rule) return 'changed';
    if (agree(was, is)) return undefined;
    if (needs.some(isExcused)) return 'changed';
    // Missing evidence can leave a check undecided, but never fails it.
    return lacksEvidence && is.outcome !== 'fail' ? 'unrecorded' : 'contradicted';
  };
  const needsOf = new Map(suite.checks.map(({ id, needs }) => [id, needs]));
  for (const id of distinct([...needsOf.keys(), ...before.keys()])) {
    const kind = kindOf(id, needsOf.get(id) ?? []);
    if (kind) kinds.set(id, kind);
  }
  return [...kinds].map(([check, kind]) => ({
    check,
    kind,
    reported: before.get(check)?.outcome,
    replayed: after.get(check)?.outcome,
  }));
}

function compareExactly(report: Report, replayed: Assessment, differences: Difference[]): Reproduction {
  const reported = assessmentOf(report);
  const parts = distinct([...Object.keys(reported), ...Object.keys(replayed)]) as (keyof Assessment)[];
  const unequal = parts.filter((part) => !isDeepStrictEqual(reported[part], replayed[part]));
  if (unequal.length === 0) return { exact: true, bearsBadges: true, differences: [] };
  const contradicted = differences.map((difference) => ({ ...difference, kind: 'contradicted' as const }));
  return refuted(`the evidence gives other ${unequal.join(', ')} than the report states`, contradicted, true);
}

const AGENT_FINDINGS: (keyof Agent)[] = [
  'profile',
  'name',
  'identity',
  'endpoint',
  'claimedTier',
  'provenTier',
  'entryDigest',
  'key',
  'provenUntil',
];

/** What a report concludes beside its rows, less wording and the members that a later release may add. */
function conclusionsOf({ profiles, agents, containsSecrets }: Assessment): unknown {
  return [
    containsSecrets,
    profiles.map(({ id, state, domain, anchored, dnssec }) => [id, state, domain, anchored, dnssec?.status]),
    agents.map((agent) => [...AGENT_FINDINGS.map((name) => agent[name]), agent.badgeObstacle === undefined]),
  ];
}

/** No badge or verdict rests on these, so a release may read them otherwise; but readers rely on them. */
function offersOf({ agents }: Assessment): unknown {
  return agents.map(({ type, capabilities, protocols, status }) => [type, capabilities, protocols, status]);
}

function compareByRule(
  report: Report,
  replayed: Assessment,
  found: Difference[],
  lacksEvidence: boolean,
): Reproduction {
  const contradicted = found.filter(({ kind }) => kind === 'contradicted');
  if (contradicted.length > 0) {
    return refuted(`the evidence gives another outcome for ${plural(contradicted.length, 'unchanged check')}`, found);
  }
  const sameConclusions = isDeepStrictEqual(conclusionsOf(report), conclusionsOf(replayed));
  if (!sameConclusions && !lacksEvidence && found.length === 0) {
    return refuted('no check has changed, yet the evidence gives other agents or profiles than the report states');
  }
  // Today's rule vouches for a row by giving the same outcome. A new check can only do harm by not passing.
  const [before, after] = [byCheck(report.results), byCheck(replayed.results)];
  const open = found.filter(({ check, kind }) =>
    kind === 'new' ? !isHarmless(after.get(check)) : !agree(before.get(check), after.get(check)),
  );
  const bearsBadges = sameConclusions && open.every(({ check }) => after.get(check)?.level !== 'must');
  const verdictsOf = ({ profiles }: Assessment): string => profiles.map(({ verdict }) => verdict).join();
  const sameOffers = isDeepStrictEqual(offersOf(report), offersOf(replayed));
  if (open.length === 0 && sameConclusions && sameOffers && verdictsOf(report) === verdictsOf(replayed)) {
    return { exact: false, bearsBadges, differences: found };
  }
  const what = open.length > 0 ? plural(open.length, 'check') : 'its agents and verdicts';
  const advice = open.some(({ kind }) => kind === 'custom')
    ? "give the auditor's own checks with --suite"
    : `${report.tool.name} ${report.tool.version} with suite ${report.suite.version} can settle it`;
  const problem = unobserved(
    'partly-reproduced',
    `the unchanged checks agree, but ${what} cannot be confirmed; ${advice}`,
  );
  return { exact: false, problem, bearsBadges, differences: found };
}

/** Whether the suite in hand is the very one that the report names, custom checks included. */
function hasSameRules({ tool, suite: named, run, results }: Report, suite: Suite): boolean {
  const custom = suite.checks.filter((check) => check.custom);
  const rows = byCheck(results);
  return (
    tool.version === TOOL.version &&
    named.version === suite.version &&
    named.digest === suite.digest &&
    isDeepStrictEqual(
      custom.map(({ id }) => id).sort(),
      [...run.customChecks.added, ...run.customChecks.replaced].sort(),
    ) &&
    custom.every(({ id, rule }) => (rows.get(id)?.rule ?? rule) === rule)
  );
}

/**
 * A report of another release as this one can judge it. A profile that is unknown here, and was absent, says nothing.
 * A built-in check is never the auditor's own, which would keep its failure out of the profile's state.
 */
function asJudgedHere(report: Report, { checks }: Suite): Report {
  const { run, profiles } = report;
  const builtIn = new Set(checks.filter(({ custom }) => custom !== 'added').map(({ id }) => id));
  const added = run.customChecks.added.filter((id) => !builtIn.has(id));
  return {
    ...report,
    run: { ...run, customChecks: { ...run.customChecks, added } },
    profiles: profiles.filter(({ id, verdict }) => verdict !== 'absent' || PROTOCOLS.some((known) => known.id === id)),
  };
}

/** Whether a report's verdicts follow from its evidence. It uses no network. */
export async function reproduce(signed: Report, suite: Suite): Promise<Reproduction> {
  if (signed.kind !== 'audit') return refuted('a lint report holds no evidence');
  const flaw = inconsistency(signed);
  if (flaw) return refuted(flaw);
  const isExact = hasSameRules(signed, suite);
  const report = isExact ? signed : asJudgedHere(signed, suite);
  let lacksEvidence = false;
  let replayed: Assessment;
  try {
    replayed = await replay(report, { suite }).catch((error) => {
      if (isExact || !(error instanceof MissingExchange)) throw error;
      lacksEvidence = true;
      return replay(report, { suite, whenMissing: 'unobserved' });
    });
  } catch (error) {
    return refuted(`it cannot be replayed: ${messageOf(error)}`);
  }
  const differences = differencesOf(report, replayed, suite, lacksEvidence);
  if (isExact) return compareExactly(report, replayed, differences);
  return compareByRule(report, replayed, differences, lacksEvidence);
}
