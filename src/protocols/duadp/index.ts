import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { COLLECTIONS } from './collections.js';
import { entryAt, looksLikeRegistry, WELL_KNOWN } from './document.js';
import { mesh } from './mesh.js';
import { neededRecords } from './needed-records.js';
import { meshResident } from './probe/canary/resident.js';
import { probe } from './probe/index.js';
import { type RegistryReading, read } from './read/index.js';
import { domainServed, RECORD } from './read/srv.js';
import { publishedTrust } from './read/trust.js';
import { notAhead } from './rules/attestations.js';

export const duadp: Protocol<RegistryReading> = {
  id: 'duadp',
  title: 'DUADP (whitepaper)',
  summary:
    'DUADP as its whitepaper describes it: SRV and TXT records lead to a registry, whose one file lists its agents.',
  records: [RECORD],
  paths: [{ path: WELL_KNOWN, recognises: looksLikeRegistry }],
  neededRecords,
  starter: async (domain, agents) => (await import('./starter.js')).starter(domain, agents),
  read,
  probe,
  presenceCheck: 'duadp.srv.present',
  voidedBy: ['duadp.agent'],
  mesh,
  behaviourAreas: ['mesh', 'canary'],
  domainServed,
  boundTrust: publishedTrust,
  canaryResident: meshResident,
  manifests: async () => (await import('./read/manifest-file.js')).MANIFEST_READER,
  entryAt,
  predicates: { ...COMMON_PREDICATES, 'not-ahead': notAhead },
  collections: COLLECTIONS,
};
