import { countUp, type JsonObject, member, plural, remember, stepsOf } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { subjectAt } from '../../kit/documents.js';
import type { NodeFacts, Subjects } from '../collections.js';
import type { ListedResource, Page } from '../node.js';
import { isSigned, signerOf, tiersOf } from '../resources.js';
import { signatureVerifies, type VerificationFact, type Verified, verifiedBy } from '../rules/signatures.js';
import type { KnownDids } from './resolver.js';
import { factAt } from './resources.js';

/** By the index of the item that holds it. One in the envelope, such as a second `data`, taints every item. */
function duplicateKeysOn({ fetched }: Page): Map<string, string> {
  const pointers = (fetched.document?.duplicateKeys() ?? []).filter((pointer) => stepsOf(pointer)[0] === 'data');
  return new Map(pointers.map((pointer) => [stepsOf(pointer)[1] ?? 'all', pointer]));
}

export function variantNotes(verified: Iterable<Verified>): string[] {
  const counts = new Map<string, number>();
  for (const { key, variant } of verified) {
    countUp(counts, `${key.algorithm} over ${variant}${key.isLegacy ? ', with a key in "z" and base64url' : ''}`);
  }
  return [...counts].map(([how, count]) => `${plural(count, 'signature')} verified as ${how}`);
}

/** `verified` holds the resources whose signatures can prove a tier. */
export function verifySignatures(
  resources: ListedResource[],
  known: KnownDids,
): { facts: NodeFacts; verified: Map<ListedResource, Verified> } {
  const verified = new Map<ListedResource, Verified>();
  const duplicates = new Map<Page, Map<string, string>>();
  const signatures: Subject[] = [];
  const verifications: Subjects<'verifications'> = [];
  for (const signed of resources.filter(({ subject }) => isSigned(subject.value))) {
    const { subject, page, did = '' } = signed;
    const resource = subject.value as JsonObject;
    const signer = known.get(signerOf(resource) ?? '');
    const repeated = remember(duplicates, page, () => duplicateKeysOn(page));
    const repeatedKey = repeated.get('all') ?? repeated.get(stepsOf(subject.source?.pointer ?? '')[1] ?? '');
    const match = verifiedBy(resource, signer) ?? verifiedBy(resource, known.get(did));
    const value: VerificationFact = { resource, tiers: tiersOf(resource), signer, repeatedKey, match };
    if (match && signatureVerifies(value) === null) {
      verified.set(signed, match);
      value.signedBy = match.did;
    }
    const place = { ...subjectAt(subject, 'signature'), evidence: page.fetched.evidence };
    // It is placed under its signer, so that a DID that does not resolve is reported once.
    const verification = { ...place, parent: signer?.subject ?? subject, value };
    verifications.push(verification);
    signatures.push({ ...place, parent: verification });
  }
  const hashes = resources
    .filter(({ subject }) => (member(subject.value, 'content_hash') ?? null) !== null)
    .map(({ subject }) => factAt(subject, ['content_hash'], { resource: subject.value as JsonObject }));
  const facts = {
    signatures: { subjects: signatures },
    verifications: { subjects: verifications },
    hashes: { subjects: hashes },
  };
  return { facts, verified };
}
