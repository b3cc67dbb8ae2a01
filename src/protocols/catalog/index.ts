import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { agentmapsOf } from './agentmap.js';
import { COLLECTIONS } from './collections.js';
import { entryAt } from './identifiers.js';
import { AI_CATALOG, ARD } from './locators.js';
import type { CatalogReading } from './read.js';

/** ARD and AI Catalog describe nearly the same file, at two paths and by different rules. */
export const catalog: Protocol<CatalogReading> = {
  id: 'catalog',
  title: 'ARD and AI Catalog',
  summary:
    'A catalog at a well-known path lists what a domain offers, by ARD or AI Catalog, and may link to further catalogs.',
  records: [],
  paths: [ARD, AI_CATALOG],
  pointers: agentmapsOf,
  read: async (context) => (await import('./read.js')).read(context),
  probe: async (context, found) => (await import('./probe.js')).probe(context, found),
  presenceCheck: 'catalog.file.reachable',
  voidedBy: [
    'catalog.entry.members',
    'catalog.entry.content',
    'catalog.entry.unique',
    'catalog.ard.identifier',
    'catalog.ard.content',
    'catalog.ard.node-id',
    'catalog.ai.content',
    'catalog.trust.publisher',
  ],
  behaviourAreas: ['artifact'],
  entryAt,
  predicates: COMMON_PREDICATES,
  collections: COLLECTIONS,
  reasons: {
    'one-path-only': 'A catalog is at only one of the two well-known paths.',
    'former-name': 'A member or a media type has the name that an earlier edition gave it.',
    'no-evidence': 'A trust manifest holds nothing that could be verified.',
    'closed-to-browsers': 'No CORS header lets a page of another origin read the catalog.',
  },
};
