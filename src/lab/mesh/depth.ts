import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { type JsonObject, textsAt } from '../../base/values.js';

const MOST_HOPS = 3;

export interface Onward {
  headers?: Record<string, string>;
  query: JsonObject;
}

/** What to send to peers; or `stop` to answer alone; or `refuse` to answer 508. */
export type Bound = (query: JsonObject, headers: IncomingHttpHeaders) => Onward | 'stop' | 'refuse';

/** The ways in which a registry can end a loop, each made for the registry's own name. */
export const DEPTH_BOUNDS = {
  'hop-header': () => (query, headers) => {
    const hops = Number(headers['x-mesh-hops'] ?? 0);
    return hops < MOST_HOPS ? { query, headers: { 'x-mesh-hops': String(hops + 1) } } : 'stop';
  },
  'body-field': () => (query) => {
    const left = Number(query.hops_left ?? MOST_HOPS);
    return left > 0 ? { query: { ...query, hops_left: left - 1 } } : 'stop';
  },
  visited: (self) => (query) => {
    const visited = textsAt(query, 'visited');
    return visited.includes(self) ? 'stop' : { query: { ...query, visited: [...visited, self] } };
  },
  'query-id': () => {
    const seen = new Set<string>();
    return (query, headers) => {
      const id = String(headers['x-query-id'] ?? randomUUID());
      return seen.size === seen.add(id).size ? 'refuse' : { query, headers: { 'x-query-id': id } };
    };
  },
  'no-federate': () => (query) => ({ query: { ...query, federate: false } }),
  none: () => (query) => ({ query }),
} satisfies Record<string, (self: string) => Bound>;
