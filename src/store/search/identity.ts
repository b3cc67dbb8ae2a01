import { isAtOrUnder } from '../../base/names.js';
import { isDid } from '../../crypto/did.js';
import { hostInIdentity } from '../../protocols/index.js';

/** One publisher's claim to an identity. */
export interface IdentityClaim {
  identity: string;
  domain: string;
  /** Whether DNS at the domain leads to the entry. */
  anchored: boolean;
  hasFailed: boolean;
}

/** A DID, or an identity that names a host, means the same everywhere. A bare name means something only within its domain. */
export function isGlobal(identity: string): boolean {
  return isDid(identity) || hostInIdentity(identity) !== undefined;
}

/** 0 for a foreign claim. Otherwise the identity names a host at or under the domain, and the nearer domain has more. */
function ownership({ identity, domain }: IdentityClaim): number {
  const host = hostInIdentity(identity);
  return host && isAtOrUnder(host, domain) ? domain.length : 0;
}

/**
 * Whether `rival` has the better right to an identity that both claim: it is no worse in ownership or in anchoring, and
 * better in one. Tiers play no part, since anyone can sign a copy. Where neither has the better right, both are shown.
 */
export function outranks(rival: IdentityClaim, claim: IdentityClaim): boolean {
  if (rival.hasFailed && ownership(rival) === 0) return false;
  const leads = [ownership(rival) - ownership(claim), Number(rival.anchored) - Number(claim.anchored)];
  return leads.every((lead) => lead >= 0) && leads.some((lead) => lead > 0);
}
