import { createPublicKey, sign } from 'node:crypto';
import { UsageError } from '../base/errors.js';
import { didKeyOf, locateDidWeb } from './did.js';
import type { PublicKey } from './ed25519.js';
import { readKeyObject } from './key-formats.js';
import { readPrivateKey } from './private-key.js';

export { generateKey } from './private-key.js';

/** A private key, and the name under which it signs. */
export interface Signer {
  did: string;
  /** The verification method that proofs name. */
  method: string;
  key: PublicKey;
  sign(message: Uint8Array | string): Buffer;
}

export interface SignerOptions {
  /** A did:web to sign as. Default: the key's did:key. */
  did?: string;
  /** What messages call the key. */
  name?: string;
  /** For an encrypted key. */
  passphrase?: string;
}

/** The same key under a `did:web`. With no `#fragment`, the method is named after the key. */
export function signingAs<T extends Pick<Signer, 'key'>>(
  signer: T,
  didUrl: string,
): T & Pick<Signer, 'did' | 'method'> {
  const [did = '', fragment = signer.key.multikey] = didUrl.split(/#(.*)/s);
  const isOwnDidKey = did === didKeyOf(signer.key) && fragment === signer.key.multikey;
  if (!isOwnDidKey && !(locateDidWeb(did) && /^[\w.~%-]+$/.test(fragment))) {
    throw new UsageError(`"${didUrl}" is neither a did:web, such as did:web:audit.example, nor this key's did:key`);
  }
  return { ...signer, did, method: `${did}#${fragment}` };
}

export function createSigner(pem: string, { did, name = 'the key', passphrase }: SignerOptions = {}): Signer {
  const privateKey = readPrivateKey(pem, passphrase, name);
  const { key, problem } = readKeyObject(createPublicKey(privateKey));
  if (!key) throw new UsageError(`${name} cannot be used: ${problem.message}`);
  const unnamed: Omit<Signer, 'did' | 'method'> = {
    key,
    sign: (message) => sign(null, Buffer.from(message), privateKey),
  };
  return signingAs(unnamed, did ?? didKeyOf(key));
}
