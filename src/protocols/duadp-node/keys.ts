import { createPublicKey, verify } from 'node:crypto';
import { isObject, listAt, member, textAt } from '../../base/values.js';
import { didKeyOf, RELATIONSHIPS } from '../../crypto/did.js';
import { type PublicKey, screenKey, verifies } from '../../crypto/ed25519.js';
import type { Resolution } from '../../observe/did.js';

/** A key that a DID's own document gives. */
export interface PublishedKey {
  algorithm: 'Ed25519' | 'ES256';
  /** Its did:key, for an Ed25519 key. */
  didKey?: string;
  /** False when the document names keys for assertions, and this is not one of them. */
  mayAssert: boolean;
  isLegacy?: boolean;
  verifies(text: string, signature: Buffer): boolean;
}

/** The Python and Go SDKs write "z" and the bare key in base64url, and call it multibase. */
export function readLegacyKey(text: string | undefined): PublicKey | undefined {
  return text && /^z[\w-]{43}=?$/.test(text) ? screenKey(Buffer.from(text.slice(1), 'base64url')).key : undefined;
}

function ed25519(key: PublicKey): Omit<PublishedKey, 'mayAssert'> {
  return { algorithm: 'Ed25519', didKey: didKeyOf(key), verifies: (text, signature) => verifies(key, text, signature) };
}

/** The protocol names ES256 without an encoding, so both that of JWS and DER are taken. */
function es256(jwk: unknown): Omit<PublishedKey, 'mayAssert'> | undefined {
  if (!isObject(jwk) || jwk.crv !== 'P-256' || 'd' in jwk) return undefined;
  try {
    const key = createPublicKey({ key: jwk, format: 'jwk' });
    const verifies = (text: string, signature: Buffer): boolean => {
      const dsaEncoding = signature.length === 64 ? 'ieee-p1363' : 'der';
      return verify('sha256', Buffer.from(text), { key, dsaEncoding }, signature);
    };
    return { algorithm: 'ES256', verifies };
  } catch {
    return undefined;
  }
}

/** Those for assertions come first. The TypeScript SDK uses a key whatever its purpose, so the others follow. */
export function keysOf({ did, document, methods }: Resolution): PublishedKey[] {
  const written = RELATIONSHIPS.flatMap((name) => listAt(document, name)).filter(isObject);
  const asserting = new Set(methods.assertionMethod);
  const all = new Set([...asserting, ...methods.verificationMethod, ...methods.authentication]);
  return [...all].flatMap((method): PublishedKey[] => {
    const mayAssert = member(document, 'assertionMethod') === undefined || asserting.has(method);
    if (method.key) return [{ ...ed25519(method.key), mayAssert }];
    if (method.problem.reason === 'private-key-published') return [];
    const source = written.find(({ id }) => typeof id === 'string' && [id, did + id].includes(method.id));
    const legacy = readLegacyKey(textAt(source, 'publicKeyMultibase'));
    const other = legacy ? { ...ed25519(legacy), isLegacy: true } : es256(source?.publicKeyJwk);
    return other ? [{ ...other, mayAssert }] : [];
  });
}
