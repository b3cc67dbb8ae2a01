import { LIMITS } from '../../../base/limits.js';
import { canonicalUrl, hostOf, normaliseDomain, parseWebUrl } from '../../../base/names.js';
import { textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Link } from '../../../model/report.js';
import { contentOf, itemsOf } from '../../kit/documents.js';
import type { Collecting, Reading } from '../../kit/protocol.js';
import { WELL_KNOWN } from '../announcement.js';
import type { NodeFacts } from '../collections.js';
import type { DuadpNode } from '../node.js';
import { replySubject } from '../replies.js';

interface Peer {
  /** Its entry in the listing. */
  subject: Subject;
  /** As published. */
  url: string;
  manifestUrl: string;
  /** What to audit: its domain, or a URL when it has a port or a path. */
  target: string;
}

export interface PeerListing {
  /** The listing gave JSON. */
  isServed: boolean;
  /** Each other node once, as far as our limit goes. */
  followed: Peer[];
  omittedLinks: number;
  facts: NodeFacts;
}

/** A peer's `url` is its base URL. One that gives its manifest instead is still followed. */
function peerOf(subject: Subject): Peer[] {
  const url = textAt(subject.value, 'url');
  const parsed = parseWebUrl(url);
  if (!url || !parsed || parsed.username || parsed.password) return [];
  const path = parsed.pathname.replace(/(?:\/\.well-known\/duadp\.json|\/)$/, '');
  const manifestUrl = canonicalUrl(new URL(`${parsed.origin}${path}${WELL_KNOWN}`));
  const domain = path || parsed.port ? undefined : normaliseDomain(hostOf(parsed));
  const target = domain?.includes('.') ? domain : manifestUrl;
  return [{ subject, url, manifestUrl, target }];
}

export const NO_PEERS: PeerListing = { isServed: false, followed: [], omittedLinks: 0, facts: {} };

export function linksIn(listings: PeerListing[]): Link[] {
  const peers = new Map(listings.flatMap(({ followed }) => followed).map((peer) => [peer.target, peer.url]));
  return [...peers].map(([target, declared]) => ({ kind: 'peer', target, declared }));
}

/** Reads the peers later, for a client that comes to need them. */
export function linkFinder(nodes: DuadpNode[], target: Collecting['target']): Reading['findLinks'] {
  return async (observer) =>
    linksIn(await Promise.all(nodes.map((node) => readFederation(node, { observer, target }))));
}

export async function readFederation(
  node: DuadpNode,
  { observer, target }: Pick<Collecting, 'observer' | 'target'>,
): Promise<PeerListing> {
  const endpoint = node.endpoints.get('federation');
  if (!endpoint) return NO_PEERS;
  const fetched = await observer.fetchJson(endpoint.url);
  const reply = replySubject(fetched, endpoint.subject);
  const listing = contentOf(reply);
  const entries = itemsOf(listing ? [listing] : [], 'peers');
  const peers = entries.subjects.flatMap(peerOf);

  const others = peers.filter((peer) => peer.target !== target.name && !node.manifestUrls.includes(peer.manifestUrl));
  const byTarget = [...new Map(others.map((peer) => [peer.target, peer])).values()];
  const followed = byTarget.slice(0, LIMITS.linksPerNode);
  const ids = peers.map(({ subject, manifestUrl }) => ({
    ...subject,
    value: { url: manifestUrl.slice(0, -WELL_KNOWN.length), node_id: textAt(subject.value, 'node_id') },
  }));
  const facts = {
    federationFetches: { subjects: [reply] },
    responses: { subjects: listing ? [reply] : [] },
    federations: { subjects: listing ? [listing] : [] },
    peers: entries,
    peerIds: { subjects: ids, gap: entries.gap },
  };
  return { isServed: !!listing, followed, omittedLinks: byTarget.length - followed.length, facts };
}
