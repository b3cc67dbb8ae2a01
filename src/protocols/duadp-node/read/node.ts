import { mergeFacts } from '../../kit/facts.js';
import type { Collecting, Entry } from '../../kit/protocol.js';
import { gapsIn, type NodeFacts, OF_RESOURCES } from '../collections.js';
import { gaidsOf } from '../gaid.js';
import type { List, ListedResource } from '../lists.js';
import type { DuadpNode } from '../manifest.js';
import { signerOf } from '../resources.js';
import type { Verified } from '../rules/signatures.js';
import { didFacts, isWorthResolving, ownersOfDids, resolveFor } from './dids.js';
import { entryOf } from './entries.js';
import { type PeerListing, readFederation } from './federation.js';
import { listFacts, readLists } from './lists.js';
import type { Resolved } from './resolver.js';
import { readResourceRecords } from './resource-records.js';
import { resourceFacts } from './resources.js';
import { type Revocations, readRevocations } from './revocations.js';
import { verifySignatures } from './signatures.js';

/** All that a client learns of one node. */
export interface NodeReading {
  node: DuadpNode;
  lists: List[];
  resources: ListedResource[];
  /** The DIDs that resources name as their signers. */
  signers: Set<string>;
  owners: Map<string, ListedResource>;
  known: Map<string, Resolved>;
  verified: Verified[];
  revocations: Revocations;
  federation: PeerListing;
  entries: Entry[];
  facts: NodeFacts;
}

/** Reads the lists, and what proves or voids the tiers of the resources in them. */
export async function readNode(node: DuadpNode, context: Collecting): Promise<NodeReading> {
  const { observer, target, now } = context;
  const lists = await readLists(node, observer);
  const resources = lists.flatMap((list) => list.resources);
  const owners = ownersOfDids(resources, node, target.host);
  const signers = new Set(resources.flatMap(({ subject }) => signerOf(subject.value) ?? []));
  const identities = resources.flatMap(({ subject, did = '' }) =>
    signerOf(subject.value) && isWorthResolving(did, node, owners) ? did : [],
  );
  const [known, records] = await Promise.all([
    resolveFor(resources, [...signers, ...identities], observer),
    readResourceRecords(resources, context),
  ]);
  const revocations = await readRevocations(node, observer);
  const federation = await readFederation(node, context);

  const signatures = verifySignatures(resources, known);
  const revokedGaids = new Set(revocations.gaids.map(({ gaid }) => gaid));
  const revokedInDns = new Set(records.revoked);
  const entries = resources.flatMap((resource) => {
    const isRevoked =
      revokedInDns.has(resource) || gaidsOf(resource.subject.value).some((gaid) => revokedGaids.has(gaid));
    return entryOf(resource, { domain: target.host, now, verified: signatures.verified.get(resource), isRevoked });
  });
  const facts = mergeFacts([
    listFacts(lists),
    resourceFacts(resources),
    didFacts(signers, known, node),
    ...[signatures, records, revocations, federation].map((part) => part.facts),
    gapsIn(OF_RESOURCES, lists.find(({ gap }) => gap)?.gap),
  ]);
  const verified = [...signatures.verified.values()];
  return { node, lists, resources, signers, owners, known, verified, revocations, federation, entries, facts };
}
