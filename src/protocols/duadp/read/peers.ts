import { LIMITS } from '../../../base/limits.js';
import { canonicalUrl, hostOf, parseHttpsUrl } from '../../../base/names.js';
import type { Collection, Staged, Subject } from '../../../engine/facts.js';
import { about, atThirdParty, fault, pastLimit } from '../../../model/problems.js';
import type { Link } from '../../../model/report.js';
import { type Fetched, urlProblem } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { itemsOf } from '../../kit/documents.js';
import { looksLikeRegistry, type Registry } from './registry.js';
import { domainNaming, WELL_KNOWN } from './srv.js';

export interface PeerFact extends Staged {
  url: string;
  domain?: string;
}

export interface Peer {
  subject: Subject<PeerFact>;
  declared: string;
  /** Not set for the node itself. */
  fetched?: Fetched;
}

export interface Peers {
  peers: Peer[];
  collection: Collection<PeerFact>;
  links: Link[];
  omittedLinks: number;
}

async function examinePeer(subject: Subject, registry: Registry, observer: Observer): Promise<Peer> {
  const declared = subject.value as string;
  const parsed = new URL(declared);
  const url = canonicalUrl(parsed);
  const { domain } = await domainNaming(hostOf(parsed), observer);
  const own = [...registry.addresses, registry.fetched?.url, registry.fetched?.finalUrl];
  if (own.includes(url)) {
    const stages = { other: fault('own-peer', 'the node lists itself as a peer') };
    return { declared, subject: { ...subject, value: { url, domain, stages } } };
  }
  const fetched = await observer.fetchJson(url);
  const foreign = looksLikeRegistry(fetched.document?.value)
    ? undefined
    : fault('other-json', 'this is not a list of agents');
  const problem = fetched.problem ?? foreign;
  const advice = parsed.pathname === '/' ? ` (a peer is the URL of its ${WELL_KNOWN})` : '';
  const stages = { other: null, serves: problem ? about(url + advice, atThirdParty(problem)) : null };
  return { declared, fetched, subject: { ...subject, value: { url, domain, stages }, evidence: fetched.evidence } };
}

export async function examinePeers(registry: Registry, observer: Observer): Promise<Peers> {
  const listed = itemsOf(registry.document ? [registry.document] : [], 'federation', 'peers').subjects.filter(
    ({ value }) => parseHttpsUrl(value) && !urlProblem(value as string),
  );
  const peers = await Promise.all(
    listed.slice(0, LIMITS.linksPerNode).map((subject) => examinePeer(subject, registry, observer)),
  );
  const omittedLinks = listed.length - peers.length;
  const links = new Map<string, Link>();
  for (const { subject, declared, fetched } of peers) {
    const target = subject.value.domain ?? subject.value.url;
    if (fetched && !links.has(target)) links.set(target, { kind: 'peer', target, declared });
  }
  const gap = omittedLinks > 0 ? pastLimit('linksPerNode', '"federation.peers"') : undefined;
  return {
    peers,
    collection: { subjects: peers.map(({ subject }) => subject), gap },
    links: [...links.values()],
    omittedLinks,
  };
}
