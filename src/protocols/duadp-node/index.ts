import { COMMON_PREDICATES } from '../kit/predicates.js';
import type { Protocol } from '../kit/protocol.js';
import { MANIFEST, olderDialects, RECORD } from './announcement.js';
import { read } from './collect.js';
import { entryAt } from './names.js';
import { COLLECTIONS } from './vocabulary.js';

export const duadpNode: Protocol = {
  id: 'duadp-node',
  title: 'DUADP node',
  records: [RECORD],
  paths: [MANIFEST],
  read,
  showsBadges: true,
  presenceCheck: 'duadp-node.manifest.reachable',
  nearMisses: olderDialects,
  entryAt,
  predicates: COMMON_PREDICATES,
  collections: COLLECTIONS,
};
