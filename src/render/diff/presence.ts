import { hasClass } from '../../model/reasons.js';
import type { Profile, Report } from '../../model/report.js';
import type { TargetResult } from './model.js';

export type SidePresence =
  | { status: 'present'; profile: Profile; report: Report }
  /** `isCertain` is false when DNS had no record, but the well-known path could not be asked. */
  | { status: 'absent'; reason: string; isCertain: boolean }
  | { status: 'unknown'; reason: string };

function mayBeOurTrouble(reason: string): boolean {
  return hasClass(reason, 'refusal', 'silence') || reason === 'limit-exceeded';
}

export function presenceOf(sighting: TargetResult | undefined, id: string): SidePresence {
  if (!sighting) return { status: 'unknown', reason: 'not visited' };
  const { verdict, report, profiles, dnsOnly } = sighting;
  if (!profiles.includes(id)) return { status: 'unknown', reason: 'not looked for' };
  const profile = report?.profiles.find((one) => one.id === id);
  if (report && profile && !profile.absence) {
    // Set once collection has run, which it does not when DNS gives no answer.
    if (profile.anchored !== undefined) return { status: 'present', profile, report };
    const cause = report.results.find((row) => row.profile === id && row.outcome !== 'blocked');
    return { status: 'unknown', reason: cause?.findings[0]?.reason ?? 'inconclusive' };
  }
  const reason = profile?.absence?.reason ?? sighting.reason ?? verdict;
  if (!profile && verdict !== 'absent') return { status: 'unknown', reason };
  return { status: 'absent', reason, isCertain: !mayBeOurTrouble(reason) && !(dnsOnly && !report) };
}
