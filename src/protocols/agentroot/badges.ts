import type { Facts, Vocabulary } from '../../engine/facts.js';
import type { Expiry } from '../../report/report.js';
import type { Collecting, Entry } from '../protocol.js';

export const BADGE_VOCABULARY: Omit<Vocabulary, 'id'> = { collections: {}, predicates: {} };

export async function examineRecordBadges(
  _context: Collecting,
  _domain: string,
  entries: Entry[],
): Promise<{ entries: Entry[]; facts: Facts; expiries: Expiry[] }> {
  return { entries, facts: {}, expiries: [] };
}
