import { quote } from '../../base/secrets.js';
import { isObject, type JsonObject, member, textAt } from '../../base/values.js';
import type { Ruling } from '../../engine/facts.js';
import { about, fault, inconclusive, type Problem } from '../../model/problems.js';

export interface SignatureFact {
  manifest: JsonObject;
  /** Not set for the host's manifest. */
  entry?: unknown;
  publisher?: string;
  /** The protected header, if the signature is a detached compact JWS. */
  header?: unknown;
  /** Set when the signature follows the publisher profile. `problem` is why the DID gave no document. */
  key?: { problem?: Problem; method?: unknown; isVerified: boolean };
}

export interface DigestFact {
  stated: string;
  /** By the same algorithm. */
  actual?: string;
  /** Why the artifact could not be read. */
  problem?: Problem;
}

const AT_SIGNATURE = { pointer: '/signature' };

export function detachedJws({ header }: SignatureFact): Ruling {
  const refuse = (cause: string): Problem => fault('bad-format', cause, AT_SIGNATURE);
  if (!isObject(header)) return refuse('the signature is not a detached compact JWS, of the form header..signature');
  if (!textAt(header, 'alg')) return refuse('the header of the signature has no "alg"');
  return header.b64 === undefined ? null : refuse('the header of the signature has "b64"');
}

export function repeatsEntry({ manifest: { subject }, entry }: SignatureFact): Ruling {
  if (!entry || !isObject(subject)) return undefined;
  return ['identifier', 'type', 'version', 'url'].flatMap((name) => {
    const [found, expected] = [subject[name], member(entry, name)];
    if (found === expected || (name === 'url' && found === undefined)) return [];
    const [is, ought] = [found, expected].map((value) => (value === undefined ? 'none' : quote(value)));
    const details = { pointer: `/subject/${name}`, found: is, expected: ought };
    return fault('mismatch', `the signed ${quote(name)} is ${is}, and the entry's is ${ought}`, details);
  });
}

export function followsProfile(fact: SignatureFact): Ruling {
  const { manifest, entry, publisher, header } = fact;
  if (!entry || detachedJws(fact)) return undefined;
  if (!publisher) return fault('bad-format', 'a signed entry has no urn:air identifier', AT_SIGNATURE);
  const did = `did:web:${publisher}`;
  const differs = (what: string, found: unknown, expected: string, pointer = '/signature'): Problem =>
    fault('wrong-value', `${what} is not ${expected}`, { pointer, found: quote(found), expected });
  if (manifest.identity !== did) return differs('"identity"', manifest.identity, did, '/identity');
  const [alg, kid] = [textAt(header, 'alg'), textAt(header, 'kid')];
  if (alg !== 'ES256') return differs('the signature\'s "alg"', alg, 'ES256');
  if (!kid?.startsWith(`${did}#`)) return differs('the signature\'s "kid"', kid ?? '', `${did}#…`);
  const carried = ['jku', 'jwk', 'x5u', 'x5c'].find((name) => member(header, name) !== undefined);
  return carried ? fault('not-allowed', `the signature brings its own key, in "${carried}"`, AT_SIGNATURE) : null;
}

export function signedByPublisher({ manifest: { identity }, header, key }: SignatureFact): Ruling {
  if (!key) return undefined;
  const { problem, method, isVerified } = key;
  if (problem) return problem;
  const kid = quote(member(header, 'kid'));
  const jwk = member(method, 'publicKeyJwk');
  if (!method)
    return fault('key-not-listed', `${kid} is not under "assertionMethod" in its DID document`, AT_SIGNATURE);
  if (textAt(method, 'controller') !== identity || textAt(jwk, 'crv') !== 'P-256' || member(jwk, 'd') !== undefined)
    return fault('unusable-key', `${kid} is not a public P-256 JWK that its DID controls`, AT_SIGNATURE);
  return isVerified ? null : fault('bad-signature', `the signature does not verify under ${kid}`, AT_SIGNATURE);
}

export function digestMatches({ stated, actual, problem }: DigestFact): Ruling {
  if (problem) return about('the artifact could not be read', problem);
  if (!actual) return inconclusive('unknown-algorithm', `a digest like ${quote(stated)} cannot be computed for it`);
  const details = { found: quote(stated), expected: quote(actual) };
  return stated === actual ? null : fault('digest-mismatch', 'the artifact is not the one that was signed', details);
}
