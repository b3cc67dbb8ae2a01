import type { Vocabulary } from '../../engine/facts.js';
import { BADGE_COLLECTIONS, examineBadgesByConvention } from '../kit/badges/examine.js';
import type { Collecting, Entry } from '../kit/protocol.js';

export const BADGE_VOCABULARY: Omit<Vocabulary, 'id'> = { collections: BADGE_COLLECTIONS, predicates: {} };

export function examineRecordBadges(
  context: Collecting,
  domain: string,
  entries: Entry[],
): ReturnType<typeof examineBadgesByConvention<Entry>> {
  return examineBadgesByConvention(context, { profile: 'agentroot', domain }, entries);
}
