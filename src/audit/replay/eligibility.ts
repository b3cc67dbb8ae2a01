import { DAY, parseTime } from '../../base/time.js';
import type { Result, Suite } from '../../model/check.js';
import { namedMessage } from '../../model/finding-names.js';
import { hasClass } from '../../model/reasons.js';
import type { Agent, Report } from '../../model/report.js';
import type { Doubt, Reproduction } from '../../model/reproduction.js';
import { signedUntil } from '../../model/tiers.js';
import { LONGEST_BADGE_DAYS } from '../../protocols/kit/badges/credential.js';
import type { BadgeCandidate, BadgeObstacle, Eligibility } from '../../protocols/kit/badges/summary.js';
import { policyOf, type Standing, shortfallOf, standingsOn } from './policy.js';
import { releaseOf } from './releases.js';

function runObstacles({ run, agents, containsSecrets }: Report): BadgeObstacle[] {
  const { at, only, skip, customChecks, staging, trustAnchors } = run;
  const messages = [
    run.preview && 'the audit is a preview (--from), which earns no badge',
    at !== undefined && 'the audit was run with --at',
    only.length > 0 && 'the audit was run with --only',
    skip.length > 0 && 'the audit was run with --skip',
    customChecks.replaced.length > 0 && `--suite replaced built-in checks: ${customChecks.replaced.join(', ')}`,
    containsSecrets && 'the evidence holds a secret that the publisher leaked',
    agents.length === 0 && 'the audit found no agent',
  ];
  const flags = staging.length > 0 ? staging : trustAnchors.length > 0 ? ['--trust-anchor'] : [];
  const message = `it is a staging audit (${flags.join(', ')}), whose badges need --staging`;
  return [
    ...messages.flatMap((text) => (text ? { message: text } : [])),
    ...(flags.length > 0 ? [{ message, passesInStaging: true as const }] : []),
  ];
}

const OUTCOMES: Partial<Record<Result['outcome'], string>> = {
  fail: 'failed',
  inconclusive: 'was inconclusive',
  error: 'met an error',
  skipped: 'was skipped',
};

function rowObstacles({ results }: Report, suite: Suite): BadgeObstacle[] {
  const exempt = new Map(suite.checks.filter(({ forBadge }) => forBadge === false).map((one) => [one.id, one]));
  // An opt-in group need not run, but a badge that lists it must not stand for one that failed.
  const isExempt = ({ check, outcome }: Result): boolean =>
    exempt.has(check) && !(exempt.get(check)?.optIn && outcome === 'fail');
  const required = results.filter((row) => row.level === 'must' && !isExempt(row));
  const asksQueries = new Set(suite.checks.filter(({ optIn }) => optIn === 'queries').map(({ id }) => id));
  const requiredIds = new Set(required.map(({ check }) => check));
  return required.flatMap(({ check, outcome, cause, findings: [first] }): BadgeObstacle[] => {
    if (outcome === 'blocked') {
      return requiredIds.has(cause?.check ?? '') ? [] : [{ check, message: `${check} is blocked by ${cause?.check}` }];
    }
    // Queries need no owner's consent, so leaving them out is no better than --skip.
    if (first?.reason === 'needs-opt-in' && asksQueries.has(check)) {
      return [{ check, message: 'the audit was run without its queries', passesInStaging: true }];
    }
    // The options that hide checks are named once, not for each check that they hide.
    const isExplained = outcome === 'skipped' && hasClass(first?.reason, 'left-out');
    if (!OUTCOMES[outcome] || isExplained) return [];
    const message = `${check} ${OUTCOMES[outcome]}${first ? `: ${namedMessage(first)}` : ''}`;
    return [{ check, message, ...(outcome === 'skipped' && { passesInStaging: true }) }];
  });
}

function candidateOf(
  agent: Agent,
  report: Report,
  { unmet: [unmet], ...required }: Standing,
  doubt?: Doubt,
): BadgeCandidate {
  const { profiles, run } = report;
  const { profile, name, identity, entryDigest = '', key, badgeObstacle } = agent;
  const domain = profiles.find(({ id }) => id === profile)?.domain ?? '';
  const longest = Date.parse(run.observedAt) + LONGEST_BADGE_DAYS * DAY;
  const unbound = domain && entryDigest ? undefined : 'it has no domain, or no canonical form, for a badge to bind';
  return {
    name,
    subject: { domain, profile, identity, entryDigest },
    until: Math.min(longest, parseTime(signedUntil(agent)) ?? longest),
    key,
    obstacle: badgeObstacle ?? unbound ?? (unmet && shortfallOf(unmet, agent, report)),
    doubt,
    ...(required.passed.length + required.notApplicable.length > 0 && { required }),
  };
}

/** Whether the build that made a report is known to have needed a check for a badge. */
function wasNeeded(check: string, report: Report, { checks }: Suite): boolean {
  if (report.run.customChecks.added.includes(check) || releaseOf(report)?.rows[check] === 'must') return true;
  return checks.find(({ id }) => id === check)?.rule === report.results.find((row) => row.check === check)?.rule;
}

/** The one statement of what earns a badge, for the auditor who issues it and the stranger who checks it. */
export function eligibilityOf(report: Report, suite: Suite, doubts: Reproduction['doubts'] = []): Eligibility {
  const ofRows = rowObstacles(report, suite).map((obstacle) =>
    wasNeeded(obstacle.check ?? '', report, suite) ? obstacle : { ...obstacle, isUncertain: true as const },
  );
  const standingOf = standingsOn(report.run.required ?? [], report);
  return {
    policy: policyOf(report, suite),
    obstacles: [...runObstacles(report), ...ofRows],
    candidates: report.agents.map((agent, index) => candidateOf(agent, report, standingOf(agent), doubts[index])),
  };
}
