import type { State } from '../model/report.js';
import type { Tier } from '../model/tiers.js';

/** A sentence for each tier, for every page that names them. */
export const TIER_MEANINGS: Record<Tier, string> = {
  'self-declared': "Nothing but the publisher's own word says who is behind it.",
  'org-verified': 'It is signed with a key that its domain vouches for.',
  audited: 'It has a current badge from an independent auditor who is recognised here.',
};

export const STATE_MEANINGS: Record<State, string> = {
  verified: 'It conforms, and the domain leads to it.',
  unverified: 'It conforms, but nothing at the domain, such as a DNS record, leads to it.',
  failed: 'It breaks a requirement.',
  pending: 'A requirement could not be decided, so it is neither verified nor failed.',
};

export const BLOCKED_MEANING = 'A blocked check is no further fault: it waits on one that did not pass.';

export const NO_FAILURE = 'This is not a failure: no domain has to publish agents.';
