import { base58 } from '@scure/base';
import { canonicalJson } from '../base/canonical.js';
import { UsageError } from '../base/errors.js';
import { quote } from '../base/secrets.js';
import { formatTime, parseTime } from '../base/time.js';
import { isObject, type JsonObject, member, sha256, textAt } from '../base/values.js';
import { fault, type Problem } from '../model/problems.js';
import { didOf, locateDidWeb } from './did.js';
import { type PublicKey, SIGNATURE_BYTES, verifies } from './ed25519.js';
import { decodeMultibase } from './key-formats.js';
import type { Signer } from './signer.js';

const PROOF_KIND = { type: 'DataIntegrityProof', cryptosuite: 'eddsa-jcs-2022', proofPurpose: 'assertionMethod' };

/** A W3C Data Integrity proof of the `eddsa-jcs-2022` cryptosuite. */
export interface Proof {
  type: string;
  cryptosuite: string;
  proofPurpose: string;
  created: string;
  verificationMethod: string;
  '@context'?: unknown;
  proofValue: string;
}

export type Signed<T> = T & { proof: Proof };

/** All that is needed to check a document's signature, however large the document. */
export interface Seal {
  /** SHA-256 of the RFC 8785 form of the document less its proof. Not set when it has no such form. */
  digest?: string;
  proof?: unknown;
  /** What voids the signature, whoever made it. */
  flaw?: Problem;
}

export function digestOf(document: object): string | undefined {
  const { proof: _, ...unsigned } = document as JsonObject;
  const canonical = canonicalJson(unsigned);
  return canonical && sha256(canonical);
}

function signingInput({ proofValue: _, ...options }: JsonObject, digest: string): Buffer {
  return Buffer.from(sha256(canonicalJson(options) ?? '') + digest, 'hex');
}

/** Any JSON object with a proof added, in place of one that it had. */
export function signDocument<T extends object>(document: T, signer: Signer, created = Date.now()): Signed<T> {
  const digest = digestOf(document);
  if (!digest) throw new UsageError('it cannot be signed: it holds a lone surrogate or a number out of range');
  const context = member(document, '@context');
  const options = {
    ...PROOF_KIND,
    created: formatTime(created),
    verificationMethod: signer.method,
    ...(context !== undefined && { '@context': context }),
  };
  const proofValue = `z${base58.encode(signer.sign(signingInput(options, digest)))}`;
  return { ...document, proof: { ...options, proofValue } };
}

/** `duplicates` are pointers to the members that its text has twice: readers would differ on what was signed. */
export function sealOf(document: JsonObject, duplicates: string[] = []): Seal {
  const seal = { digest: digestOf(document), proof: document.proof };
  if (duplicates.length > 0) {
    const message = `${quote(duplicates[0])} is written twice, which voids the signature`;
    return { ...seal, flaw: fault('duplicate-key', message) };
  }
  const context = member(document.proof, '@context');
  if (context === undefined || canonicalJson(context) === canonicalJson(document['@context'])) return seal;
  return { ...seal, flaw: fault('altered', 'its @context is not the one that was signed') };
}

export function proofFlaw({ digest, proof }: Seal): Problem | undefined {
  if (proof === undefined) return fault('not-signed', 'it is not signed: it has no proof');
  if (!isObject(proof)) return fault('malformed-proof', 'its proof is not one object');
  const [name, expected] = Object.entries(PROOF_KIND).find(([key, value]) => proof[key] !== value) ?? [];
  if (name) return fault('malformed-proof', `the proof's ${name} is ${quote(proof[name])}, not ${quote(expected)}`);
  if (!digest || !canonicalJson(proof)) return fault('altered', 'it holds a value that cannot have been signed');
  if (proof.created !== undefined && parseTime(proof.created) === undefined) {
    return fault('malformed-proof', "the proof's created is not an RFC 3339 time");
  }
  if (decodeMultibase(proof.proofValue)?.length !== SIGNATURE_BYTES) {
    return fault('malformed-proof', `the proofValue is not ${SIGNATURE_BYTES} bytes in multibase`);
  }
  const did = didOf(methodOf({ proof }));
  if (did.startsWith('did:key:') || locateDidWeb(did)) return undefined;
  return fault('malformed-proof', `the proof names ${quote(proof.verificationMethod)}, which is no did:key or did:web`);
}

export function isSignedBy(seal: Seal, key: PublicKey): boolean {
  if (seal.flaw ?? proofFlaw(seal)) return false;
  const proof = seal.proof as JsonObject;
  return verifies(key, signingInput(proof, seal.digest as string), decodeMultibase(proof.proofValue) as Buffer);
}

export function methodOf({ proof }: Pick<Seal, 'proof'>): string {
  return textAt(proof, 'verificationMethod') ?? '';
}
