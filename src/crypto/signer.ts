import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, sign } from 'node:crypto';
import { UsageError, unlessThrown } from '../base/errors.js';
import { didKeyOf, locateDidWeb } from './did.js';
import type { PublicKey } from './ed25519.js';
import { readKeyObject } from './key-formats.js';

/** A private key, and the name under which it signs. */
export interface Signer {
  did: string;
  /** The verification method that proofs name. */
  method: string;
  key: PublicKey;
  sign(message: Uint8Array | string): Buffer;
}

/** A new Ed25519 private key, as PKCS #8 PEM. */
export function generateKey(): string {
  return generateKeyPairSync('ed25519').privateKey.export({ format: 'pem', type: 'pkcs8' }).toString();
}

function readPrivateKey(pem: string, name: string): KeyObject {
  if (pem.includes('ENCRYPTED')) throw new UsageError(`${name} is encrypted; decrypt it first with \`openssl pkey\``);
  const key = unlessThrown(() => createPrivateKey(pem));
  if (key) return key;
  const isPublic = /^(?:-----BEGIN (?:PUBLIC KEY|CERTIFICATE)-----|did:key:)/m.test(pem);
  const cause = isPublic ? 'holds only a public key' : 'is not a whole PEM private key';
  throw new UsageError(`${name} ${cause}; \`assay keygen\` writes the kind that is needed`);
}

/** The same key under a `did:web`. With no `#fragment`, the method is named after the key. */
export function signingAs(signer: Signer, didUrl: string): Signer {
  const [did = '', fragment = signer.key.multikey] = didUrl.split(/#(.*)/s);
  const isOwnDidKey = did === didKeyOf(signer.key) && fragment === signer.key.multikey;
  if (!isOwnDidKey && !(locateDidWeb(did) && /^[\w.~%-]+$/.test(fragment))) {
    throw new UsageError(`"${didUrl}" is neither a did:web, such as did:web:audit.example, nor this key's did:key`);
  }
  return { ...signer, did, method: `${did}#${fragment}` };
}

/** `name` is what messages call the key. */
export function createSigner(pem: string, { did, name = 'the key' }: { did?: string; name?: string } = {}): Signer {
  const privateKey = readPrivateKey(pem, name);
  const { key, problem } = readKeyObject(createPublicKey(privateKey));
  if (!key) throw new UsageError(`${name} cannot be used: ${problem.message}`);
  const unnamed: Signer = { did: '', method: '', key, sign: (message) => sign(null, Buffer.from(message), privateKey) };
  return signingAs(unnamed, did ?? didKeyOf(key));
}
