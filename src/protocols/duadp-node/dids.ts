import { hostOf, parseUrl } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { distinct, listAt, member, remember, textAt } from '../../base/values.js';
import { didKeyOf, locateDidWeb } from '../../crypto/did.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Observer } from '../../observe/observer.js';
import { contentOf, derivedFrom, subjectAt } from '../kit/documents.js';
import { spellingOf } from '../kit/spelling.js';
import { parseGaid } from './gaid.js';
import { readEitherKey } from './keys.js';
import type { Resource } from './lists.js';
import type { DuadpNode } from './manifest.js';
import { replySubject } from './replies.js';
import { type Resolved, resolveOne } from './resolver.js';

const DID_CONTEXTS = ['https://www.w3.org/ns/did/v1', 'https://www.w3.org/ns/did/v1.1'];

/** The `did:web` of the host alone, which for a resource's DID is that of the node that publishes it. */
function siteDid(did: string): string {
  return did.split(':').slice(0, 3).join(':');
}

/** The resources that have a `did:web` of their own: not the node's, a publisher's or one that several share. */
export function ownersOfDids(resources: Resource[], node: DuadpNode, domain: string): Map<string, Resource> {
  const users = new Map<string, Resource[]>();
  for (const resource of resources) if (resource.did) remember(users, resource.did, () => []).push(resource);
  const nodeHosts = [domain, ...node.manifestUrls.flatMap((url) => (parseUrl(url) ? hostOf(new URL(url)) : []))];
  const owners = [...users].flatMap(([did, [resource, ...others]]): [string, Resource][] => {
    const host = locateDidWeb(did)?.host;
    if (!resource || !host || node.dids.includes(did)) return [];
    const isPublishers = did === textAt(resource.subject.value, 'identity', 'provenance', 'publisher');
    const isSites = did === siteDid(did) && [...nodeHosts, parseGaid(resource.gaid)?.namespace].includes(host);
    const isShared = others.some(({ name, type }) => name !== resource.name || type !== resource.type);
    return isPublishers || isSites || isShared ? [] : [[did, resource]];
  });
  return new Map(owners);
}

/** The fetch of a DID's document, and the document. DUADP's rule on media types is not one for DID documents. */
function documentOf({ subject, resolution }: Resolved): { reply?: Subject; document?: Subject } {
  const fetched = resolution?.fetched;
  if (!fetched?.document) return {};
  const reply = replySubject(fetched, subject);
  reply.value.allowedTypes = [];
  return { reply, document: resolution?.document && contentOf(reply, fetched) };
}

/** Nodes that report version 0.2.0 spell the types with the protocol's former name. */
function servicesOf(document: unknown, ...types: string[]): unknown[] {
  const isWanted = (type: unknown): boolean => types.some((wanted) => wanted === type);
  return listAt(document, 'service').filter((service) => [member(service, 'type')].flat().some(isWanted));
}

/** Drafts of DID Core had another context, and listed keys under `publicKey`, where no resolver looks today. */
function draftProblem(document: unknown): Problem | null {
  const [context] = [member(document, '@context')].flat();
  const hasDraftKeys = member(document, 'publicKey') !== undefined && !member(document, 'verificationMethod');
  const isCurrent = context === undefined || DID_CONTEXTS.some((known) => known === context);
  if (hasDraftKeys) return fault('legacy-did-document', 'its keys are under "publicKey", and not "verificationMethod"');
  const details = { found: quote(context), expected: quote(DID_CONTEXTS[0]) };
  return isCurrent ? null : fault('legacy-did-document', 'its first context is not that of DID 1.0', details);
}

function serviceProblem(document: unknown, { manifestUrls }: DuadpNode): Problem | null {
  const urls = servicesOf(document, 'DuadpNode', 'UadpNode').flatMap((one) => textAt(one, 'serviceEndpoint') ?? []);
  if (urls.some((url) => manifestUrls.includes(spellingOf(url)))) return null;
  const details = { pointer: '/service', found: urls[0], expected: manifestUrls[0] };
  if (urls.length > 0) return fault('other-manifest', 'the DuadpNode service leads to another manifest', details);
  return fault('missing', 'the document has no service of type DuadpNode', details);
}

