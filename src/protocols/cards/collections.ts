import { collection, type FactsOf, published, type Subject } from '../../engine/facts.js';
import { CARD_COLLECTIONS, type Signature } from '../kit/a2a/contents.js';
import { type Addressed, privateAddress } from '../kit/address.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { fetchesSpec } from '../kit/documents.js';
import type { Reading } from '../kit/protocol.js';

/** A reply, of which only the status and headers matter. */
export interface ReplyFact {
  status?: number;
  headers?: Record<string, string>;
}

const replies = (about: string) => collection<ReplyFact>({ about, fields: ['status', 'headers'] });

const SERVER_FIELDS = ['$schema', 'name', 'description', 'version', 'remotes'];
const SKILL_FIELDS = ['name', 'description', 'type', 'url', 'digest', 'files'];
const { cards, v03Cards, v1Cards, cardBindings } = CARD_COLLECTIONS;

export const COLLECTIONS = {
  fetches: fetchesSpec('The fetch of each card and index.'),
  strictFetches: fetchesSpec('The fetch of a server card that is held to v1, which forbids credentials in it.'),
  otherFetches: fetchesSpec('Each of the other fetches.'),
  certificates: CERTIFICATES,
  locations: collection<{ url: string; isWellKnown: boolean }>({
    about: 'The URL that was given as the target, if one was.',
    fields: ['url', 'isWellKnown'],
  }),

  a2aCards: { ...cards, about: 'The A2A card, less the members that its edition ignores.' },
  a2aV03Cards: { ...v03Cards, about: 'The same, if it is held to A2A 0.3.' },
  a2aV1Cards: { ...v1Cards, about: 'The same, if it is held to A2A 1.0.' },
  a2aWholeV03Cards: { ...v03Cards, about: 'A 0.3 card as it is served, with any members of 1.0.' },
  a2aWholeV1Cards: { ...v1Cards, about: 'A 1.0 card as it is served, with any members of 0.3.' },
  a2aBindings: cardBindings,
  a2aSignatures: collection<Signature>({
    about: 'Each signature of the card, with its protected header decoded.',
    fields: ['protected', 'signature'],
  }),

  serverCards: published('The MCP server card, if it is held to v1.', SERVER_FIELDS),
  anyServerCards: published('The MCP server card, in any dialect.', SERVER_FIELDS),
  serverRemotes: collection<Addressed>({
    about: 'Each URL in the `remotes` of a v1 card that has no variable.',
    fields: ['url'],
    rules: { 'not-private': (remote) => privateAddress(remote) ?? null },
  }),

  indexes: published('The skills index.', ['$schema', 'skills']),
  indexItems: published('Each item of an index whose `$schema` is known or missing.', SKILL_FIELDS),
  listedSkills: published('Those whose `type` does not make clients skip them.', SKILL_FIELDS),
  currentSkills: published('The same, in an index of 0.2.', SKILL_FIELDS),
  earlierSkills: published('The same, in an index with no `$schema`.', SKILL_FIELDS),

  cardReplies: replies('The reply that gave the A2A card, or a v1 server card.'),
  indexReplies: replies('The reply that gave the index.'),
  crossOriginReplies: replies('The reply to a request for a v1 server card from another origin.'),
  conditionalReplies: replies("The reply to a request for it with the card's own ETag in If-None-Match."),
  missingSkillReplies: replies('The reply to a request for a made-up skill, beside the index.'),
};

export type CardFacts = FactsOf<typeof COLLECTIONS>;

/** What one document gives. */
export interface Contents extends Required<Pick<Reading, 'entries' | 'endpoints'>> {
  facts: CardFacts;
}

/** A card or an index, with what is needed to follow its links. */
export interface Served {
  subject: Subject;
  /** What its relative URLs are resolved against. */
  base: string;
  auditedHost: string;
}
