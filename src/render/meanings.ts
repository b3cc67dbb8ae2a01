import type { Tier } from '../model/tiers.js';

/** A sentence for each tier, for every page that names them. */
export const TIER_MEANINGS: Record<Tier, string> = {
  'self-declared': "Nothing but the publisher's own word says who is behind it.",
  'org-verified': 'It is signed with a key that its domain vouches for.',
  audited: 'It has a current badge from an independent auditor who is recognised here.',
};
