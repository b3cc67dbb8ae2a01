import { listAt, member, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Observer } from '../../../observe/observer.js';
import { derivedFrom } from '../../kit/documents.js';
import type { NodeFacts, Subjects } from '../collections.js';
import type { DuadpNode, ListedResource } from '../node.js';
import { didFacts, isWorthResolving, placedUnder, siteDid } from '../read/dids.js';
import type { NodeReading } from '../read/node.js';
import { type KnownDids, resolveOne } from '../read/resolver.js';
import { factAt } from '../read/resources.js';
import { type DidLinkFact, servicesOf } from '../rules/dids.js';

export async function probeNodeDids(node: DuadpNode, observer: Observer): Promise<NodeFacts> {
  const { dids, manifest, manifestUrls } = node;
  const resolvable = dids.filter((did) => /^did:(?:web|key):/.test(did));
  const all = await Promise.all(resolvable.map((did) => resolveOne(did, observer)));
  const subjects = all.map(({ subject, document }) =>
    Object.assign(subject, { parent: manifest, value: { ...subject.value, document: document?.value, manifestUrls } }),
  );
  return { nodeDids: { subjects }, responses: { subjects: all.flatMap(({ reply }) => reply ?? []) } };
}

function linksOf(document: Subject, { subject, did = '' }: ListedResource, node: DuadpNode): Subject<DidLinkFact> {
  const identity = member(subject.value, 'identity');
  return derivedFrom(document, {
    did,
    controllers: [member(document.value, 'controller')].flat(),
    publishers: node.dids.concat(siteDid(did), textAt(identity, 'provenance', 'publisher') ?? []),
    hasEncryptionKey: !!member(identity, 'keys', 'encryption'),
    hasEndpoint: !!member(identity, 'operational', 'endpoint'),
    agreementKeys: listAt(document.value, 'keyAgreement').length,
    invocationServices: servicesOf(document.value, 'AgentInvocation').length,
  });
}

function statedKey({ subject, did = '' }: ListedResource, known: KnownDids): Subjects<'statedKeys'> {
  const path = ['identity', 'keys', 'signing', 'public_key_multibase'];
  const [stated, owner] = [textAt(subject.value, ...path), known.get(did)];
  return stated !== undefined && owner?.resolution?.document ? [factAt(subject, path, { did, stated, owner })] : [];
}

/** Resolves the DIDs of resources that no signature led to, and holds each resource against its DID's document. */
export async function probeResourceDids(reading: NodeReading): Promise<NodeFacts> {
  const { node, resources, signers, owners, resolveDids } = reading;
  const others = resources.flatMap(({ did = '' }) => (isWorthResolving(did, node, owners) ? did : []));
  // The signers cost no further request, and show which hosts are silent.
  const further = placedUnder(resources, await resolveDids([...signers, ...owners.keys(), ...others]));
  const known = new Map([...further, ...reading.known]);
  const documented = [...owners].flatMap(([did, owner]) => {
    const document = known.get(did)?.document;
    return document ? [{ owner, document }] : [];
  });
  const notSigners = [...owners.keys()].filter((did) => !signers.has(did));
  return {
    ...didFacts(notSigners, known, node),
    didDocuments: { subjects: documented.map(({ document }) => document) },
    didLinks: { subjects: documented.map(({ document, owner }) => linksOf(document, owner, node)) },
    statedKeys: { subjects: resources.flatMap((resource) => statedKey(resource, known)) },
  };
}
