import type { Collection, Subject } from '../../engine/facts.js';
import { unshown } from '../../model/preview.js';
import { leftOpenBy } from '../../model/problems.js';
import type { FetchOptions } from '../../observe/fetch.js';
import { derivedFrom, type FetchFact } from '../kit/documents.js';
import { mergeFacts } from '../kit/facts.js';
import type { Collecting, Probed } from '../kit/protocol.js';
import { NOT_SERVED } from '../kit/rules/documents.js';
import type { CardFacts, ReplyFact } from './collections.js';
import { SERVER_CARD } from './locators.js';
import type { CardFetch, CardsReading } from './read.js';

/** Many servers send CORS headers only to a request that names its origin. */
const OTHER_ORIGIN = 'https://client.example';

function replyOf(fetch: Subject<FetchFact>): Subject<ReplyFact> {
  const { isLocalFile, source, status, headers } = fetch.value;
  const unseen = isLocalFile ? NOT_SERVED : source === 'folder' ? unshown('serving') : undefined;
  return { ...derivedFrom(fetch, { status, headers }), source: undefined, unseen };
}

async function probeOne({ observer }: Collecting, { format, fetch }: CardFetch): Promise<CardFacts> {
  if (!fetch.value.document || format === 'older-mcp') return {};
  const first = replyOf(fetch);
  const own = { subjects: [first] };
  const ask = async (url: string, options: FetchOptions): Promise<Collection<ReplyFact>> => {
    if (first.unseen) return own;
    const { response, problem, evidence } = await observer.fetch(url, { ...options, summarise: async () => ({}) });
    const isUnseen = problem && (!response || (problem.outcome === 'inconclusive' && response.status !== 200));
    const value = { status: response?.status, headers: response?.headers };
    const unseen = isUnseen ? leftOpenBy(problem, 'publisher') : undefined;
    return { subjects: [{ label: url, value, parent: fetch, evidence, unseen }] };
  };
  const { finalUrl, headers } = fetch.value;
  if (format === 'a2a') return { cardReplies: own };
  if (format === 'skills') {
    const missing = finalUrl.replace(/[^/]*(?:\?.*)?$/s, `no-skill-${observer.io.nonce('missing skill')}/SKILL.md`);
    return { indexReplies: own, missingSkillReplies: await ask(missing, {}) };
  }
  const askWith = (more: Record<string, string>): Promise<Collection<ReplyFact>> =>
    ask(finalUrl, { headers: { ...SERVER_CARD.fetchOptions?.headers, ...more } });
  return {
    cardReplies: own,
    crossOriginReplies: await askWith({ origin: OTHER_ORIGIN }),
    conditionalReplies:
      first.unseen || headers?.etag ? await askWith({ 'if-none-match': headers?.etag ?? '' }) : undefined,
  };
}

/** How the documents are served: at most three more GETs. */
export async function probe(context: Collecting, { fetches }: CardsReading): Promise<Probed> {
  return { facts: mergeFacts(await Promise.all(fetches.map((one) => probeOne(context, one)))) };
}
