import { LIMITS } from '../../../../base/limits.js';
import { quote } from '../../../../base/secrets.js';
import { listAt, member, textAt } from '../../../../base/values.js';
import type { Ruling } from '../../../../engine/facts.js';
import { about, fault, inconclusive, type Problem } from '../../../../model/problems.js';
import type { Signature } from '../../../kit/a2a/contents.js';
import { type Linked, linkProblem } from '../../../kit/address.js';
import { isKnownAlgorithm, type Verifier, verifierFor } from '../jws.js';
import type { Form } from '../signed-forms.js';

export interface SignatureFact extends Signature {
  keySet?: Linked;
  /** The form of the card that it matches. */
  form?: Form;
}

const MISMATCH = fault(
  'signature-mismatch',
  'the signature matches no known form of the card; signers differ on that form, so this alone does not show a change',
);

/** Null when a key could verify the signature, and undefined when it is too malformed to try. */
export function headerProblem({ protected: header, signature }: SignatureFact): Problem | null | undefined {
  const alg = textAt(header, 'alg');
  if (typeof signature !== 'string' || !alg || !textAt(header, 'kid')) return undefined;
  if (/^(?:none|HS\d+)$/i.test(alg))
    return fault('not-public-key', `no client can verify a signature made with ${quote(alg)}`);
  if (!isKnownAlgorithm(alg)) return inconclusive('unknown-algorithm', `this tool does not verify ${quote(alg)}`);
  return member(header, 'crit') ? inconclusive('unknown-extension', 'this tool knows no critical JWS extension') : null;
}

/** RFC 7517 lets keys of different types share an id. */
function keysOf({ protected: header, keySet }: SignatureFact): unknown[] {
  const keys = listAt(keySet?.fetched?.document?.value, 'keys');
  return keys.filter((key) => textAt(key, 'kid') === textAt(header, 'kid')).slice(0, LIMITS.cardSignatures);
}

export function verifiersOf(fact: SignatureFact): Verifier[] {
  return keysOf(fact).flatMap((key) => verifierFor(textAt(fact.protected, 'alg') ?? '', key) ?? []);
}

export function signatureVerifies(fact: SignatureFact): Ruling {
  const { protected: header, keySet, form } = fact;
  const unusable = headerProblem(fact);
  if (unusable !== null) return unusable;
  if (!keySet)
    return inconclusive('no-key-set', 'the header has no "jku", so only a client that has the key can verify it');
  const unserved = linkProblem(keySet);
  if (unserved) return about(`the key set ${keySet.url}`, unserved);
  if (form) return null;
  const [alg, kid] = [textAt(header, 'alg'), quote(textAt(header, 'kid'))];
  if (keysOf(fact).length === 0) return fault('key-not-found', `the key set ${keySet.url} has no key ${kid}`);
  return verifiersOf(fact).length > 0
    ? MISMATCH
    : fault('unusable-key', `the key ${kid} is not a sound key for ${alg}`);
}
