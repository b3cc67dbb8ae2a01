import { canonicalJson } from '../../base/canonical.js';
import { parseUrl } from '../../base/names.js';
import { textAt } from '../../base/values.js';
import { verifies } from '../../crypto/ed25519.js';
import { readMultikey } from '../../crypto/key-formats.js';
import { parseJson } from '../../model/document.js';
import type { LabRequest } from '../routes.js';
import type { Reply } from '../scenario.js';
import type { LabNode } from './node.js';
import { KINDS, LIST_TYPES, type ListType, type Resource } from './resources.js';

const jsonIn = (body: Buffer | string): unknown => parseJson(Buffer.from(body)).document?.value;

function isOssa(value: unknown): boolean {
  const hasVersion = /^ossa\/v\d+\.\d+$/.test(textAt(value, 'apiVersion') ?? '');
  return hasVersion && !!textAt(value, 'kind') && !!textAt(value, 'metadata', 'name');
}

/** Only a did:key can be verified without a network. */
function hasSoundSignature({ signature, content_hash: _, ...signed }: Resource): boolean {
  const { key } = readMultikey(textAt(signature, 'signer')?.replace('did:key:', '') ?? '');
  const value = Buffer.from(textAt(signature, 'value') ?? '', 'base64url');
  return !!key && verifies(key, canonicalJson(signed) ?? '', value);
}

function asStored(node: LabNode, type: ListType, resource: Resource): Resource {
  const isSigned = node.breaks('trusts-signatures') ? !!resource.signature : hasSoundSignature(resource);
  const tier = node.breaks('no-tier') ? 'experimental' : isSigned ? 'signed' : 'community';
  const uri = node.breaks('no-uri') ? undefined : `agent://${node.site.domain}/${type}/${resource.metadata.name}`;
  return { ...resource, metadata: { ...resource.metadata, uri, trust_tier: tier } };
}

export function validate(node: LabNode, { body }: LabRequest): Reply {
  const manifest = textAt(jsonIn(body), 'manifest');
  if (manifest === undefined) return node.error(400, 'missing_manifest');
  const value = jsonIn(manifest);
  const judged =
    node.breaks('validates-members') && textAt(value, 'apiVersion')
      ? { ...(value as object), apiVersion: 'ossa/v0.4' }
      : value;
  const valid = isOssa(judged) || node.breaks('validates-anything');
  const warnings = node.breaks('validation-objects') ? [{ message: 'a warning' }] : [];
  return { json: { valid, errors: valid ? [] : ['not an OSSA manifest'], warnings } };
}

export function publish(node: LabNode, request: LabRequest): Reply {
  if (node.breaks('no-publishing')) return node.error(404, 'not_found');
  const publisher = node.publisherOf(request);
  if (!publisher) return node.error(401, 'unauthenticated');
  const payload = jsonIn(request.body);
  const type = LIST_TYPES.find((list) => KINDS[list] === textAt(payload, 'kind'));
  if (!type || !(isOssa(payload) || node.breaks('publishes-anything'))) return node.error(400, 'invalid_resource');
  const resource = asStored(node, type, payload as Resource);
  const { name } = resource.metadata;
  if (node.resources[type].some(({ metadata }) => metadata.name === name)) return node.error(409, 'name_taken');
  node.resources[type].push(resource);
  node.publishers.set(name, publisher);
  return { status: node.breaks('publishes-200') ? 200 : 201, json: { success: true, resource } };
}

function changeUnknown(node: LabNode, request: LabRequest): Reply {
  if (node.breaks('fails-with-200')) return { json: { success: false } };
  if (request.method === 'PUT' && node.breaks('updates-nothing')) return { json: { success: true } };
  const creates = request.method === 'PUT' && node.breaks('creates-on-put');
  return creates ? { ...publish(node, request), status: 200 } : node.error(404, 'not_found');
}

/** PUT or DELETE at `<list>/<name>`. */
export function change(node: LabNode, type: ListType, name: string, request: LabRequest): Reply {
  const isDeletion = request.method === 'DELETE';
  if (isDeletion && node.breaks('no-delete')) return node.error(405, 'not_allowed');
  const publisher = node.publisherOf(request);
  const isOpen = isDeletion && node.breaks('anonymous-delete');
  if (!publisher && !isOpen) return node.error(401, 'unauthenticated');
  const index = node.resources[type].findIndex(({ metadata }) => metadata.name === name);
  if (index < 0) return changeUnknown(node, request);
  const isOwner = node.publishers.get(name) === publisher;
  const isUnguarded =
    isOpen ||
    node.breaks('no-ownership') ||
    (isDeletion && (node.breaks('any-token') || node.breaks('no-delete-ownership')));
  if (!isOwner && !isUnguarded) return node.error(403, 'not_the_publisher');
  if (isDeletion) {
    node.resources[type].splice(index, 1);
    return { status: 204 };
  }
  const payload = jsonIn(request.body);
  if (!isOssa(payload)) return node.error(400, 'invalid_resource');
  const resource = asStored(node, type, payload as Resource);
  if (!node.breaks('ignores-updates')) node.resources[type][index] = resource;
  return { json: { success: true, resource } };
}

/** A revocation as a peer passes it on. It removes the resource. */
export function revoke(node: LabNode, request: LabRequest): Reply {
  const name = textAt(jsonIn(request.body), 'name') ?? '';
  const publisher = node.publisherOf(request);
  const isOwner = publisher !== undefined && node.publishers.get(name) === publisher;
  if (!isOwner && !node.breaks('anonymous-revocation')) return node.error(401, 'unauthenticated');
  for (const type of LIST_TYPES) {
    node.resources[type] = node.resources[type].filter(({ metadata }) => metadata.name !== name);
  }
  return { status: 201, json: { accepted: true } };
}

/** It makes no requests, so it finds no applicant's manifest and admits none. */
export function register(node: LabNode, request: LabRequest): Reply {
  const isAnonymous = !node.publisherOf(request);
  if (isAnonymous && !node.breaks('anonymous-peers')) return node.error(401, 'unauthenticated');
  const [url, name] = ['url', 'name'].map((field) => textAt(jsonIn(request.body), field));
  if (!parseUrl(url) || !name) return node.error(400, 'invalid_peer');
  if (!node.breaks('unchecked-peers')) return node.error(400, 'no_manifest');
  const peer = { url, name, status: 'unreachable' };
  node.peers.push(peer);
  return { status: 201, json: { success: true, peer } };
}
