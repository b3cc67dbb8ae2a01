import { txtData } from '../kit/needed-records.js';
import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { MANIFEST, RECORD, VERSION } from './announcement.js';
import { COLLECTIONS } from './collections.js';
import { nodeResident } from './probe/canary/resident.js';
import { probe } from './probe/index.js';
import { olderDialects } from './read/announcement.js';
import { type NodesReading, read } from './read/index.js';
import { entryAt, parseGaid } from './resources.js';

export const duadpNode: Protocol<NodesReading> = {
  id: 'duadp-node',
  title: 'DUADP node',
  summary:
    "DUADP as it is deployed, unlike the whitepaper's: a TXT record leads to a node, whose API lists agents, skills and tools in pages.",
  records: [RECORD],
  paths: [MANIFEST],
  neededRecords: (domain) => [
    { prefix: RECORD.prefix, type: 'TXT', data: txtData(`v=${VERSION} url=https://${domain}${MANIFEST.path}`) },
  ],
  read,
  probe,
  showsBadges: true,
  presenceCheck: 'duadp-node.manifest.reachable',
  voidedBy: ['duadp-node.resource', 'duadp-node.lifecycle'],
  behaviourAreas: ['canary', 'write', 'account', 'filter', 'paging', 'error', 'webfinger', 'validate'],
  nearMisses: olderDialects,
  hostInIdentity: (identity) => parseGaid(identity)?.namespace,
  canaryResident: nodeResident,
  entryAt,
  predicates: COMMON_PREDICATES,
  collections: COLLECTIONS,
};
