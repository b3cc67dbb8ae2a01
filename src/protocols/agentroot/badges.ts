import type { Vocabulary } from '../../engine/facts.js';
import { BADGE_COLLECTIONS, examineBadgesByConvention } from '../common/badges.js';
import type { Collecting, Entry } from '../protocol.js';

export const BADGE_VOCABULARY: Omit<Vocabulary, 'id'> = { collections: BADGE_COLLECTIONS, predicates: {} };

export function examineRecordBadges(
  context: Collecting,
  domain: string,
  entries: Entry[],
): ReturnType<typeof examineBadgesByConvention<Entry>> {
  return examineBadgesByConvention(context, { profile: 'agentroot', domain }, entries);
}
