import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { COLLECTIONS } from './collections.js';
import { FALLBACK, nearMisses, neededRecords, RECORD } from './locators.js';
import { read } from './read.js';

export const aid: Protocol = {
  id: 'aid',
  title: 'AID',
  summary:
    "One TXT record, or a file in its place, gives the endpoint of a domain's agent, and may name a key that the endpoint must prove.",
  records: [RECORD],
  paths: [FALLBACK],
  neededRecords,
  read,
  presenceCheck: 'aid.txt.one-record',
  // `read` gives an entry only for a valid record, and withdraws one whose proof does not hold.
  voidedBy: [],
  nearMisses,
  predicates: COMMON_PREDICATES,
  collections: COLLECTIONS,
  reasons: {
    'several-records': 'Several records are valid, where a client can use only one.',
    'unbound-proof': 'A key proof does not cover the domain, so any domain could show the same.',
    'unvouched-key': 'Neither DNSSEC nor TLS shows that a key is that of the domain.',
    'signs-any-domain': 'An endpoint signs a key proof for a domain that it cannot be serving.',
  },
};
