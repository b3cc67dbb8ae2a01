import { quote } from '../../base/secrets.js';
import { isObject, type JsonObject, member, plural, remember, sha256, stepsOf, textAt } from '../../base/values.js';
import { didOf, isDid, locateDidWeb } from '../../crypto/did.js';
import { decodeBase64, UNSUPPORTED_KEY } from '../../crypto/key-formats.js';
import type { Facts, Staged, Subject } from '../../engine/facts.js';
import { fault, type Problem, unobserved } from '../../model/problems.js';
import { subjectAt } from '../kit/documents.js';
import type { SigningKey } from './keys.js';
import type { Resource } from './lists.js';
import type { Resolved } from './resolver.js';
import { isSigned, tiersOf } from './resources.js';
import { omit, signingInputs } from './signing-input.js';
import type { Page } from './walk.js';

/** How a signature verified. The key is from the DID's own document, never from the resource. */
export interface Verified {
  did: string;
  key: SigningKey;
  variant: string;
}

/** The prose takes the key from `signer`. The TypeScript SDK takes it from `identity.did`, so that stands in for none. */
export function signerOf({ subject, did }: Resource): string | undefined {
  const signer = didOf(textAt(subject.value, 'signature', 'signer') ?? did ?? '');
  return isSigned(subject.value) && isDid(signer) ? signer : undefined;
}

export function verifiedBy(
  resource: JsonObject,
  signature: Buffer,
  signer: Resolved | undefined,
): Verified | undefined {
  const algorithm = textAt(resource, 'signature', 'algorithm') ?? 'Ed25519';
  const keys = signer?.keys.filter((key) => key.algorithm === algorithm) ?? [];
  if (!signer || keys.length === 0) return undefined;
  for (const { variant, text } of signingInputs(resource)) {
    const key = keys.find((candidate) => candidate.verifies(text, signature));
    if (key) return { did: signer.subject.value.did, key, variant };
  }
  return undefined;
}

/** What a node is known to write into a resource after it was signed. It explains a failure, and excuses none. */
function laterAdditions(resource: JsonObject): [string, JsonObject][] {
  const { metadata } = resource;
  const assigned = isObject(metadata) ? [['uri'], ['trust_tier'], ['uri', 'trust_tier']] : [];
  return [
    ['_source_node', omit(resource, '_source_node')],
    ...assigned.map((names): [string, JsonObject] => [
      names.map((name) => `metadata.${name}`).join(' and '),
      { ...resource, metadata: omit(metadata as JsonObject, ...names) },
    ]),
  ];
}

function whyUnverified(resource: JsonObject, signature: Buffer, { subject, resolution, keys }: Resolved): Problem {
  const added = laterAdditions(resource).find(([, earlier]) => verifiedBy(earlier, signature, { subject, keys }));
  if (added) return fault('altered-by-node', `the signature does not cover ${added[0]}, added after signing`);
  if (resolution?.gap) return resolution.gap;
  const algorithm = textAt(resource, 'signature', 'algorithm') ?? 'Ed25519';
  const unread = resolution?.methods.verificationMethod.find(({ problem }) => problem)?.problem;
  if (keys.some((key) => key.algorithm === algorithm)) {
    return fault('bad-signature', `no key of ${subject.label} signed the resource as it is served`);
  }
  if (algorithm === 'ES256' && unread?.reason === UNSUPPORTED_KEY) {
    return unobserved(UNSUPPORTED_KEY, `an ES256 key is read only from a P-256 JWK, and ${subject.label} has none`);
  }
  return fault('no-key', `${subject.label} has no usable ${algorithm} key${unread ? `: ${unread.message}` : ''}`);
}

/** By the index of the item that holds it. One in the envelope, such as a second `data`, taints every item. */
function duplicateKeysOn({ fetched }: Page): Map<string, string> {
  const pointers = (fetched.document?.duplicateKeys() ?? []).filter((pointer) => stepsOf(pointer)[0] === 'data');
  return new Map(pointers.map((pointer) => [stepsOf(pointer)[1] ?? 'all', pointer]));
}

function attributionProblem({ did, key }: Verified, signer: string): Problem | null {
  if (did !== signer) return fault('other-signer', `the key is that of ${did}, and not of the signer, ${signer}`);
  return key.mayAssert ? null : fault('wrong-key-purpose', `${did} does not list the key under "assertionMethod"`);
}

