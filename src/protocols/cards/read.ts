import type { Subject } from '../../engine/facts.js';
import { STAND_IN_URL } from '../kit/address.js';
import { contentOf, type FetchFact, fetchSubject } from '../kit/documents.js';
import { mergeFacts } from '../kit/facts.js';
import type { Collecting, Reading } from '../kit/protocol.js';
import { isAtOwnPath } from '../kit/published.js';
import { isHeldToV1 } from '../kit/server-card.js';
import { readAgentCard } from './agent-card.js';
import type { CardFacts } from './collections.js';
import { type Found, findCards } from './find.js';
import { type CardLocator, LOCATORS, MCP_CARD_TYPE } from './locators.js';
import { readServerCard } from './server-card.js';
import { readSkillsIndex } from './skills-index.js';

const READERS = { a2a: readAgentCard, mcp: readServerCard, skills: readSkillsIndex };

/** A2A fixes no media type, and the older dialects of the server card have no specification. */
const MEDIA_TYPES = { a2a: [], mcp: [MCP_CARD_TYPE], 'older-mcp': [], skills: ['application/json'] };

export interface CardFetch {
  format: CardLocator['kind'] | 'older-mcp';
  fetch: Subject<FetchFact>;
}

export interface CardsReading extends Reading {
  fetches: CardFetch[];
}

function fetchOf({ locator: { kind }, fetched }: Found): CardFetch {
  const format = kind === 'mcp' && !isHeldToV1(fetched.document?.value) ? 'older-mcp' : kind;
  const fetch = fetchSubject(fetched);
  return { format, fetch: { ...fetch, value: { ...fetch.value, allowedTypes: MEDIA_TYPES[format] } } };
}

export async function read(context: Collecting): Promise<CardsReading> {
  const { host, url } = context.target;
  const { found, notes } = await findCards(context);
  const documents = found.map((one) => ({ ...one, ...fetchOf(one) }));
  const contents = documents.flatMap(({ locator, fetch, fetched }) => {
    const content = contentOf(fetch);
    const base = context.given ? new URL(locator.path, host ? `https://${host}` : STAND_IN_URL).href : fetched.finalUrl;
    const subject = content && { ...content, evidence: fetch.evidence };
    return subject ? READERS[locator.kind]({ subject, base, auditedHost: host }) : [];
  });
  const fetchesWhere = (holds: (one: CardFetch) => boolean) => ({
    subjects: documents.filter(holds).map(({ fetch }) => fetch),
  });
  const isWellKnown = found.every(({ fetched }) => isAtOwnPath(fetched, LOCATORS, host));
  const shared: CardFacts = {
    fetches: fetchesWhere(() => true),
    strictFetches: fetchesWhere(({ format }) => format === 'mcp'),
    otherFetches: fetchesWhere(({ format }) => format !== 'mcp'),
    locations: { subjects: url ? [{ label: url, value: { url, isWellKnown } }] : [] },
  };
  return {
    fetches: documents,
    fetched: found.map(({ fetched }) => fetched),
    anchored: isWellKnown,
    notes,
    entries: contents.flatMap(({ entries }) => entries),
    endpoints: contents.flatMap(({ endpoints }) => endpoints),
    facts: mergeFacts([shared, ...contents.map(({ facts }) => facts)]),
  };
}
