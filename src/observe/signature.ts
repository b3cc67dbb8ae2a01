import { quote } from '../base/secrets.js';
import { didOf } from '../crypto/did.js';
import type { PublicKey } from '../crypto/ed25519.js';
import { readMultikey } from '../crypto/key-formats.js';
import { isSignedBy, methodOf, proofFlaw, type Seal } from '../crypto/proof.js';
import { about, fault, leftOpenBy, type Problem } from '../model/problems.js';
import { type Fetcher, resolveDid } from './did.js';

export interface Signature {
  /** The DID that the proof names. It is proven only when there is no `problem`. */
  signer?: string;
  key?: PublicKey;
  problem?: Problem;
}

/** The key that a method is named after, as ours are by default. It says nothing about who holds that key. */
function keyNamedIn(method: string): PublicKey | undefined {
  return readMultikey(method.split('#')[1] ?? '').key;
}

/** A third party's server that fails us leaves the question open: it shows nothing against the document. */
export function undecidedBy(context: string, problem: Problem): Problem {
  const named = about(context, problem);
  return problem.outcome === 'skipped' ? named : leftOpenBy(named, 'third-party');
}

const ALTERED = fault('bad-signature', 'the signature does not match: it was altered, or signed with another key');

/** Checks the proof under a key that the signer's DID lists for assertions. A `did:key` needs no network. */
export async function checkSignature(seal: Seal, fetcher: Fetcher): Promise<Signature> {
  const flaw = seal.flaw ?? proofFlaw(seal);
  if (flaw) return { problem: flaw };
  const id = methodOf(seal);
  const signer = didOf(id);
  // So that an altered document is known for what it is even when its signer cannot be reached.
  const named = keyNamedIn(id);
  if (named && !isSignedBy(seal, named)) return { signer, problem: ALTERED };

  const { methods, problem, gap, fetched } = await resolveDid(signer, fetcher);
  if (problem && fetched) return { signer, problem: undecidedBy("the signer's DID document", problem) };
  if (problem) return { signer, problem: { ...problem, outcome: 'fail' } };
  const method = methods.assertionMethod.find((listed) => listed.id === id && (listed.controller ?? signer) === signer);
  if (!method)
    return { signer, problem: gap ?? fault('key-not-listed', `${signer} has no assertionMethod ${quote(id)}`) };
  if (!method.key) return { signer, problem: about(id, method.problem) };
  return isSignedBy(seal, method.key) ? { signer, key: method.key } : { signer, problem: ALTERED };
}
