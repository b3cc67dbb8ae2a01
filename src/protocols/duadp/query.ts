import { member } from '../../base/values.js';
import { meetsTier, readTier, type Tier } from '../../model/tiers.js';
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
const ROOMY = 20;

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

export function atMost(results: number, query: Query): Query {
  return { ...query, max_results: Math.min(results, query.max_results) };
}

export function minimumOf(query: Query): Tier {
  return readTier(query.trust_minimum) ?? 'self-declared';
}

export const FILTERS = {
  capability: (agent, query) => agent.capabilities.includes(query.capability),
  trust_minimum: (agent, query) => meetsTier(agent.claimedTier, minimumOf(query)),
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
