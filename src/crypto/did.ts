import { UsageError } from '../base/errors.js';
import { isDid as hasDidSyntax } from '../base/formats.js';
import { LIMITS } from '../base/limits.js';
import { isAtOrUnder, normaliseDomain } from '../base/names.js';
import { quote } from '../base/secrets.js';
import { isObject, type JsonObject, listAt, remember, textAt } from '../base/values.js';
import { fault, type Problem, pastLimit } from '../model/problems.js';
import type { KeyReading, PublicKey } from './ed25519.js';
import { readMethodKey, readMultikey } from './key-formats.js';

/** `verificationMethod` lists keys without giving them a purpose. */
export const RELATIONSHIPS = ['verificationMethod', 'assertionMethod', 'authentication'] as const;
type Relationship = (typeof RELATIONSHIPS)[number];

/** `id` is absolute. `problem` says why there is no usable Ed25519 key. */
type VerificationMethod = { id: string; controller?: string } & KeyReading;

export interface DidKeys {
  did: string;
  /** Set only when the document is this DID's own. */
  document?: JsonObject;
  methods: Record<Relationship, VerificationMethod[]>;
  /** Why there is no document. It is `inconclusive` for a method that we do not resolve. */
  problem?: Problem;
  /** Set when the document lists more methods than were read. */
  gap?: Problem;
}

export function isDid(text: unknown): text is string {
  return typeof text === 'string' && hasDidSyntax(text);
}

/** The DID in a DID URL such as `did:web:example.com#key-1`. */
export function didOf(didUrl: string): string {
  return didUrl.replace(/[#?/].*$/s, '');
}

export function didKeyOf(key: PublicKey): string {
  return `did:key:${key.multikey}`;
}

/** The host of a `did:web`, and the URL of its document. Undefined for any other DID, or a malformed one. */
export function locateDidWeb(did: unknown): { host: string; url: string } | undefined {
  if (!isDid(did) || !did.startsWith('did:web:')) return undefined;
  const [authority = '', ...path] = did.slice('did:web:'.length).split(':');
  const [, name = '', port] = /^(.*?)(?:%3A(\d{1,5}))?$/i.exec(authority) ?? [];
  const host = normaliseDomain(name);
  // A URL parser would resolve dot segments, and so read another DID's document.
  if (!host || Number(port ?? 0) > 65_535 || path.some((part) => /^(?:\.|%2e){0,2}$/i.test(part))) return undefined;
  const folder = path.length > 0 ? path.join('/') : '.well-known';
  return { host, url: `https://${host}${port ? `:${port}` : ''}/${folder}/did.json` };
}

export function isDidWebAtOrUnder(did: unknown, domain: string): boolean {
  const host = locateDidWeb(did)?.host;
  return host !== undefined && domain !== '' && isAtOrUnder(host, domain);
}

/** A DID document that lets each key make assertions. By default, a key's method is named after it. */
export function didDocumentOf(did: string, keys: { key: PublicKey; method?: string }[]): JsonObject {
  const methods = keys.map(({ key: { multikey }, method = `${did}#${multikey}` }) => ({
    id: method,
    type: 'Multikey',
    controller: did,
    publicKeyMultibase: multikey,
  }));
  const ids = methods.map(({ id }) => id);
  return {
    '@context': ['https://www.w3.org/ns/did/v1', 'https://w3id.org/security/multikey/v1'],
    id: did,
    verificationMethod: methods,
    authentication: ids,
    assertionMethod: [...ids],
  };
}

export function didDocument(did: string, key: PublicKey, method?: string): JsonObject {
  return didDocumentOf(did, [{ key, method }]);
}

/** The key in a did:key that the user gave with `flag`. */
export function keyInDid(did: string, flag: string): PublicKey {
  const { key } = readMultikey(did.replace(/^did:key:/, ''));
  if (!key) throw new UsageError(`${flag} takes the did:key of an Ed25519 key, not ${quote(did)}`);
  return key;
}

/** Reads the methods of a document that is known to be the DID's own. */
export function resolutionOf(did: string, document: JsonObject): DidKeys {
  const absolute = (id = ''): string => (id.startsWith('#') ? did + id : id);
  const embedded = RELATIONSHIPS.flatMap((name) => listAt(document, name)).filter(isObject);
  const readings = new Map<unknown, VerificationMethod>();
  const read = (item: unknown): VerificationMethod => {
    const method =
      typeof item === 'string' ? embedded.find((one) => absolute(textAt(one, 'id')) === absolute(item)) : item;
    if (!isObject(method)) {
      const problem = fault('unknown-method', `${quote(item)} is not a verification method of this document`);
      return { id: typeof item === 'string' ? absolute(item) : '', problem };
    }
    const names = { id: absolute(textAt(method, 'id')), controller: textAt(method, 'controller') };
    return remember(readings, method, () => ({ ...names, ...readMethodKey(method) }));
  };
  const under = (name: Relationship): VerificationMethod[] =>
    listAt(document, name).slice(0, LIMITS.rootKeys).map(read);
  const isCut = RELATIONSHIPS.some((name) => listAt(document, name).length > LIMITS.rootKeys);
  return {
    did,
    document,
    methods: {
      verificationMethod: under('verificationMethod'),
      assertionMethod: under('assertionMethod'),
      authentication: under('authentication'),
    },
    gap: isCut ? pastLimit('rootKeys', `the document of ${did}`) : undefined,
  };
}
