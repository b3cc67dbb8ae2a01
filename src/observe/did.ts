import { quote } from '../base/secrets.js';
import { isObject, member } from '../base/values.js';
import { type DidKeys, didDocument, isDid, locateDidWeb, resolutionOf } from '../crypto/did.js';
import { readMultikey, UNSUPPORTED_KEY } from '../crypto/key-formats.js';
import { about, fault, inconclusive, type Problem } from '../model/problems.js';
import type { Fetched } from './fetch.js';
import type { Observer } from './observer.js';

export type Fetcher = Pick<Observer, 'fetchJson'>;

export interface Resolution extends DidKeys {
  /** For a `did:web`: the fetch of its document. */
  fetched?: Fetched;
}

function failed(did: string, problem: Problem, fetched?: Fetched): Resolution {
  return { did, fetched, problem, methods: { verificationMethod: [], assertionMethod: [], authentication: [] } };
}

function resolveKey(did: string): Resolution {
  const { key, problem } = readMultikey(did.slice('did:key:'.length));
  if (key) return resolutionOf(did, didDocument(did, key));
  return failed(did, problem.reason === UNSUPPORTED_KEY ? { ...problem, outcome: 'inconclusive' } : problem);
}

async function resolveWeb(did: string, observer: Fetcher): Promise<Resolution> {
  const url = locateDidWeb(did)?.url;
  if (!url) return failed(did, fault('malformed-did', `${quote(did)} names no domain and path`));
  const fetched = await observer.fetchJson(url);
  const refuse = (problem: Problem): Resolution => failed(did, about(url, problem), fetched);
  if (!fetched.document) return refuse(fetched.problem ?? fault('invalid-json', 'this is not JSON'));
  const { value } = fetched.document;
  if (!isObject(value) || value.id !== did) {
    const details = { found: quote(member(value, 'id')), expected: quote(did) };
    return refuse(fault('did-mismatch', `the document's "id" is ${details.found}, not this DID`, details));
  }
  const [duplicate] = fetched.document.duplicateKeys();
  if (duplicate) return refuse(fault('duplicate-key', `${quote(duplicate)} is written twice`));
  return { ...resolutionOf(did, value), fetched };
}

/** Resolves a `did:key` by itself, and a `did:web` through the observer, so that it is guarded, recorded and replayed. */
export async function resolveDid(did: string, observer: Fetcher): Promise<Resolution> {
  if (!isDid(did)) return failed(did, fault('malformed-did', `${quote(did)} is not a DID`));
  if (did.startsWith('did:key:')) return resolveKey(did);
  if (did.startsWith('did:web:')) return resolveWeb(did, observer);
  return failed(
    did,
    inconclusive('unsupported-did-method', `only did:key and did:web are resolved, not ${quote(did)}`),
  );
}
