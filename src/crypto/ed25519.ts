import { createPublicKey, type KeyObject, verify } from 'node:crypto';
import { Point } from '@noble/ed25519';
import { base58 } from '@scure/base';
import { unlessThrown } from '../base/errors.js';
import { fault, type Problem } from '../model/problems.js';

export const KEY_BYTES = 32;
export const SIGNATURE_BYTES = 64;

/** The multicodec code of an Ed25519 public key, as a varint. */
export const MULTICODEC_PREFIX = Buffer.of(0xed, 0x01);

/** An Ed25519 public key that has been screened. Only `screenKey` makes one. */
export interface PublicKey {
  /** The Multikey form (`z6Mk…`), by which keys are compared and shown. */
  readonly multikey: string;
  readonly bytes: Buffer;
  readonly object: KeyObject;
}

export type KeyReading = { key: PublicKey; problem?: undefined } | { key?: undefined; problem: Problem };

/** node:crypto accepts a signature that anyone can write under a key of small order, so every key passes here first. */
export function screenKey(raw: Uint8Array): KeyReading {
  if (raw.length !== KEY_BYTES) {
    return { problem: fault('malformed-key', `the key has ${raw.length} bytes, where Ed25519 has ${KEY_BYTES}`) };
  }
  const point = unlessThrown(() => Point.fromBytes(raw, false));
  if (!point) return { problem: fault('malformed-key', 'the key is not the canonical form of an Ed25519 point') };
  if (point.isSmallOrder()) {
    return { problem: fault('small-order-key', 'the key has small order, so anyone can sign for it') };
  }
  const bytes = Buffer.from(raw);
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') };
  const object = createPublicKey({ format: 'jwk', key: jwk });
  return { key: { multikey: `z${base58.encode(Buffer.concat([MULTICODEC_PREFIX, bytes]))}`, bytes, object } };
}

/** RFC 8032 verification. A signature of the wrong length, or with an unreduced scalar, does not verify. */
export function verifies(key: PublicKey, message: Uint8Array | string, signature: Uint8Array): boolean {
  return signature.length === SIGNATURE_BYTES && verify(null, Buffer.from(message), key.object, signature);
}
