import { txtAnnouncement } from '../kit/dns.js';
import { COMMON_PREDICATES } from '../kit/predicates.js';
import type { Protocol } from '../kit/protocol.js';
import { looksLikeManifest, olderDialects, PREFIX, WELL_KNOWN } from './announcement.js';
import { CANARY_VOCABULARY } from './canary/index.js';
import { collect, PROFILE } from './collect.js';
import { entryAt } from './names.js';
import { isMeantAsDuadp } from './txt.js';
import { COLLECTIONS } from './vocabulary.js';

export const duadpNode: Protocol = {
  id: PROFILE,
  title: 'DUADP node',
  record: { prefix: PREFIX, type: 'TXT', isOptional: true },
  wellKnown: WELL_KNOWN,
  presenceCheck: 'duadp-node.manifest.reachable',
  announcement: async (domain, observer) =>
    txtAnnouncement(await observer.lookUp(`${PREFIX}.${domain}`, 'TXT'), isMeantAsDuadp),
  recognises: looksLikeManifest,
  recognisesTxt: isMeantAsDuadp,
  nearMisses: olderDialects,
  collect,
  entryAt,
  predicates: { ...COMMON_PREDICATES, ...CANARY_VOCABULARY.predicates },
  collections: COLLECTIONS,
};