export async function examineNodeDids(node: DuadpNode, observer: Observer): Promise<Facts> {
  const all = await Promise.all(
    node.dids.filter((did) => /^did:(?:web|key):/.test(did)).map((did) => resolveOne(did, observer)),
  );
  for (const { subject } of all) subject.parent = node.manifest;
  const documents = all.map(documentOf);
  for (const [index, { document }] of documents.entries()) {
    const stages = all[index]?.subject.value.stages ?? {};
    if (document)
      Object.assign(stages, { current: draftProblem(document.value), service: serviceProblem(document.value, node) });
  }
  return {
    nodeDids: { subjects: all.map(({ subject }) => subject) },
    responses: { subjects: documents.flatMap(({ reply }) => reply ?? []) },
  };
}

function linksOf(document: Subject, { subject, did = '' }: Resource, node: DuadpNode): Subject {
  const declares = (...path: string[]): boolean => !!member(subject.value, 'identity', ...path);
  const lacks = (what: string): Problem => fault('missing', `the resource declares ${what}`);
  const publishers = [...node.dids, siteDid(did), textAt(subject.value, 'identity', 'provenance', 'publisher')];
  const controllers = [member(document.value, 'controller')].flat();
  const details = { pointer: '/controller', found: quote(controllers), expected: quote(publishers[0]) };
  const isControlled = controllers.some(
    (controller) => controller !== did && publishers.includes(controller as string),
  );
  const optional = [
    declares('keys', 'encryption') &&
      listAt(document.value, 'keyAgreement').length === 0 &&
      lacks('an encryption key, but its document has no "keyAgreement"'),
    declares('operational', 'endpoint') &&
      servicesOf(document.value, 'AgentInvocation').length === 0 &&
      lacks('an endpoint, but its document has no service of type AgentInvocation'),
  ].filter((problem) => problem !== false);
  const stages = {
    controller: isControlled ? null : fault('other-controller', 'the controller is not the node', details),
    optional: declares('keys', 'encryption') || declares('operational', 'endpoint') ? optional : undefined,
  };
  return derivedFrom(document, { stages });
}

/** The key that a resource states, held against the document of its DID. */
function statedKey({ subject, did = '' }: Resource, known: Map<string, Resolved>): Subject[] {
  const place = subjectAt(subject, 'identity', 'keys', 'signing', 'public_key_multibase');
  const { resolution, keys = [] } = known.get(did) ?? {};
  if (typeof place.value !== 'string' || !resolution?.document) return [];
  const key = readEitherKey(place.value);
  // Of another kind of key, only that the document has one can be told.
  const isPublished = keys.some(({ didKey }) => didKey === (key && didKeyOf(key)));
  const absent = fault('key-not-published', `this is not a key of ${did}`, { found: quote(place.value) });
  return [{ ...place, value: { did, stages: { published: isPublished ? null : (resolution.gap ?? absent) } } }];
}

/** `needed` are the DIDs that signatures or rule 7.4.4 rest on. `known` has those, and any that cost nothing more. */
export function didFacts(
  node: DuadpNode,
  resources: Resource[],
  owners: Map<string, Resource>,
  needed: string[],
  known: Map<string, Resolved>,
): Facts {
  const entries = distinct(needed).map((did) => {
    const one = known.get(did) as Resolved;
    return { did, one, owner: owners.get(did), ...documentOf(one) };
  });
  const own = entries.flatMap(({ owner, document }) => (owner && document ? [{ owner, document }] : []));
  return {
    dids: { subjects: entries.map(({ one }) => one.subject) },
    responses: { subjects: entries.flatMap(({ did, reply }) => (reply && !node.dids.includes(did) ? reply : [])) },
    didDocuments: { subjects: own.map(({ document }) => document) },
    didLinks: { subjects: own.map(({ document, owner }) => linksOf(document, owner, node)) },
    statedKeys: { subjects: resources.flatMap((resource) => statedKey(resource, known)) },
  };
}
