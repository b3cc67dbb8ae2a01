import { listAt, textAt } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { looksLikeHtml } from '../../../model/document.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { obstacleIn } from '../../../observe/status.js';
import type { QueryFact } from '../probe/replies.js';
import { resultsPathIn } from '../query.js';

export interface OfferFact {
  /** The reply to the first query. */
  fetched: Fetched;
  /** The reply to that query at a made-up path, when it was sent. */
  elsewhere?: Fetched;
}

/** What servers with no such route say to a POST. A redirect that is not followed is one that would make it a GET. */
const NO_ROUTE = new Set([301, 302, 303, 403, 404, 405, 410, 501]);

/** How the reply to a first query shows that the optional endpoint is not there, if it does. */
export function signOfAbsence({ fetched, elsewhere }: OfferFact): string | undefined {
  const { response, problem, document, mediaType = '' } = fetched;
  if (!response || problem?.outcome === 'inconclusive') return undefined;
  const { status, body } = response;
  if (NO_ROUTE.has(status)) return `it answers ${status}`;
  if (status >= 500) return undefined;
  // Object stores refuse a POST with a page of XML.
  const isPage = !document && (/html|xml/.test(mediaType) || looksLikeHtml(body.toString('utf8', 0, 500)));
  if (isPage) return `it answers ${status} with a web page`;
  const isCatchAll = elsewhere?.response?.status === status && body.equals(elsewhere.response.body);
  return isCatchAll ? 'any other path gives the same reply' : undefined;
}

export function offered(fact: OfferFact): Ruling {
  const sign = signOfAbsence(fact);
  if (sign) return fault('not-offered', `peers are declared, but no query can reach them: ${sign}`);
  return lackOfAgents(fact.fetched) ? undefined : null;
}

/** Why a reply is not a list of agent entries. */
export function lackOfAgents({ document, problem }: Fetched): Problem | undefined {
  const path = resultsPathIn(document?.value);
  const expected = 'an array, or an object with "agents" or "results"';
  if (!path) return problem ?? fault('no-results', 'the reply holds no list of results', { expected });
  const stray = listAt(document?.value, ...path).findIndex((result) => textAt(result, 'did') === undefined);
  return stray < 0 ? undefined : fault('not-an-agent', `result ${stray + 1} is not an agent entry with a "did"`);
}

export function listsAgents({ fetched, count, mayBeRefused }: QueryFact): Ruling {
  const { response } = fetched;
  const isRefusal = response && response.status >= 400 && response.status < 500 && !obstacleIn(response);
  return count === 0 || (mayBeRefused && isRefusal) ? null : (lackOfAgents(fetched) ?? null);
}
