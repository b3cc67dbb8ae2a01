import { createHash } from 'node:crypto';
import { canonicalJson } from '../../base/canonical.js';
import { unlessThrown } from '../../base/errors.js';
import { isObject, type JsonObject, jsonIn, listAt, member, textAt } from '../../base/values.js';
import type { FactsOf, Subject } from '../../engine/facts.js';
import type { Problem } from '../../model/problems.js';
import { type Fetcher, resolveDid } from '../../observe/did.js';
import type { Fetched } from '../../observe/fetch.js';
import { derivedFrom, subjectAt } from '../kit/documents.js';
import { without } from '../kit/entries.js';
import type { Collecting } from '../kit/protocol.js';
import { TrustFetcher } from '../kit/trust-documents.js';
import { fetchArtifacts } from './artifacts.js';
import type { COLLECTIONS } from './collections.js';
import { publisherOf } from './identifiers.js';
import type { Manifest } from './read.js';
import { type DigestFact, followsProfile, type SignatureFact } from './signature-rules.js';

/** The method that a DID document lets make assertions under `kid`. */
function assertionMethodOf(document: JsonObject, did: string, kid: string): unknown {
  const isNamed = (id: unknown): boolean => id === kid || (typeof id === 'string' && did + id === kid);
  const named = (list: string): unknown => listAt(document, list).find((item) => isNamed(textAt(item, 'id') ?? item));
  const listed = named('assertionMethod');
  return typeof listed === 'string' ? named('verificationMethod') : listed;
}

async function verifies(manifest: JsonObject, jwk: unknown): Promise<boolean> {
  const { compactVerify, importJWK } = await import('jose');
  const payload = canonicalJson(without(manifest, ['signature']));
  if (payload === undefined || !isObject(jwk)) return false;
  const attached = String(manifest.signature).replace('..', `.${Buffer.from(payload).toString('base64url')}.`);
  try {
    await compactVerify(attached, await importJWK(jwk, 'ES256'), { algorithms: ['ES256'] });
    return true;
  } catch {
    return false;
  }
}

async function signatureOf({ subject, item }: Manifest, fetcher: Fetcher): Promise<Subject<SignatureFact>> {
  const manifest = subject.value as JsonObject;
  const encoded = /^([\w-]+)\.\.[\w-]+$/.exec(textAt(manifest, 'signature') ?? '')?.[1];
  const entry = item?.subject.value;
  const header = encoded && jsonIn(Buffer.from(encoded, 'base64url').toString());
  const fact: SignatureFact = { manifest, entry, header, publisher: publisherOf(textAt(entry, 'identifier')) };
  // Only the publisher profile says which key counts.
  if (followsProfile(fact) !== null) return derivedFrom(subject, fact);
  const did = String(manifest.identity);
  const { document, problem, fetched } = await resolveDid(did, fetcher);
  const method = document && assertionMethodOf(document, did, String(member(header, 'kid')));
  const isVerified = await verifies(manifest, member(method, 'publicKeyJwk'));
  return { ...derivedFrom(subject, { ...fact, key: { problem, method, isVerified } }), evidence: fetched?.evidence };
}

/** The body need not be JSON. */
function bytesOf({ response, problem, stoppedAt }: Fetched): { bytes?: Buffer; problem?: Problem } {
  return problem && stoppedAt !== 'syntax' ? { problem } : { bytes: response?.body };
}

function digestOf({ subject, item }: Manifest, fetched?: Fetched): Subject<DigestFact> {
  const at = subjectAt(subject, 'subject', 'digest');
  const stated = String(at.value);
  const [algorithm = ''] = stated.split(':');
  const { bytes, problem } = fetched ? bytesOf(fetched) : { bytes: canonicalJson(member(item?.subject.value, 'data')) };
  const hex = bytes === undefined ? undefined : unlessThrown(() => createHash(algorithm).update(bytes).digest('hex'));
  return { ...derivedFrom(at, { stated, actual: hex && `${algorithm}:${hex}`, problem }), evidence: fetched?.evidence };
}

/** Verifies the signed trust manifests. They prove no tier, so a client does without this. */
export async function signatureFacts(context: Collecting, manifests: Manifest[]): Promise<FactsOf<typeof COLLECTIONS>> {
  const signed = manifests.filter(({ subject }) => member(subject.value, 'signature') !== undefined);
  const bound = signed.filter(({ subject, item }) => item && textAt(subject.value, 'subject', 'digest'));
  const fetcher = new TrustFetcher(context);
  const [signatures, artifacts] = await Promise.all([
    Promise.all(signed.map((manifest) => signatureOf(manifest, fetcher))),
    fetchArtifacts(
      bound.flatMap(({ item }) => item ?? []),
      context.observer,
    ),
  ]);
  return {
    trustSignatures: { subjects: signatures },
    digests: { subjects: bound.map((one) => digestOf(one, one.item && artifacts.get(one.item))) },
  };
}
