import { LIMITS } from '../../../base/limits.js';
import { distinct, remember } from '../../../base/values.js';
import { didDocument, locateDidWeb, resolutionOf } from '../../../crypto/did.js';
import type { Staged, Subject } from '../../../engine/facts.js';
import { type Problem, pastLimit } from '../../../model/problems.js';
import { type Resolution, resolveDid } from '../../../observe/did.js';
import type { Observer } from '../../../observe/observer.js';
import { contentOf } from '../../kit/documents.js';
import { keysOf, readLegacyKey } from '../keys.js';
import { type ReplyFact, replySubject } from '../replies.js';
import type { KeyHolder } from '../rules/signatures.js';
import { askInTurn } from '../sample.js';

export interface Resolved extends KeyHolder {
  subject: Subject<Staged & { did: string }>;
  /** For a `did:web`: the fetch, if it gave JSON, and the document, if that is this DID's. */
  reply?: Subject<ReplyFact>;
  document?: Subject;
}

const HOSTS_AT_ONCE = 16;

function resolved(did: string, resolution: Resolution | undefined, problem: Problem | undefined): Resolved {
  const fetched = resolution?.fetched;
  const subject = { label: did, value: { did, stages: { resolves: problem ?? null } }, evidence: fetched?.evidence };
  const found = { did, subject, resolution, problem, keys: resolution ? keysOf(resolution) : [] };
  if (!fetched?.document) return found;
  const reply = replySubject(fetched, subject);
  // DUADP's rule on media types is not one for DID documents.
  reply.value.allowedTypes = [];
  return { ...found, reply, document: resolution?.document && contentOf(reply) };
}

export async function resolveOne(did: string, observer: Observer): Promise<Resolved> {
  const legacy = did.startsWith('did:key:') ? readLegacyKey(did.slice('did:key:'.length)) : undefined;
  const resolution = legacy ? resolutionOf(did, didDocument(did, legacy)) : await resolveDid(did, observer);
  return resolved(did, resolution, resolution.problem);
}

/** A host that keeps failing to answer is asked no more, or each of its DIDs would cost a timeout. */
async function resolveAtHost(dids: string[], observer: Observer): Promise<Resolved[]> {
  const asked = await askInTurn(dids, async (did) => {
    const one = await resolveOne(did, observer);
    return { one, problem: one.problem?.outcome === 'inconclusive' ? one.problem : undefined };
  });
  const silence = asked.at(-1)?.problem;
  const unasked = silence && { ...silence, message: `not asked, after ${silence.message}` };
  return dids.map((did, index) => asked[index]?.one ?? resolved(did, undefined, unasked));
}

export type KnownDids = Map<string, Resolved>;

/** Every DID gets an entry. */
export type DidResolver = (dids: string[]) => Promise<KnownDids>;

/** All calls share one budget. Only a new `did:web` draws on it, and the earlier ones have first call. */
export function didResolver(observer: Observer): DidResolver {
  const afforded = new Set<string>();
  return async (dids) => {
    const all: Resolved[] = [];
    const byHost = new Map<string, string[]>();
    for (const did of distinct(dids)) {
      const host = locateDidWeb(did)?.host;
      if (host && afforded.size < LIMITS.resourceLookups) afforded.add(did);
      if (!host) all.push(await resolveOne(did, observer));
      else if (afforded.has(did)) remember(byHost, host, () => []).push(did);
      else all.push(resolved(did, undefined, pastLimit('resourceLookups', 'this DID')));
    }
    const groups = [...byHost.values()];
    for (let start = 0; start < groups.length; start += HOSTS_AT_ONCE) {
      const batch = groups.slice(start, start + HOSTS_AT_ONCE).map((group) => resolveAtHost(group, observer));
      all.push(...(await Promise.all(batch)).flat());
    }
    return new Map(all.map((one) => [one.did, one]));
  };
}
