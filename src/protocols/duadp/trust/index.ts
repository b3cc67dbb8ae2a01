import type { Facts, Vocabulary } from '../../../engine/facts.js';
import type { Expiry } from '../../../report/report.js';
import { readTier } from '../../../report/tiers.js';
import { member } from '../../../values.js';
import type { Collecting, Entry } from '../../protocol.js';
import type { Registry } from '../registry.js';

export const TRUST_VOCABULARY: Omit<Vocabulary, 'id'> = { collections: {}, predicates: {} };

export interface Trust {
  /** The registry's entries, with their claimed and proven tiers. */
  entries: Entry[];
  facts: Facts;
  expiries: Expiry[];
  notes: string[];
}

export async function examineTrust(_context: Collecting, registry: Registry): Promise<Trust> {
  const entries = registry.entries.map(({ subject, agent }) => {
    const claimedTier = readTier(member(subject.value, 'trust', 'level')) ?? 'self-declared';
    return { subject, agent: { ...agent, claimedTier } };
  });
  return { entries, facts: {}, expiries: [], notes: [] };
}
