import { COMMON_PREDICATES } from '../kit/predicates.js';
import type { Protocol } from '../kit/protocol.js';
import { MANIFEST, olderDialects, RECORD } from './announcement.js';
import { read } from './collect.js';
import { parseGaid } from './gaid.js';
import { entryAt } from './names.js';
import { nodeResident } from './probe/canary/resident.js';
import { COLLECTIONS } from './vocabulary.js';

export const duadpNode: Protocol = {
  id: 'duadp-node',
  title: 'DUADP node',
  records: [RECORD],
  paths: [MANIFEST],
  read,
  showsBadges: true,
  presenceCheck: 'duadp-node.manifest.reachable',
  behaviourAreas: ['canary', 'write', 'account', 'filter', 'paging', 'error', 'webfinger', 'validate'],
  nearMisses: olderDialects,
  hostInIdentity: (identity) => parseGaid(identity)?.namespace,
  canaryResident: nodeResident,
  entryAt,
  predicates: COMMON_PREDICATES,
  collections: COLLECTIONS,
};
