import { fault } from '../../../model/problems.js';
import { mergeFacts } from '../../kit/facts.js';
import type { Collecting, Entry } from '../../kit/protocol.js';
import { gapsIn, type NodeFacts, OF_RESOURCES } from '../collections.js';
import type { DuadpNode, List, ListedResource } from '../node.js';
import { gaidsOf, signerOf } from '../resources.js';
import type { Verified } from '../rules/signatures.js';
import { type DidOwners, didFacts, isWorthResolving, ownersOfDids, placedUnder } from './dids.js';
import { entryOf } from './entries.js';
import { NO_PEERS, type PeerListing, readFederation } from './federation.js';
import { listFacts, type Revocations, readLists, readRevocations } from './lists.js';
import { type DidResolver, didResolver, type KnownDids } from './resolver.js';
import { readResourceRecords } from './resource-records.js';
import { resourceFacts } from './resources.js';
import { verifySignatures } from './signatures.js';

/** All that a client learns of one node. */
export interface NodeReading {
  node: DuadpNode;
  lists: List[];
  resources: ListedResource[];
  /** The DIDs that resources name as their signers. */
  signers: Set<string>;
  owners: DidOwners;
  resolveDids: DidResolver;
  known: KnownDids;
  verified: Verified[];
  revocations: Revocations;
  federation: PeerListing;
  entries: Entry[];
  facts: NodeFacts;
}

/** Reads the lists, and what proves or voids the tiers of the resources in them. */
export async function readNode(node: DuadpNode, context: Collecting): Promise<NodeReading> {
  const { observer, target, now } = context;
  const lists = await readLists(node, context);
  const resources = lists.flatMap((list) => list.resources);
  const owners = ownersOfDids(resources, node, target.host);
  const signers = new Set(resources.flatMap(({ subject }) => signerOf(subject.value) ?? []));
  const identities = resources.flatMap(({ subject, did = '' }) =>
    signerOf(subject.value) && isWorthResolving(did, node, owners) ? did : [],
  );
  const resolveDids = didResolver(observer);
  const [resolved, records] = await Promise.all([
    resolveDids([...signers, ...identities]),
    readResourceRecords(resources, context),
  ]);
  const known = placedUnder(resources, resolved);
  const revocations = await readRevocations(node, context);
  const federation = context.isClient ? NO_PEERS : await readFederation(node, context);

  const signatures = verifySignatures(resources, known);
  const revokedGaids = new Set(revocations.gaids.map(({ gaid }) => gaid));
  const revokedInDns = new Set(records.revoked);
  const entries = resources.flatMap((resource) => {
    const isRevoked =
      revokedInDns.has(resource) || gaidsOf(resource.subject.value).some((gaid) => revokedGaids.has(gaid));
    const standing = { domain: target.host, now, verified: signatures.verified.get(resource), isRevoked };
    const withdrawn = isRevoked ? fault('still-served', 'its publisher has revoked it') : undefined;
    return entryOf(resource, standing).map((entry) => ({ ...entry, withdrawn, revocationUnseen: revocations.unseen }));
  });
  const facts = mergeFacts([
    listFacts(lists),
    resourceFacts(resources),
    didFacts(signers, known, node),
    ...[signatures, records, revocations, federation].map((part) => part.facts),
    gapsIn(OF_RESOURCES, lists.find(({ gap }) => gap)?.gap),
  ]);
  const dids = { signers, owners, resolveDids, known, verified: [...signatures.verified.values()] };
  return { node, lists, resources, ...dids, revocations, federation, entries, facts };
}
