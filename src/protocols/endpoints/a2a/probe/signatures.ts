import { LIMITS } from '../../../base/limits.js';
import { quote } from '../../../base/secrets.js';
import { type JsonObject, listAt, member, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { parseJson } from '../../../model/document.js';
import { about, fault, type Problem, pastLimit, unobserved } from '../../../model/problems.js';
import { derivedFrom, subjectAt } from '../../kit/documents.js';
import type { Prober } from '../prober.js';
import { isKnownAlgorithm, type Verifier, verifierFor } from './jws.js';
import { type Form, type SignedForm, signedForms } from './signed-forms.js';

interface Signature {
  /** The protected header, decoded. */
  header: unknown;
  /** The form of the card that it matches. */
  form?: Form;
  /** Undefined when the signature is too malformed to try. */
  problem?: Problem | null;
}

const MISMATCH = fault(
  'signature-mismatch',
  'the signature matches no known form of the card; signers differ on that form, so this alone does not show a change',
);

async function findVerifier(header: unknown, unprotected: unknown, prober: Prober): Promise<Verifier[] | Problem> {
  const [alg = '', kid] = [textAt(header, 'alg'), textAt(header, 'kid')];
  if (/^(?:none|HS\d+)$/i.test(alg))
    return fault('not-public-key', `no client can verify a signature made with ${quote(alg)}`);
  if (!isKnownAlgorithm(alg)) return unobserved('unknown-algorithm', `this tool does not verify ${quote(alg)}`);
  if (member(header, 'crit')) return unobserved('unknown-extension', 'this tool knows no critical JWS extension');
  const jku = textAt(header, 'jku') ?? textAt(unprotected, 'jku');
  if (jku === undefined)
    return unobserved('no-key-set', 'the header has no "jku", so only a client that has the key can verify it');

  const unusable = prober.addressProblem(jku);
  const fetched = unusable ? undefined : await prober.getJson(jku);
  const problem = unusable ?? fetched?.problem;
  if (problem) return about(`the key set ${jku}`, problem);
  const keys = listAt(fetched?.document?.value, 'keys').filter((key) => textAt(key, 'kid') === kid);
  if (keys.length === 0) return fault('key-not-found', `the key set ${jku} has no key ${quote(kid)}`);
  // RFC 7517 lets keys of different types share an id.
  const verifiers = keys.slice(0, LIMITS.cardSignatures).flatMap((key) => verifierFor(alg, key) ?? []);
  return verifiers.length > 0
    ? verifiers
    : fault('unusable-key', `the key ${quote(kid)} is not a sound key for ${alg}`);
}

async function examine(item: unknown, payloads: SignedForm[], prober: Prober): Promise<Signature> {
  const [encoded = '', signature] = [textAt(item, 'protected'), textAt(item, 'signature')];
  const header = parseJson(Buffer.from(encoded, 'base64url')).document?.value ?? encoded;
  if (signature === undefined || !textAt(header, 'alg') || !textAt(header, 'kid')) return { header };
  const verifiers = await findVerifier(header, member(item, 'header'), prober);
  if (!Array.isArray(verifiers)) return { header, problem: verifiers };
  const bytes = Buffer.from(signature, 'base64url');
  const match = payloads.find(({ payload }) =>
    verifiers.some((verifies) => verifies(`${encoded}.${Buffer.from(payload).toString('base64url')}`, bytes)),
  );
  return { header, form: match?.form, problem: match ? null : MISMATCH };
}

/** The subjects that a card's signatures give, by collection. */
export async function examineSignatures(card: Subject, prober: Prober): Promise<Record<string, Subject[]>> {
  const items = listAt(card.value, 'signatures');
  const payloads = signedForms(card.value as JsonObject);
  const examined: { at: Subject; signature: Signature }[] = [];
  for (const [index, item] of items.slice(0, LIMITS.cardSignatures).entries()) {
    const at = { ...subjectAt(card, 'signatures', index), evidence: prober.evidence };
    examined.push({ at, signature: await examine(item, payloads, prober) });
  }
  const signatures: Subject[] = examined.map(({ at, signature: { header, problem } }) =>
    derivedFrom(at, { protected: header, signature: member(at.value, 'signature'), stages: { verified: problem } }),
  );
  const list = subjectAt(card, 'signatures');
  if (items.length > examined.length) signatures.push({ ...list, unseen: pastLimit('cardSignatures', 'the list') });
  const forms = examined.flatMap(({ signature }) => signature.form ?? []);
  return { cardSignatures: signatures, signedCards: forms.length > 0 ? [derivedFrom(list, { forms })] : [] };
}
