import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { COLLECTIONS } from './collections.js';
import { LOCATORS } from './locators.js';
import type { CardsReading } from './read.js';

/** A2A cards, MCP server cards and skills indexes, each at its well-known path. */
export const cards: Protocol<CardsReading> = {
  id: 'cards',
  title: 'Well-known cards',
  summary: 'An A2A card, an MCP server card or an index of skills, served at its well-known path with no DNS record.',
  records: [],
  paths: LOCATORS,
  read: async (context) => (await import('./read.js')).read(context),
  probe: async (context, found) => (await import('./probe.js')).probe(context, found),
  nearMisses: async (domain, observer) => (await import('./find.js')).atOlderPaths(domain, observer),
  presenceCheck: 'cards.file.reachable',
  voidedBy: ['cards.a2a', 'cards.mcp', 'cards.skills'],
  behaviourAreas: ['serving'],
  predicates: COMMON_PREDICATES,
  collections: COLLECTIONS,
  reasons: {
    'other-path': 'A card or index is not at its well-known path.',
    'older-server-card': 'An MCP server card is in a dialect from before v1.',
    'not-current-index': 'A skills index has no `$schema`, or one that clients do not know.',
    'not-cacheable': 'The reply lacks a header that lets clients cache the document.',
    'no-cors': 'The reply lacks a CORS header that clients in a browser need.',
    'version-range': 'A version is a range of versions.',
  },
};
