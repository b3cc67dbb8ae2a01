import { listAt, member, textAt } from '../../../base/values.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import type { Endpoint } from '../manifest.js';

export interface Standing {
  fetched: Fetched;
  /** Not set when the listing lacks the peer, or could not be read. */
  peer?: unknown;
}

/** How the node lists a peer at this moment. */
export async function standingOf(baseUrl: string, federation: Endpoint, observer: Observer): Promise<Standing> {
  const fetched = await observer.send(federation.url, { headers: { 'cache-control': 'no-cache' }, label: 'canary' });
  const peer = listAt(fetched.document?.value, 'peers').find(
    (entry) => textAt(entry, 'url')?.replace(/(?:\/\.well-known\/duadp\.json|\/)$/, '') === baseUrl,
  );
  return { fetched, peer };
}

export function isHealthy(peer: unknown): boolean {
  const status = member(peer, 'status');
  return peer !== undefined && (status === undefined || status === 'healthy');
}
