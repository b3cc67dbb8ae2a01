import { isDeepStrictEqual } from 'node:util';
import { buildId } from '../../base/build-id.js';
import { messageOf } from '../../base/errors.js';
import { TOOL } from '../../base/package.js';
import { distinct, plural } from '../../base/values.js';
import type { Suite } from '../../model/check.js';
import { fault, inconclusive } from '../../model/problems.js';
import type { Agent, Assessment, Report } from '../../model/report.js';
import type { Difference, Reproduction } from '../../model/reproduction.js';
import { signedUntil } from '../../model/tiers.js';
import { PROTOCOLS } from '../../protocols/index.js';
import { differencesOf, isMet, type WeighedDifference } from './differences.js';
import { signOfForgery } from './forgery.js';
import { builtInRequired, standingsOn } from './policy.js';
import { assessmentOf, type LooseReplay, replay, replayLoosely } from './replay.js';

function refuted(message: string, differences: Difference[] = [], exact = false): Reproduction {
  return { exact, problem: fault('not-reproduced', message), bearsBadges: false, differences };
}

function listed(differences: WeighedDifference[], kind?: Difference['kind']): Difference[] {
  return differences.map(({ profile, isOpen, ...difference }) => ({ ...difference, kind: kind ?? difference.kind }));
}

function compareExactly(report: Report, assessment: Assessment): Reproduction {
  const reported = assessmentOf(report);
  const parts = distinct([...Object.keys(reported), ...Object.keys(assessment)]) as (keyof Assessment)[];
  const unequal = parts.filter((part) => !isDeepStrictEqual(reported[part], assessment[part]));
  if (unequal.length === 0) return { exact: true, bearsBadges: true, differences: [] };
  const differences = listed(differencesOf(report, { assessment, isUnrecorded: () => false }), 'contradicted');
  return refuted(`the evidence gives other ${unequal.join(', ')} than the report states`, differences, true);
}

/** All that a badge takes from an agent. */
function groundsOf(agent: Agent, { profiles }: Assessment): string {
  const { profile, name, identity, entryDigest, key, badgeObstacle } = agent;
  const { domain } = profiles.find(({ id }) => id === profile) ?? {};
  return JSON.stringify([domain, profile, name, identity, entryDigest, key, signedUntil(agent), !badgeObstacle]);
}

/** What a report concludes beside its rows, less wording and the members that a later build may add. */
function conclusionsOf(assessment: Assessment, unsettled: Set<string>): unknown {
  const { profiles, agents, containsSecrets } = assessment;
  const conclusions = agents.map((agent) => {
    const { endpoint, claimedTier, provenTier, type, capabilities, protocols, status } = agent;
    const offer = [type, endpoint, capabilities, protocols, status];
    return groundsOf(agent, assessment) + JSON.stringify([claimedTier, provenTier, offer]);
  });
  return [
    containsSecrets,
    profiles.map(({ id, state, domain, anchored, dnssec }) => {
      return [id, !state, unsettled.has(id) || state, domain, anchored, dnssec?.status];
    }),
    conclusions.sort(),
  ];
}

/** For one entry, the built-in required checks that the replay does not sort as the report does. */
function shiftedChecks(report: Report, assessment: Assessment): (agent: Agent) => string[] {
  const required = builtInRequired(report.run);
  const [reported, replayed] = [standingsOn(required, report), standingsOn(required, assessment)];
  return (agent) => {
    const [was, is] = [reported(agent), replayed(agent)];
    return [
      ...was.passed.filter((check) => !is.passed.includes(check)),
      ...was.notApplicable.filter((check) => !is.notApplicable.includes(check) && !is.passed.includes(check)),
    ];
  };
}

/** A badge rests on the built-in `must` rows of its own profile, on the built-in required ones, and on its own agent. */
function doubtsAbout(report: Report, assessment: Assessment, found: WeighedDifference[]): Reproduction['doubts'] {
  const replayed = new Set(assessment.agents.map((agent) => groundsOf(agent, assessment)));
  const open = found.filter(({ isOpen, kind }) => isOpen && kind !== 'custom');
  const shifted = shiftedChecks(report, assessment);
  return report.agents.map((agent) => {
    const own = open.flatMap(({ profile, kind }) => (profile === agent.profile ? kind : []));
    if (own.length === 0 && !replayed.has(groundsOf(agent, report))) return 'differs';
    const kinds = [...own, ...shifted(agent).map((id) => found.find(({ check }) => check === id)?.kind)];
    if (kinds.length === 0) return undefined;
    return kinds.every((kind) => kind === 'unrecorded' || kind === 'removed') ? 'unrecorded' : 'differs';
  });
}

