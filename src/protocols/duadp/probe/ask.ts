import { member } from '../../../base/values.js';
import type { Problem } from '../../../model/problems.js';
import type { Fetched, FetchOptions } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { type Query, resultsPathIn } from '../query.js';
import { lackOfAgents } from '../rules/mesh.js';

export interface MeshAnswer {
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

export async function ask(observer: Observer, url: string, query: Query, options?: FetchOptions): Promise<MeshAnswer> {
  const fetched = await post(observer, url, JSON.stringify(query), options);
  const path = resultsPathIn(fetched.document?.value);
  const results = path && (member(fetched.document?.value, ...path) as unknown[]);
  return { query, fetched, results, path: path ?? [], problem: lackOfAgents(fetched) };
}
