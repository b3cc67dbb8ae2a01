import { COMMON_PREDICATES } from '../kit/predicates.js';
import type { Protocol } from '../kit/protocol.js';
import { COLLECTIONS } from './collections.js';
import { entryAt, looksLikeRegistry, WELL_KNOWN } from './document.js';
import { probe } from './probe/index.js';
import { domainServed, RECORD } from './read/announcement.js';
import { type RegistryReading, read } from './read/index.js';
import { notAhead } from './rules/attestations.js';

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
  predicates: { ...COMMON_PREDICATES, 'not-ahead': notAhead },
  collections: COLLECTIONS,
};
