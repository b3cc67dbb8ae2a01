import { compareText } from '../../base/values.js';
import { type BadgeRecord, type Ledger, noLedger, readLedger } from './ledger.js';
import { archivePathOf, stemsOf, urlIn } from './paths.js';

export type BadgeStatus = 'valid' | 'expired' | 'revoked' | 'superseded';

/** Each agent's latest badge, which is the one at its stable URL. */
export function currentOf(records: BadgeRecord[]): BadgeRecord[] {
  const latest = new Map(records.flatMap((record) => stemsOf(record).map((stem) => [stem, record] as const)));
  return records.filter((record) => latest.get(stemsOf(record)[0]) === record);
}

/** Of a current record. */
export function statusOf({ badge, revocation }: BadgeRecord, now: number): Exclude<BadgeStatus, 'superseded'> {
  return revocation ? 'revoked' : Date.parse(badge.validUntil) > now ? 'valid' : 'expired';
}

export function inListOrder(records: BadgeRecord[]): BadgeRecord[] {
  const keyed = records.map((record) => ({ record, key: stemsOf(record)[0].replaceAll('/', ' ') }));
  return keyed.sort((a, b) => compareText(a.key, b.key)).map(({ record }) => record);
}

export interface BadgeName {
  domain: string;
  profile: string;
  agent: string;
  validUntil: string;
  url: string;
}

export function nameOf(record: BadgeRecord, site: Pick<Ledger, 'url'>): BadgeName {
  const { credentialSubject, validUntil } = record.badge;
  const { domain, profile, name } = credentialSubject;
  return { domain, profile, agent: name, validUntil, url: urlIn(site, `${stemsOf(record)[0]}.json`) };
}

/** `reports/badge-list.schema.json` describes each member. */
export interface ListedBadge extends BadgeName {
  status: BadgeStatus;
  validFrom: string;
  issuer: string;
  staging: boolean;
  report: string;
  revokedAt?: string;
  reason?: string;
}

export interface BadgeList {
  format: 1;
  kind: 'badge-list';
  badges: ListedBadge[];
}

/** Every badge that a site has issued, by agent, and the latest first. It needs no key. */
export function listBadges(site: string): BadgeList {
  const { ledger } = readLedger(site) ?? {};
  if (!ledger) throw noLedger(site);
  const [current, now] = [new Set(currentOf(ledger.records)), Date.now()];
  const badges = inListOrder(ledger.records.toReversed()).map((record): ListedBadge => {
    const { badge, revocation } = record;
    const { validFrom, issuer, staging, evidence } = badge;
    const { url, validUntil, ...name } = nameOf(record, ledger);
    return {
      ...name,
      status: current.has(record) || revocation ? statusOf(record, now) : 'superseded',
      validFrom,
      validUntil,
      url: current.has(record) ? url : urlIn(ledger, archivePathOf(badge)),
      issuer,
      staging,
      report: evidence[0].id,
      revokedAt: revocation?.at,
      reason: revocation?.reason,
    };
  });
  return { format: 1, kind: 'badge-list', badges };
}
