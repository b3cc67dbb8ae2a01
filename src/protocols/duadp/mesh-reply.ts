import { type JsonObject, textAt } from '../../base/values.js';
import { meetsTier, TIERS, type Tier } from '../../model/tiers.js';
import { listingOf, lowerTier } from './listings.js';
import { type Query, unmetFilters } from './query.js';

/** An entry as its publisher lists it, with what was found by reading that publisher. */
export interface Proven {
  domain: string;
  provenTier: Tier;
  published?: JsonObject;
}

export interface MeshResults {
  agents: JsonObject[];
  /** One for each agent, in the same order. An entry's own `trust` is only a claim. */
  proven: { did: string; domain: string; tier: Tier }[];
}

/** Whether a claim is more than this registry could merely not confirm, as with a badge from an auditor unknown to it. */
export function claimsFalsely({ published, provenTier }: Proven, now: number): boolean {
  const { claimedTier, soundTier, claimUnread } = listingOf(published, now);
  if (claimUnread) return false;
  return soundTier !== claimedTier || !meetsTier(provenTier, lowerTier(claimedTier, 'org-verified'));
}

/** Of entries with one DID, the first counts. A query with no protocols takes any. */
export function meshResults(query: Query, candidates: Proven[], now: number): MeshResults {
  const seen = new Set<string>();
  const matches = candidates.flatMap(({ published, domain, provenTier }) => {
    const listing = listingOf(published, now);
    const { did } = listing;
    const tier = lowerTier(provenTier, listing.claimedTier);
    const unmet = unmetFilters({ ...listing, claimedTier: tier }, query);
    const isWanted = unmet.every((filter) => filter === 'protocols' && query.protocols.length === 0);
    const isActive = (textAt(published, 'status') ?? 'active') === 'active';
    if (!published || did === '' || !isWanted || !isActive || seen.has(did)) return [];
    seen.add(did);
    return { published, proven: { did, domain, tier } };
  });
  const ranked = matches
    .sort((a, b) => TIERS.indexOf(b.proven.tier) - TIERS.indexOf(a.proven.tier))
    .slice(0, query.max_results);
  return { agents: ranked.map(({ published }) => published), proven: ranked.map(({ proven }) => proven) };
}
