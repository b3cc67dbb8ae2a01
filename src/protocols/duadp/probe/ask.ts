import { member } from '../../../base/values.js';
import type { Problem } from '../../../model/problems.js';
import type { Fetched, FetchOptions } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { atMost, type Query, resultsPathIn } from '../query.js';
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

/** The `max_results` of the whitepaper's example, for a registry that refuses to be asked for more. */
const MODEST = 5;

/** The `max_results` of the answer that is returned is the most that later queries may ask for. */
export async function askFirst(
  observer: Observer,
  url: string,
  query: Query,
  options?: FetchOptions,
): Promise<MeshAnswer> {
  const roomy = await ask(observer, url, query, options);
  const isRefused = [400, 422].includes(roomy.fetched.response?.status ?? 0);
  return isRefused ? ask(observer, url, atMost(MODEST, query), options) : roomy;
}
