import { gzipSync } from 'node:zlib';
import { parseTarget } from '../base/target.js';
import { hasClass } from '../model/reasons.js';
import type { Report } from '../model/report.js';
import type { AsPublished, CheckProblem, ProfileLink, Visited } from './model.js';
import { showsPublisher } from './publishers.js';

function problemsIn({ results }: Report): CheckProblem[] {
  return results.flatMap(({ check, profile, level, outcome, findings, omitted = 0 }) => {
    if (outcome !== 'fail' && outcome !== 'inconclusive' && outcome !== 'error') return [];
    const { reason = outcome, message = '' } = findings[0] ?? {};
    return { check, profile, level, outcome, reason, message, findings: findings.length + omitted };
  });
}

/** Under the names that the frontier knows. A link that is no usable target has its finding in the report. */
function linksIn({ profiles }: Report): ProfileLink[] {
  return profiles.flatMap(({ id, links }) =>
    links.flatMap((link) => {
      try {
        return { ...link, profile: id, target: parseTarget(link.target).name };
      } catch {
        return [];
      }
    }),
  );
}

export function absencesIn({ profiles }: Report): Record<string, string> {
  return Object.fromEntries(profiles.flatMap(({ id, absence }) => (absence ? [[id, absence.reason]] : [])));
}

/** What the database keeps of a full audit in which something was found. */
export function digestOf(report: Report, { entries, documents }: AsPublished): Visited {
  const at = Date.parse(report.run.observedAt);
  const problems = problemsIn(report);
  const causes = problems.filter(
    ({ level, outcome }) => level === 'must' && (report.verdict !== 'fail' || outcome === 'fail'),
  );
  const reason = causes[0]?.reason;
  const present = report.profiles.filter(({ verdict }) => verdict !== 'absent');

  const wasShutOut =
    present.every(({ verdict }) => verdict === 'inconclusive') &&
    report.agents.length === 0 &&
    causes.every((cause) => hasClass(cause.reason, 'refusal'));
  if (wasShutOut && reason) return { verdict: 'excluded', reason, at };

  return {
    verdict: report.verdict,
    reason,
    at,
    ...(report.verdict === 'inconclusive' &&
      causes.some((cause) => !hasClass(cause.reason, 'lasting')) && { retryAfter: 0 }),
    absences: absencesIn(report),
    audit: {
      profiles: present.map(
        ({ id, verdict, state = 'pending', domain, anchored = false, anchorUndecided, dnssec, omittedLinks = 0 }) => ({
          ...{ id, verdict, state, domain, anchored, anchorUndecided, omittedLinks },
          dnssec: dnssec?.status,
        }),
      ),
      problems,
      agents: report.agents,
      links: linksIn(report),
      expiries: present.flatMap(({ id, expiries }) => expiries.map((expiry) => ({ ...expiry, profile: id }))),
      published: { entries, documents },
      isPublisher: showsPublisher(report, reason),
      containsSecrets: report.containsSecrets ?? false,
      report: gzipSync(JSON.stringify(report), { level: 3 }).toString('base64'),
    },
  };
}
