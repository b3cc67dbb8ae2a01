import { LIMITS } from '../../../base/limits.js';
import { canonicalUrl, parseHttpsUrl } from '../../../base/names.js';
import { distinct, listAt } from '../../../base/values.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Collecting } from '../../kit/protocol.js';
import { looksLikeRegistry } from '../document.js';
import { type Listing, listingOf } from '../listings.js';
import type { Mesh } from './queries.js';

/** Documents of peers' peers, fetched to find who publishes a result. */
const FURTHER_DOCUMENTS = 20;

/** What the rest of the mesh publishes. */
export interface Neighbours {
  /** The agents of each document that was read. */
  documents: Listing[][];
  /** Why an agent that none of them lists may still be published. */
  unread?: string;
}

export function agentsAt({ document }: Fetched, now: number): Listing[] {
  return listAt(document?.value, 'agents')
    .slice(0, LIMITS.entries)
    .map((entry) => listingOf(entry, now));
}

function peersAt({ document }: Fetched): string[] {
  const urls = listAt(document?.value, 'federation', 'peers').flatMap((peer) => parseHttpsUrl(peer) ?? []);
  return urls.map(canonicalUrl);
}

/** Walks outwards from the node's document, and stops once every wanted DID is found. */
export async function readNeighbours({ observer, now }: Collecting, mesh: Mesh, wanted: string[]): Promise<Neighbours> {
  const documents: Listing[][] = [];
  const sought = new Set(wanted);
  const seen = new Set([mesh.fetched, ...mesh.peers].flatMap(({ url, finalUrl }) => [url, finalUrl]));
  let unread: string | undefined;
  let budget = FURTHER_DOCUMENTS;
  let declared = peersAt(mesh.fetched);
  let ring = mesh.peers;
  for (;;) {
    for (const fetched of ring) {
      if (!looksLikeRegistry(fetched.document?.value)) unread ??= `${fetched.url} could not be read`;
      const agents = agentsAt(fetched, now);
      documents.push(agents);
      for (const { did } of agents) sought.delete(did);
    }
    const next = distinct([...declared, ...ring.flatMap(peersAt)]).filter((url) => !seen.has(url));
    if (next.length === 0) return { documents, unread };
    if (sought.size === 0 || budget === 0) {
      return { documents, unread: `the mesh goes on past the ${documents.length} documents that were read` };
    }
    const taken = next.slice(0, budget);
    budget -= taken.length;
    declared = next.slice(taken.length);
    for (const url of taken) seen.add(url);
    ring = await Promise.all(taken.map((url) => observer.fetchJson(url)));
  }
}