function compareOutcomes(report: Report, replayed: LooseReplay): Reproduction {
  const { assessment } = replayed;
  const found = differencesOf(report, replayed);
  const open = found.filter(({ isOpen }) => isOpen);
  const result = { exact: false, bearsBadges: true, differences: listed(found) };
  const doubts = doubtsAbout(report, assessment, found);
  // A profile's state follows from all its `must` rows, so a check that is new, or at another level, may change it.
  const rowsOf = ({ results }: Assessment): string[] =>
    results.flatMap((row) => (row.level === 'must' && !isMet(row) ? row.check : []));
  const unmet = new Set([...rowsOf(report), ...rowsOf(assessment)]);
  const unsettled = new Set(found.flatMap(({ check, profile }) => (unmet.has(check) ? profile : [])));
  if (open.length === 0 && isDeepStrictEqual(conclusionsOf(report, unsettled), conclusionsOf(assessment, unsettled))) {
    return { ...result, doubts };
  }
  const what = open.length > 0 ? plural(open.length, 'required check') : 'what it says of its agents or profiles';
  const advice = open.some(({ kind }) => kind === 'custom')
    ? "give the auditor's own checks with --suite"
    : `${report.tool.name} ${report.tool.version}, which made it, or a new audit can settle it`;
  return { ...result, doubts, problem: inconclusive('partly-reproduced', `${what} cannot be confirmed; ${advice}`) };
}

function isOfThisBuild({ tool, suite: named }: Report, suite: Suite): boolean {
  const ours = [TOOL.version, buildId(), suite.version, suite.digest];
  return isDeepStrictEqual([tool.version, tool.build, named.version, named.digest], ours);
}

/** Whether the checks from `--suite` are the very ones that the report was made with. */
function hasSameCustomChecks({ run, results }: Report, suite: Suite): boolean {
  const custom = suite.checks.filter((check) => check.custom);
  const rules = new Map(results.map(({ check, rule }) => [check, rule]));
  const named = [...run.customChecks.added, ...run.customChecks.replaced];
  return (
    isDeepStrictEqual(custom.map(({ id }) => id).sort(), named.sort()) &&
    custom.every(({ id, rule }) => (rules.get(id) ?? rule) === rule)
  );
}

/**
 * A report of another build as this one can judge it. A profile that is unknown here, and was absent, says nothing.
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

/** With no check replaced, an auditor's own checks cannot bear on the built-in rows of this build. */
function contradictionBeside(report: Report, { differences, problem }: Reproduction): Reproduction | undefined {
  const builtIn = differences.filter(({ kind }) => kind !== 'custom');
  const isExplained = builtIn.length === 0 && (!problem || differences.length > 0);
  if (report.run.customChecks.replaced.length > 0 || isExplained) return undefined;
  const contradicted = builtIn.map((difference) => ({ ...difference, kind: 'contradicted' as const }));
  return refuted('the evidence gives other results than the report states', contradicted);
}

/** Whether a report's verdicts follow from its evidence. It uses no network. `docs/badges.md` has the rules. */
export async function reproduce(signed: Report, suite: Suite): Promise<Reproduction> {
  if (signed.kind !== 'audit') return refuted('a lint report holds no evidence');
  const flaw = signOfForgery(signed, suite);
  if (flaw) return refuted(flaw);
  const isOurs = isOfThisBuild(signed, suite);
  try {
    if (isOurs && hasSameCustomChecks(signed, suite)) return compareExactly(signed, await replay(signed, { suite }));
    const report = asJudgedHere(signed, suite);
    const reproduction = compareOutcomes(report, await replayLoosely(report, suite));
    const isPlain = isOurs && suite.checks.every(({ custom }) => !custom);
    return (isPlain && contradictionBeside(report, reproduction)) || reproduction;
  } catch (error) {
    return refuted(`it cannot be replayed: ${messageOf(error)}`);
  }
}
