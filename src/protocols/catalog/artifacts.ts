import { LIMITS } from '../../base/limits.js';
import { distinct } from '../../base/values.js';
import { pastLimit } from '../../model/problems.js';
import type { Fetched, FetchOptions } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';
import { unfetched, unlessBogus } from '../kit/declared.js';
import { type Listing, urlOf } from './listings.js';

/** Some entries give an MCP server in place of its card, and it may answer a GET with a stream. */
const ARTIFACT: FetchOptions = { maxBytes: LIMITS.endpointBytes, until: {} };

/** Fetches what entries give by URL, each URL once. An entry with no URL is left out. */
export async function fetchArtifacts(items: Listing[], observer: Observer): Promise<Map<Listing, Fetched>> {
  const asked = new Set(distinct(items.flatMap((item) => urlOf(item) || [])).slice(0, LIMITS.endpointsProbed));
  const fetches = items.map(async (item): Promise<[Listing, Fetched][]> => {
    const url = urlOf(item);
    if (!url) return [];
    if (!asked.has(url)) return [[item, unfetched(url, pastLimit('endpointsProbed', 'this artifact'))]];
    return [[item, await unlessBogus(observer, url, () => observer.fetchJson(url, ARTIFACT))]];
  });
  return new Map((await Promise.all(fetches)).flat());
}
