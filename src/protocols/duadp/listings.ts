import { parseTime } from '../../base/time.js';
import { isObject, listAt, member, remember, textAt, textsAt } from '../../base/values.js';
import { meetsTier, readTier, type Tier } from '../../model/tiers.js';
import type { RankedEntry } from './read/trust.js';

/** An agent entry, in a document or in a reply, as far as queries care. */
export interface Listing {
  /** As it is written. */
  entry: unknown;
  did: string;
  endpoint?: string;
  capabilities: string[];
  protocols: string[];
  isActive: boolean;
  /** When the claim sits in a document that was not read, the highest that it could be. */
  claimedTier: Tier;
  /** The highest tier that is surely claimed and not disproved. A registry may rightly go by either. */
  soundTier: Tier;
  claimUnread: boolean;
}

export function lowerTier(left: Tier, right: Tier): Tier {
  return meetsTier(left, right) ? right : left;
}

export function higherTier(left: Tier, right: Tier): Tier {
  return meetsTier(left, right) ? left : right;
}

/** What a `trust` object could prove at best, judged on its face. */
function bestProvable(trust: unknown, hasBadgeUrl: boolean, now: number): Tier {
  const attestation = member(trust, 'attestation');
  if (attestation === undefined && hasBadgeUrl) return 'audited';
  if (!isObject(attestation) || (parseTime(attestation.expires_at) ?? now) <= now) return 'self-declared';
  return hasBadgeUrl || listAt(trust, 'badges').length > 0 ? 'audited' : 'org-verified';
}

export function tierWrittenIn(entry: unknown): Tier | undefined {
  return readTier(member(entry, 'trust', 'level'));
}

/** Somebody else's entry, whose signatures and `trust_badge` are not looked into. */
export function listingOf(entry: unknown, now: number): Listing {
  const written = tierWrittenIn(entry);
  const hasBadgeUrl = textAt(entry, 'trust_badge') !== undefined;
  const claimUnread = written === undefined && hasBadgeUrl;
  return {
    entry,
    did: textAt(entry, 'did') ?? '',
    endpoint: textAt(entry, 'endpoint'),
    capabilities: textsAt(entry, 'capabilities'),
    protocols: textsAt(entry, 'protocols'),
    isActive: textAt(entry, 'status') === 'active',
    claimedTier: written ?? (claimUnread ? 'audited' : 'self-declared'),
    soundTier: lowerTier(written ?? 'self-declared', bestProvable(member(entry, 'trust'), hasBadgeUrl, now)),
    claimUnread,
  };
}

/** The audited node's entry, with what the trust checks found. */
export function ownListing({ subject, agent, possibleTier, claimUnseen }: RankedEntry, now: number): Listing {
  return {
    ...listingOf(subject.value, now),
    claimedTier: claimUnseen ? 'audited' : agent.claimedTier,
    soundTier: lowerTier(agent.claimedTier, possibleTier),
    claimUnread: claimUnseen ?? false,
  };
}

export function byDid(listings: Listing[]): Map<string, Listing[]> {
  const groups = new Map<string, Listing[]>();
  for (const listing of listings) if (listing.did !== '') remember(groups, listing.did, () => []).push(listing);
  return groups;
}
