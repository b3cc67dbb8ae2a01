import { constants, createPublicKey, type JsonWebKey, type SigningOptions, verify } from 'node:crypto';
import { textAt } from '../../../base/values.js';
import { screenKey } from '../../../crypto/ed25519.js';

interface Algorithm extends SigningOptions {
  hash: string | null;
  /** The JWK's `crv`, or `RSA`. */
  keys: string[];
}

const ecdsa = (bits: number, curve: string): Algorithm => ({
  hash: `sha${bits}`,
  keys: [curve],
  dsaEncoding: 'ieee-p1363',
});
const PSS = { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: constants.RSA_PSS_SALTLEN_DIGEST };

/** The public-key algorithms of RFC 7518, 8037, 8812 and 9864. */
const ALGORITHMS = new Map<string, Algorithm>([
  ['ES256', ecdsa(256, 'P-256')],
  ['ES256K', ecdsa(256, 'secp256k1')],
  ['ES384', ecdsa(384, 'P-384')],
  ['ES512', ecdsa(512, 'P-521')],
  ['EdDSA', { hash: null, keys: ['Ed25519', 'Ed448'] }],
  ['Ed25519', { hash: null, keys: ['Ed25519'] }],
  ...[256, 384, 512].flatMap((bits): [string, Algorithm][] => [
    [`RS${bits}`, { hash: `sha${bits}`, keys: ['RSA'] }],
    [`PS${bits}`, { hash: `sha${bits}`, keys: ['RSA'], ...PSS }],
  ]),
]);

const SMALLEST_RSA_BITS = 2048;

export type Verifier = (signingInput: string, signature: Buffer) => boolean;

export function isKnownAlgorithm(alg: string): boolean {
  return ALGORITHMS.has(alg);
}

/** Undefined when the JWK is no sound public key for the algorithm. */
export function verifierFor(alg: string, jwk: unknown): Verifier | undefined {
  const { hash = null, keys = [], ...options } = ALGORITHMS.get(alg) ?? {};
  const kind = textAt(jwk, 'kty') === 'RSA' ? 'RSA' : textAt(jwk, 'crv');
  if (!keys.includes(kind ?? '')) return undefined;
  if (kind === 'Ed25519' && screenKey(Buffer.from(textAt(jwk, 'x') ?? '', 'base64url')).problem) return undefined;
  try {
    const key = createPublicKey({ key: jwk as JsonWebKey, format: 'jwk' });
    if ((key.asymmetricKeyDetails?.modulusLength ?? SMALLEST_RSA_BITS) < SMALLEST_RSA_BITS) return undefined;
    return (input, signature) => verify(hash, Buffer.from(input), { key, ...options }, signature);
  } catch {
    return undefined;
  }
}
