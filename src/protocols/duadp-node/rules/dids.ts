import { spellingOf } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import { listAt, member, textAt } from '../../../base/values.js';
import { didKeyOf } from '../../../crypto/did.js';
import { readMultikey } from '../../../crypto/key-formats.js';
import type { Ruling, Staged } from '../../../engine/facts.js';
import { fault } from '../../../model/problems.js';
import { readLegacyKey } from '../keys.js';
import type { KeyHolder } from './signatures.js';

export interface NodeDidFact extends Staged {
  did: string;
  document?: unknown;
  manifestUrls: string[];
}

export function servicesOf(document: unknown, ...types: string[]): unknown[] {
  const isWanted = (type: unknown): boolean => types.some((wanted) => wanted === type);
  return listAt(document, 'service').filter((service) => [member(service, 'type')].flat().some(isWanted));
}

export function leadsToManifest({ document, manifestUrls }: NodeDidFact): Ruling {
  if (!document) return undefined;
  // Nodes that report version 0.2.0 spell the type with the protocol's former name.
  const urls = servicesOf(document, 'DuadpNode', 'UadpNode').flatMap((one) => textAt(one, 'serviceEndpoint') ?? []);
  if (urls.some((url) => manifestUrls.includes(spellingOf(url)))) return null;
  const details = { pointer: '/service', found: urls[0], expected: manifestUrls[0] };
  if (urls.length > 0) return fault('other-manifest', 'the DuadpNode service leads to another manifest', details);
  return fault('missing', 'the document has no service of type DuadpNode', details);
}

export interface DidLinkFact {
  did: string;
  controllers: unknown[];
  /** The DIDs of the node, of this DID's host, and of the resource's publisher. */
  publishers: string[];
  /** What the resource declares. */
  hasEncryptionKey: boolean;
  hasEndpoint: boolean;
  /** How many the document has: keys under `keyAgreement`, and services of type AgentInvocation. */
  agreementKeys: number;
  invocationServices: number;
}

export function nodeIsController({ did, controllers, publishers }: DidLinkFact): Ruling {
  if (publishers.some((publisher) => publisher !== did && controllers.includes(publisher))) return null;
  const details = { pointer: '/controller', found: quote(controllers), expected: quote(publishers[0]) };
  return fault('other-controller', 'the controller is not the node', details);
}

export function keyIsPublished({ did, stated, owner }: { did: string; stated: string; owner: KeyHolder }): Ruling {
  const key = readMultikey(stated).key ?? readLegacyKey(stated);
  // Of another kind of key, only that the document has one can be told.
  if (owner.keys.some(({ didKey }) => didKey === (key && didKeyOf(key)))) return null;
  return owner.resolution?.gap ?? fault('key-not-published', `this is not a key of ${did}`, { found: quote(stated) });
}
