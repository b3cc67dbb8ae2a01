import { quote } from '../../../base/secrets.js';
import { isObject, type JsonObject, member, sha256, textAt } from '../../../base/values.js';
import { locateDidWeb } from '../../../crypto/did.js';
import { decodeBase64, UNSUPPORTED_KEY } from '../../../crypto/key-formats.js';
import type { Ruling } from '../../../engine/facts.js';
import { fault, inconclusive, type Problem } from '../../../model/problems.js';
import type { Resolution } from '../../../observe/did.js';
import { without } from '../../kit/entries.js';
import type { PublishedKey } from '../keys.js';
import { signedPart, signingInputs } from '../signing-input.js';

/** A DID, and what came of resolving it. */
export interface KeyHolder {
  did: string;
  /** Not set when it was not asked for. */
  resolution?: Resolution;
  /** Why it has no document. */
  problem?: Problem;
  keys: PublishedKey[];
}

/** How a signature verified. The key is from the DID's own document, never from the resource. */
export interface Verified {
  did: string;
  key: PublishedKey;
  variant: string;
}

export interface VerificationFact {
  resource: JsonObject;
  tiers: string[];
  /** Whom the resource names as its signer. */
  signer?: KeyHolder;
  /** A member that the page gives twice, within the resource or around it. */
  repeatedKey?: string;
  /** The key that fits the signature: the signer's, or else one of `identity.did`. Alone, it proves nothing. */
  match?: Verified;
  /** The DID of that key, once `signatureVerifies` has accepted it. */
  signedBy?: string;
}

const algorithmOf = (resource: JsonObject): string => textAt(resource, 'signature', 'algorithm') ?? 'Ed25519';

export function verifiedBy(resource: JsonObject, signer: KeyHolder | undefined): Verified | undefined {
  const signature = decodeBase64(member(resource, 'signature', 'value')) ?? Buffer.alloc(0);
  const keys = signer?.keys.filter((key) => key.algorithm === algorithmOf(resource)) ?? [];
  if (!signer || keys.length === 0) return undefined;
  for (const { variant, text } of signingInputs(resource)) {
    const key = keys.find((candidate) => candidate.verifies(text, signature));
    if (key) return { did: signer.did, key, variant };
  }
  return undefined;
}

/** What a node is known to write into a resource after it was signed. It explains a failure, and excuses none. */
function laterAdditions(resource: JsonObject): [string, JsonObject][] {
  const { metadata } = resource;
  const assigned = isObject(metadata) ? [['uri'], ['trust_tier'], ['uri', 'trust_tier']] : [];
  return [
    ['_source_node', without(resource, ['_source_node'])],
    ...assigned.map((names): [string, JsonObject] => [
      names.map((name) => `metadata.${name}`).join(' and '),
      { ...resource, metadata: without(metadata as JsonObject, names) },
    ]),
  ];
}

function whyUnverified(resource: JsonObject, signer: KeyHolder): Problem {
  const { did, resolution, keys } = signer;
  const added = laterAdditions(resource).find(([, earlier]) => verifiedBy(earlier, signer));
  if (added) return fault('altered-by-node', `the signature does not cover ${added[0]}, added after signing`);
  if (resolution?.gap) return resolution.gap;
  const algorithm = algorithmOf(resource);
  const unread = resolution?.methods.verificationMethod.find(({ problem }) => problem)?.problem;
  if (keys.some((key) => key.algorithm === algorithm)) {
    return fault('bad-signature', `no key of ${did} signed the resource as it is served`);
  }
  if (algorithm === 'ES256' && unread?.reason === UNSUPPORTED_KEY) {
    return inconclusive(UNSUPPORTED_KEY, `an ES256 key is read only from a P-256 JWK, and ${did} has none`);
  }
  return fault('no-key', `${did} has no usable ${algorithm} key${unread ? `: ${unread.message}` : ''}`);
}

/** A tier rests on this rule too. */
export function signatureVerifies({ resource, signer, repeatedKey, match }: VerificationFact): Problem | null {
  if (!signer) return fault('no-signer', 'neither "signer" nor "identity.did" gives a DID to take the key from');
  if (repeatedKey)
    return fault('duplicate-key', `${quote(repeatedKey)} is written twice, so parsers differ on what was signed`);
  if (signer.problem) return signer.problem;
  if (!match) return whyUnverified(resource, signer);
  // `signer` lies outside the signed bytes. Another key passes for it only within one host's DIDs.
  const host = locateDidWeb(match.did)?.host;
  if (match.did === signer.did || (host && host === locateDidWeb(signer.did)?.host)) return null;
  return fault('wrong-signer', `${match.did} signed it, but "signer" names ${signer.did}`);
}

export function keyIsSigners({ signer, match, signedBy }: VerificationFact): Ruling {
  if (!signedBy) return undefined;
  if (signedBy !== signer?.did)
    return fault('other-signer', `the key is that of ${signedBy}, and not of the signer, ${signer?.did}`);
  return match?.key.mayAssert
    ? null
    : fault('wrong-key-purpose', `${signedBy} does not list the key under "assertionMethod"`);
}

export function hashMatches({ resource }: { resource: JsonObject }): Ruling {
  const stated = textAt(resource, 'content_hash')
    ?.replace(/^sha256:/, '')
    .toLowerCase();
  let expected: string | undefined;
  for (const { text } of signingInputs(resource)) {
    expected ??= sha256(text);
    if (sha256(text) === stated) return null;
  }
  const details = { found: quote(resource.content_hash), expected };
  return fault('wrong-hash', 'this is not the SHA-256 of the resource', details);
}

/** What a signed resource lost on its way through the node. */
export function relayProblem(original: JsonObject, relayed: JsonObject): Problem | null {
  const only = (resource: JsonObject, name: string): string | undefined => signedPart({ held: resource[name] });
  const changed = Object.keys({ ...original, ...relayed }).filter(
    (name) => !['signature', 'content_hash'].includes(name) && only(original, name) !== only(relayed, name),
  );
  if (member(relayed, 'signature', 'value') !== member(original, 'signature', 'value')) changed.push('signature');
  if (changed.length === 0) return null;
  const what = `the signed resource ${quote(member(original, 'metadata', 'name'))}`;
  const verb = changed.some((name) => Object.hasOwn(original, name)) ? 'changes' : 'adds';
  const members = changed.map(quote).join(', ');
  return fault('altered-by-node', `the node ${verb} ${members} in ${what}, which breaks its signature`);
}
