import { DAY } from '../../base/time.js';
import { distinct } from '../../base/values.js';
import { hasClass } from '../../model/reasons.js';
import type { Agent, Profile, Report } from '../../model/report.js';
import type { BadgeTerms } from '../../protocols/kit/badges/credential.js';
import type { BadgeCandidate, BadgeObstacle } from '../../protocols/kit/badges/summary.js';
import type { BadgeRecord } from './ledger.js';

const RENEWAL_DAYS = 30;

/** An entry as an audit found it, and its agent's current badge. */
export interface Holder {
  agent: Agent;
  candidate: BadgeCandidate;
  record?: BadgeRecord;
}

type Likeness = (holder: Holder, subject: BadgeRecord['badge']['credentialSubject']) => boolean;
const sameIdentity: Likeness = ({ agent }, { identity }) => agent.identity === identity;
const sameName: Likeness = ({ agent }, { name }) => agent.name === name;

/**
 * Gives each entry the record of its agent, and gives back the records that are left. An agent that changes its name
 * or its identity is still the same one, since its `trust_badge` URL does not change.
 */
export function matchRecords(holders: Holder[], current: BadgeRecord[]): BadgeRecord[] {
  const left = new Set(current);
  for (const likeness of [[sameIdentity, sameName], [sameIdentity], [sameName]]) {
    for (const holder of holders.filter(({ record }) => !record)) {
      holder.record = [...left].find(
        ({ badge: { credentialSubject: subject } }) =>
          subject.profile === holder.agent.profile && likeness.every((isLike) => isLike(holder, subject)),
      );
      if (holder.record) left.delete(holder.record);
    }
  }
  return [...left];
}

export const hasChanged = ({ candidate, record }: Holder): boolean =>
  record?.badge.credentialSubject.entryDigest !== candidate.subject.entryDigest;

export const endsSoon = ({ badge }: BadgeRecord, now: number): boolean =>
  Date.parse(badge.validUntil) - now <= RENEWAL_DAYS * DAY;

export interface Due {
  action: 'issued' | 'renewed' | 'reissued';
  why?: string;
}

interface Occasion {
  now: number;
  issuer: string;
  /** The auditor named its domain. */
  isNamed: boolean;
  houseRules?: string[];
}

function policyIn({ required, houseRules = [] }: Omit<BadgeTerms, 'optIns'>): string[] {
  return [...(required?.passed ?? []), ...(required?.notApplicable ?? []), ...houseRules];
}

/** Whether an entry that earns a badge is to get one now. */
export function dueOf(holder: Holder, { now, issuer, isNamed, houseRules }: Occasion): Due | undefined {
  const { record, candidate } = holder;
  if (!record) return { action: 'issued' };
  if (record.revocation?.byHand && !isNamed) return undefined;
  if (record.revocation) return { action: 'reissued', why: 'its last badge was revoked' };
  if (hasChanged(holder)) return { action: 'reissued', why: 'the entry changed' };
  if (record.badge.issuer !== issuer) return { action: 'reissued', why: 'the issuer changed' };
  const listed = policyIn(record.badge.evidence[0]);
  const isStricter = policyIn({ required: candidate.required, houseRules }).some((id) => !listed.includes(id));
  if (isStricter) return { action: 'reissued', why: 'it meets checks that its last badge does not list' };
  // A badge that ends with its attestation would be renewed on every run, and gain nothing.
  const isDue = endsSoon(record, now) && candidate.until > Date.parse(record.badge.validUntil);
  return isNamed || isDue ? { action: 'renewed' } : undefined;
}

/** A profile that needs no DNS record counts as absent when its server is down, which is no sign that it has gone. */
function isUnseen({ verdict, absence }: Profile): boolean {
  if (verdict === 'inconclusive') return true;
  if (!absence || absence.serves) return false;
  return !!absence.caveat || (hasClass(absence.reason, 'silence', 'broken') && !hasClass(absence.reason, 'gone'));
}

/**
 * What an audit shows for certain against a badge. `holder` is its agent's entry, if that is still published.
 * A badge rests on its own profile alone.
 */
export function groundsAgainst(
  { badge }: BadgeRecord,
  holder: Holder | undefined,
  report: Report,
  obstacles: BadgeObstacle[],
): string | undefined {
  const profile = report.profiles.find(({ id }) => id === badge.credentialSubject.profile);
  if (!profile) return undefined;
  const needed = new Set(obstacles.map(({ check }) => check));
  const rows = report.results.filter((row) => row.profile === profile.id && needed.has(row.check));
  const failed = rows.flatMap(({ check, outcome, cause }) =>
    (cause?.outcome ?? outcome) === 'fail' ? (cause?.check ?? check) : [],
  );
  if (failed.length > 0) return `a later audit failed ${distinct(failed).join(', ')}`;
  // An entry that seems to be gone may be in a part that could not be read.
  const isPartial = rows.some(
    ({ outcome, undecided }) => undecided || outcome === 'inconclusive' || outcome === 'error',
  );
  if (isPartial || isUnseen(profile) || report.verdict === 'inconclusive') return undefined;
  if (!holder) return 'the entry is no longer published';
  return hasChanged(holder) && holder.agent.badgeObstacle ? 'the entry has changed, and earns no badge now' : undefined;
}
