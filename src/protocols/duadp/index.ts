import type { Staged } from '../../engine/facts.js';
import { ANCHORS } from '../kit/anchoring.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { ANSWERS } from '../kit/dns.js';
import { fetchesSpec } from '../kit/documents.js';
import { COMMON_PREDICATES } from '../kit/predicates.js';
import type { Protocol } from '../kit/protocol.js';
import { entryAt } from './document.js';
import { MESH_VOCABULARY } from './probe/mesh.js';
import { domainServed, RECORD } from './read/announcement.js';
import { probe, type RegistryReading, read } from './read/index.js';
import { MANIFEST_VOCABULARY } from './read/manifest.js';
import { looksLikeRegistry } from './read/registry.js';
import { WELL_KNOWN } from './read/srv.js';
import { TRUST_VOCABULARY } from './read/trust.js';

export const duadp: Protocol<RegistryReading> = {
  id: 'duadp',
  title: 'DUADP (whitepaper)',
  records: [RECORD],
  paths: [{ path: WELL_KNOWN, recognises: looksLikeRegistry }],
  read,
  probe,
  presenceCheck: 'duadp.srv.present',
  domainServed,
  entryAt,
  predicates: {
    ...COMMON_PREDICATES,
    ...MANIFEST_VOCABULARY.predicates,
    ...TRUST_VOCABULARY.predicates,
    ...MESH_VOCABULARY.predicates,
  },
  collections: {
    anchors: ANCHORS,
    answers: ANSWERS,
    targets: {
      about: 'Each SRV target.',
      fields: ['priority', 'weight', 'port', 'host'],
      stages: ['address', 'canonical'],
    },
    mirrors: { about: 'The document at each SRV target, when there are several.', fields: ['url'], stages: ['agrees'] },
    txt: {
      about: 'Each v=ossa1 TXT record.',
      fields: ['fields'],
      stages: ['version'],
      rules: { 'no-secrets': ({ stages }: Staged) => stages.secrets },
    },
    hints: {
      about: "Each TXT record's `cap=` and `trust=`, beside what the document bears out.",
      fields: ['hints', 'capabilities'],
      stages: ['trust'],
    },
    fetches: fetchesSpec('The fetch of the document, from the first SRV target that serves one.'),
    certificates: CERTIFICATES,
    documents: {
      about: 'The document.',
      fields: ['uadp_version', 'organization', 'agents', 'federation'],
      published: true,
    },
    agents: {
      about: 'Each entry of `agents`.',
      fields: ['name', 'did', 'version', 'capabilities', 'protocols', 'endpoint', 'status', 'trust', 'trust_badge'],
      published: true,
    },
    peers: {
      about: 'Each declared peer that is an HTTPS URL.',
      fields: ['url', 'domain'],
      stages: ['other', 'serves'],
    },
    ...MANIFEST_VOCABULARY.collections,
    ...TRUST_VOCABULARY.collections,
    ...MESH_VOCABULARY.collections,
  },
};