function identityProblem(resource: unknown, { did }: Verified): Problem | null | undefined {
  if (!tiersOf(resource).includes('verified-signature')) return undefined;
  return locateDidWeb(did) ? null : fault('anonymous-signer', `${did} is a bare key, and ties the signer to no domain`);
}

function hashSubject({ subject }: Resource): Subject[] {
  const place = subjectAt(subject, 'content_hash');
  if (place.value === undefined || place.value === null) return [];
  const stated = String(textAt(subject.value, 'content_hash'))
    .replace(/^sha256:/, '')
    .toLowerCase();
  let expected: string | undefined;
  for (const { text } of signingInputs(subject.value as JsonObject)) {
    expected ??= sha256(text);
    if (sha256(text) === stated) return [{ ...place, value: { stages: { matches: null } } }];
  }
  const matches = fault('wrong-hash', 'this is not the SHA-256 of the resource', {
    found: quote(place.value),
    expected,
  });
  return [{ ...place, value: { stages: { matches } } }];
}

function variantNotes(verified: Iterable<Verified>): string[] {
  const counts = new Map<string, number>();
  for (const { key, variant } of verified) {
    const how = `${key.algorithm} over ${variant}${key.isLegacy ? ', with a key in "z" and base64url' : ''}`;
    counts.set(how, (counts.get(how) ?? 0) + 1);
  }
  return [...counts].map(([how, count]) => `${plural(count, 'signature')} verified as ${how}`);
}

function verification(resource: Resource, signer: Resolved, known: Map<string, Resolved>): Verified | Problem {
  const value = resource.subject.value as JsonObject;
  const signature = decodeBase64(member(value, 'signature', 'value')) ?? Buffer.alloc(0);
  const verified = verifiedBy(value, signature, signer);
  if (verified) return verified;
  // `signer` lies outside the signed bytes. Another key passes for it only within one host's DIDs.
  const byIdentity = verifiedBy(value, signature, known.get(resource.did ?? ''));
  if (!byIdentity) return whyUnverified(value, signature, signer);
  const host = locateDidWeb(byIdentity.did)?.host;
  if (host && host === locateDidWeb(signer.subject.label)?.host) return byIdentity;
  return fault('wrong-signer', `${byIdentity.did} signed it, but "signer" names ${signer.subject.label}`);
}

export function examineSignatures(
  resources: Resource[],
  known: Map<string, Resolved>,
): { facts: Facts; verified: Map<Resource, Verified>; notes: string[] } {
  const verified = new Map<Resource, Verified>();
  const duplicates = new Map<Page, Map<string, string>>();
  const signatures: Subject[] = [];
  const verifications: Subject[] = [];
  for (const resource of resources.filter(({ subject }) => isSigned(subject.value))) {
    const { subject, page } = resource;
    const signer = known.get(signerOf(resource) ?? '');
    // It is placed under its signer, so that a DID that does not resolve is reported once.
    const place = {
      ...subjectAt(subject, 'signature'),
      parent: signer?.subject ?? subject,
      evidence: page.fetched.evidence,
    };
    const conclude = (stages: Staged['stages']): void => {
      const verification = { ...place, value: { stages } };
      verifications.push(verification);
      signatures.push({ ...place, parent: verification });
    };
    if (!signer) {
      conclude({
        verifies: fault('no-signer', 'neither "signer" nor "identity.did" gives a DID to take the key from'),
      });
      continue;
    }
    const repeated = remember(duplicates, page, () => duplicateKeysOn(page));
    const duplicate = repeated.get('all') ?? repeated.get(stepsOf(subject.source?.pointer ?? '')[1] ?? '');
    const outcome = duplicate
      ? fault('duplicate-key', `${quote(duplicate)} is written twice, so parsers differ on what was signed`)
      : ((signer.subject.value.stages.resolves as Problem | null) ?? verification(resource, signer, known));
    if ('outcome' in outcome) conclude({ verifies: outcome });
    else {
      verified.set(resource, outcome);
      const attributed = attributionProblem(outcome, signer.subject.label);
      conclude({ verifies: null, attributed, identified: identityProblem(subject.value, outcome) });
    }
  }
  const facts = {
    signatures: { subjects: signatures },
    verifications: { subjects: verifications },
    hashes: { subjects: resources.flatMap(hashSubject) },
  };
  return { facts, verified, notes: variantNotes(verified.values()) };
}
