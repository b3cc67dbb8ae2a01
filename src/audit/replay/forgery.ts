import { isIP } from 'node:net';
import { distinct, remember } from '../../base/values.js';
import type { Result, Suite } from '../../model/check.js';
import type { Report } from '../../model/report.js';
import { combinedVerdict, verdictOf } from '../../model/verdict.js';
import { nonPublicKind } from '../../net/address-guard.js';
import { releaseOf } from './releases.js';

/** Only ranges that no release would ever let through its address guard. */
function isInternal(peer = ''): boolean {
  const address = peer.replace(/^\[|\]?:\d+$/g, '');
  return isIP(address) !== 0 && ['loopback', 'private'].includes(nonPublicKind(address) ?? '');
}

function selfContradiction({ verdict, run, profiles, results, evidence }: Report): string | undefined {
  if (profiles.length === 0) return 'it audits no profile';
  const previewed = !run.preview && evidence.http.find(({ source }) => source);
  if (previewed)
    return `it is not marked as a preview, yet a ${previewed.source} answered for ${previewed.request.url}`;
  const internal = run.staging.length === 0 && !run.preview && evidence.http.find(({ peer }) => isInternal(peer));
  if (internal) return `it is not marked as staging, yet the audit connected to ${internal.peer}`;
  if (distinct(results.map(({ check }) => check)).length < results.length) return 'a check has two rows';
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

function unlikeItsRelease(report: Report, { checks }: Suite): string | undefined {
  const { tool, suite, run, results } = report;
  const release = releaseOf(report);
  if (!release) return undefined;
  const rows = new Map(results.map((row) => [row.check, row]));
  const profiles = new Set(results.map(({ profile }) => profile));
  for (const { id, profile } of checks.filter((check) => Object.hasOwn(release.rows, check.id))) {
    const row = rows.get(id);
    if (!row && profiles.has(profile)) return `it lacks the row ${id}, which ${tool.version} always writes`;
    const isAsReleased = suite.digest === release.digest && !run.customChecks.replaced.includes(id);
    if (row && isAsReleased && !(release.rows[id]?.startsWith(row.level) && row.profile === profile)) {
      return `${tool.version} does not write ${id} as a ${row.level} of ${row.profile}`;
    }
  }
  return undefined;
}

/** What shows a report to be forged with no replay, and so whichever build it names. */
export function signOfForgery(report: Report, suite: Suite): string | undefined {
  return selfContradiction(report) ?? unlikeItsRelease(report, suite);
}
