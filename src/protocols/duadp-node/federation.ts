import { LIMITS } from '../../base/limits.js';
import { canonicalUrl, hostOf, normaliseDomain, parseWebUrl } from '../../base/names.js';
import { textAt } from '../../base/values.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { about, atThirdParty, fault, pastLimit } from '../../model/problems.js';
import type { Link } from '../../model/report.js';
import type { Observer } from '../../observe/observer.js';
import { contentOf, derivedFrom, itemsOf } from '../kit/documents.js';
import type { Collecting } from '../kit/protocol.js';
import { looksLikeManifest, WELL_KNOWN } from './announcement.js';
import { examineFederatedSearch } from './federated-search.js';
import type { List } from './lists.js';
import type { DuadpNode } from './manifest.js';
import { problemIn, replySubject } from './replies.js';

export interface Peer {
  /** Its entry in the listing. */
  subject: Subject;
  /** As published. */
  url: string;
  status?: string;
  manifestUrl: string;
  /** What to audit: its domain, or a URL when it has a port or a path. */
  target: string;
}

export interface Federation {
  peers: Peer[];
  links: Link[];
  omittedLinks: number;
  facts: Facts;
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
  return [{ subject, url, manifestUrl, target, status: textAt(subject.value, 'status') }];
}

async function healthOf({ subject, manifestUrl }: Peer, observer: Observer): Promise<Subject> {
  const fetched = await observer.fetchJson(manifestUrl);
  const foreign = looksLikeManifest(fetched.document?.value) ? undefined : fault('other-json', 'this is no manifest');
  const problem = problemIn(fetched) ?? foreign;
  const value = { url: manifestUrl, stages: { serves: problem ? about(manifestUrl, atThirdParty(problem)) : null } };
  return { ...derivedFrom(subject, value), evidence: fetched.evidence };
}

export async function examineFederation(node: DuadpNode, lists: List[], context: Collecting): Promise<Federation> {
  const endpoint = node.endpoints.get('federation');
  if (!endpoint) return { peers: [], links: [], omittedLinks: 0, facts: {} };
  const { observer, target } = context;
  const fetched = await observer.fetchJson(endpoint.url);
  const reply = replySubject(fetched, endpoint.subject);
  const listing = contentOf(reply, fetched);
  const entries = itemsOf(listing ? [listing] : [], 'peers');
  const peers = entries.subjects.flatMap(peerOf);

  const others = peers.filter((peer) => peer.target !== target.name && !node.manifestUrls.includes(peer.manifestUrl));
  const byTarget = [...new Map(others.map((peer) => [peer.target, peer])).values()];
  const followed = byTarget.slice(0, LIMITS.linksPerNode);
  const omittedLinks = byTarget.length - followed.length;
  const healthy = followed.filter(({ status }) => status === 'healthy');
  const ids = peers.map(({ subject, manifestUrl }) => ({
    ...subject,
    value: { url: manifestUrl.slice(0, -WELL_KNOWN.length), node_id: textAt(subject.value, 'node_id') },
  }));
  return {
    peers,
    links: followed.map(({ target, url }) => ({ kind: 'peer', target, declared: url })),
    omittedLinks,
    facts: {
      federationFetches: { subjects: [reply] },
      responses: { subjects: listing ? [reply] : [] },
      federations: { subjects: listing ? [listing] : [] },
      peers: entries,
      peerIds: { subjects: ids, gap: entries.gap },
      healthyPeers: {
        subjects: await Promise.all(healthy.map((peer) => healthOf(peer, observer))),
        gap: omittedLinks > 0 ? pastLimit('linksPerNode', '"peers"') : undefined,
      },
      ...(listing && (await examineFederatedSearch(lists, context))),
    },
  };
}
