import { hostOf, parseUrl } from '../../../base/names.js';
import { remember, textAt } from '../../../base/values.js';
import { locateDidWeb } from '../../../crypto/did.js';
import type { NodeFacts } from '../collections.js';
import type { DuadpNode, ListedResource } from '../node.js';
import { nameOf, parseGaid, signerOf } from '../resources.js';
import type { KnownDids } from './resolver.js';

/** Resources by their DIDs. */
export type DidOwners = Map<string, ListedResource>;

/** The `did:web` of the host alone, which for a resource's DID is that of the node that publishes it. */
export function siteDid(did: string): string {
  return did.split(':').slice(0, 3).join(':');
}

/** The resources that have a `did:web` of their own: not the node's, a publisher's or one that several share. */
export function ownersOfDids(resources: ListedResource[], node: DuadpNode, domain: string): DidOwners {
  const users = new Map<string, ListedResource[]>();
  for (const resource of resources) if (resource.did) remember(users, resource.did, () => []).push(resource);
  const nodeHosts = [domain, ...node.manifestUrls.flatMap((url) => (parseUrl(url) ? hostOf(new URL(url)) : []))];
  const owners = [...users].flatMap(([did, [resource, ...others]]): [string, ListedResource][] => {
    const host = locateDidWeb(did)?.host;
    if (!resource || !host || node.dids.includes(did)) return [];
    const isPublishers = did === textAt(resource.subject.value, 'identity', 'provenance', 'publisher');
    const isSites = did === siteDid(did) && [...nodeHosts, parseGaid(resource.gaid)?.namespace].includes(host);
    const isShared = others.some(({ name, type }) => name !== resource.name || type !== resource.type);
    return isPublishers || isSites || isShared ? [] : [[did, resource]];
  });
  return new Map(owners);
}

/** The DID of a resource is resolved when it is the resource's own, or costs nothing more. */
export function isWorthResolving(did: string, node: DuadpNode, owners: DidOwners): boolean {
  return owners.has(did) || node.dids.includes(did) || did.startsWith('did:key:');
}

/** Places each DID under the resources that name it. */
export function placedUnder(resources: ListedResource[], known: KnownDids): KnownDids {
  // Whatever withholds a resource's list withholds its DIDs too.
  for (const resource of resources) {
    for (const did of [signerOf(resource.subject.value), resource.did]) {
      const subject = known.get(did ?? '')?.subject;
      if (!subject) continue;
      subject.parent ??= resource.page.envelope;
      subject.entries ??= [];
      subject.entries.push(...nameOf(resource.subject.value));
    }
  }
  return known;
}

/** Of DIDs that have to resolve. The fetch of the node's own is recorded when that is probed. */
export function didFacts(dids: Iterable<string>, known: KnownDids, node: DuadpNode): NodeFacts {
  const needed = [...dids].flatMap((did) => known.get(did) ?? []);
  const replies = needed.flatMap(({ did, reply }) => (reply && !node.dids.includes(did) ? reply : []));
  return { dids: { subjects: needed.map(({ subject }) => subject) }, responses: { subjects: replies } };
}
