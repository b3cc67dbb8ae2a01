import { member, textAt } from '../../../base/values.js';
import { fault, type Problem } from '../../../model/problems.js';
import { meetsTier, readTier } from '../../../model/tiers.js';
import type { Fetched, FetchOptions } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import type { Listing } from './listings.js';

export const MESH_PATH = '/api/duadp/discover';

/** The whitepaper gives no defaults, so a query of ours always has all five members. */
export interface Query {
  capability: string;
  trust_minimum: string;
  protocols: string[];
  max_results: number;
  federate: boolean;
}

/** The `max_results` of a query that is not about `max_results`. */
export const ROOMY = 20;

/** That of the whitepaper's example, for a registry that refuses to be asked for more. */
export const MODEST = 5;

export function queryFor(capability: string, rest: Partial<Query> = {}): Query {
  return {
    capability,
    trust_minimum: 'self-declared',
    protocols: ['mcp'],
    max_results: ROOMY,
    federate: false,
    ...rest,
  };
}

export const FILTERS = {
  capability: (agent, query) => agent.capabilities.includes(query.capability),
  trust_minimum: (agent, query) => meetsTier(agent.claimedTier, readTier(query.trust_minimum) ?? 'self-declared'),
  protocols: (agent, query) => agent.protocols.some((protocol) => query.protocols.includes(protocol)),
} satisfies Record<string, (agent: Listing, query: Query) => boolean>;

export type Filter = keyof typeof FILTERS;

export function unmetFilters(agent: Listing, query: Query): Filter[] {
  return (Object.keys(FILTERS) as Filter[]).filter((filter) => !FILTERS[filter](agent, query));
}

/** Where a reply keeps its results. The whitepaper gives no shape. */
const SHAPES = [[], ['agents'], ['results']];

export function resultsPathIn(reply: unknown): string[] | undefined {
  return SHAPES.find((path) => Array.isArray(member(reply, ...path)));
}

export interface Answer {
  query: Query;
  fetched: Fetched;
  /** Not set when the reply is no list of results. */
  results?: unknown[];
  path: string[];
  /** Why the reply is not a list of agent entries. */
  problem?: Problem;
}

export function post(observer: Observer, url: string, body: string, options?: FetchOptions): Promise<Fetched> {
  return observer.send(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body, ...options });
}

export async function ask(observer: Observer, url: string, query: Query, options?: FetchOptions): Promise<Answer> {
  const fetched = await post(observer, url, JSON.stringify(query), options);
  const path = resultsPathIn(fetched.document?.value);
  if (!path) {
    const expected = 'an array, or an object with "agents" or "results"';
    const problem = fetched.problem ?? fault('no-results', 'the reply holds no list of results', { expected });
    return { query, fetched, path: [], problem };
  }
  const results = member(fetched.document?.value, ...path) as unknown[];
  const stray = results.findIndex((result) => textAt(result, 'did') === undefined);
  const problem =
    stray < 0 ? undefined : fault('not-an-agent', `result ${stray + 1} is not an agent entry with a "did"`);
  return { query, fetched, results, path, problem };
}

export function atMost(results: number, query: Query): Query {
  return { ...query, max_results: Math.min(results, query.max_results) };
}

/** The `max_results` of the answer that is returned is the most that later queries may ask for. */
export async function askFirst(observer: Observer, url: string, query: Query): Promise<Answer> {
  const roomy = await ask(observer, url, query);
  if (![400, 422].includes(roomy.fetched.response?.status ?? 0)) return roomy;
  return ask(observer, url, atMost(MODEST, query));
}

export function labelOf({ fetched, query }: Answer): string {
  return `POST ${fetched.url} ${JSON.stringify(query)}`;
}
