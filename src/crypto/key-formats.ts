import { createPublicKey, type KeyObject, X509Certificate } from 'node:crypto';
import { base58 } from '@scure/base';
import { unlessThrown } from '../base/errors.js';
import { CLOCK_SKEW, formatTime } from '../base/time.js';
import { member, textAt } from '../base/values.js';
import { fault, type Problem } from '../model/problems.js';
import { KEY_BYTES, type KeyReading, MULTICODEC_PREFIX, screenKey } from './ed25519.js';

/** The reason given for a key that may be sound, but is not Ed25519. */
export const UNSUPPORTED_KEY = 'unsupported-key';

const malformed = (message: string): KeyReading => ({ problem: fault('malformed-key', message) });
const unsupported = (message: string): KeyReading => ({ problem: fault(UNSUPPORTED_KEY, message) });
const EXPOSED = fault('private-key-published', 'the key is published with its private half');

const decodeBase58 = (text: string): Buffer | undefined => unlessThrown(() => Buffer.from(base58.decode(text)));

/** Multibase, of which only base58btc (`z`) is read. */
export function decodeMultibase(text: unknown): Buffer | undefined {
  return typeof text === 'string' && text.startsWith('z') ? decodeBase58(text.slice(1)) : undefined;
}

/** Either alphabet, padded or not. Buffer alone would skip whatever it does not understand. */
export function decodeBase64(text: unknown): Buffer | undefined {
  return typeof text === 'string' && /^[\w+/-]+={0,2}$/.test(text) ? Buffer.from(text, 'base64') : undefined;
}

export function readMultikey(text: string): KeyReading {
  const bytes = decodeMultibase(text);
  if (!bytes) return malformed('the key is not multibase base58btc ("z" and base58)');
  if (bytes.length <= KEY_BYTES) return malformed('the key lacks the multicodec prefix (an Ed25519 key starts "z6Mk")');
  if (!bytes.subarray(0, 2).equals(MULTICODEC_PREFIX)) return unsupported('the key is not an Ed25519 public key');
  return screenKey(bytes.subarray(2));
}

function readJwk(jwk: unknown): KeyReading {
  if (member(jwk, 'd') !== undefined) return { problem: EXPOSED };
  if (textAt(jwk, 'kty') !== 'OKP' || textAt(jwk, 'crv') !== 'Ed25519') return unsupported('the JWK is not Ed25519');
  const bytes = decodeBase64(member(jwk, 'x'));
  return bytes ? screenKey(bytes) : malformed('the "x" of the JWK is not base64url');
}

export function readKeyObject(object: KeyObject): KeyReading {
  if (object.asymmetricKeyType !== 'ed25519') return unsupported(`the key is ${object.asymmetricKeyType}, not Ed25519`);
  return readJwk(object.export({ format: 'jwk' }));
}

/** A SubjectPublicKeyInfo in DER. */
export function readSpki(der: Buffer): KeyReading {
  const reading = unlessThrown(() => readKeyObject(createPublicKey({ key: der, format: 'der', type: 'spki' })));
  return reading ?? malformed('the key is not a SubjectPublicKeyInfo');
}

/** A key from a PEM file. One that came in a certificate counts until `notAfter`. */
export type PemKey = KeyReading & { notAfter?: string };

function lapseOf(notBefore: number, notAfter: number, now: number): Problem | undefined {
  if (notAfter <= now) return fault('certificate-expired', `the certificate expired on ${formatTime(notAfter)}`);
  if (notBefore <= now + CLOCK_SKEW) return undefined;
  return fault('certificate-not-yet-valid', `the certificate is not valid until ${formatTime(notBefore)}`);
}

function readCertificate(der: Buffer, now: number): PemKey {
  try {
    const { publicKey, validFrom, validTo } = new X509Certificate(der);
    const problem = lapseOf(Date.parse(validFrom), Date.parse(validTo), now);
    return { ...(problem ? { problem } : readKeyObject(publicKey)), notAfter: formatTime(Date.parse(validTo)) };
  } catch {
    return malformed('the certificate cannot be read');
  }
}

/** Each certificate and public key in a PEM file, read only when asked for. Other blocks are passed over. */
export function* readPem(text: string, now: number): Generator<PemKey> {
  for (const [, label, body = ''] of text.matchAll(/-----BEGIN (CERTIFICATE|PUBLIC KEY)-----([\s\w+/=]*)-----END /g)) {
    const der = Buffer.from(body, 'base64');
    yield label === 'CERTIFICATE' ? readCertificate(der, now) : readSpki(der);
  }
}

/** The key of a DID verification method, in whichever of the three usual members holds it. */
export function readMethodKey(method: unknown): KeyReading {
  if (member(method, 'secretKeyMultibase') !== undefined) return { problem: EXPOSED };
  const multibase = textAt(method, 'publicKeyMultibase');
  if (multibase !== undefined) return readMultikey(multibase);
  if (member(method, 'publicKeyJwk') !== undefined) return readJwk(member(method, 'publicKeyJwk'));
  const bare = textAt(method, 'publicKeyBase58');
  if (bare === undefined) return unsupported('the method has no publicKeyMultibase, publicKeyJwk or publicKeyBase58');
  // Bare bytes do not say what they are, and an X25519 key has as many.
  if (!textAt(method, 'type')?.startsWith('Ed25519')) return unsupported('the key is not Ed25519');
  const bytes = decodeBase58(bare);
  return bytes ? screenKey(bytes) : malformed('the key is not base58');
}
