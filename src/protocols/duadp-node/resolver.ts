import { LIMITS } from '../../base/limits.js';
import { distinct, remember } from '../../base/values.js';
import { didDocument, locateDidWeb, resolutionOf } from '../../crypto/did.js';
import type { Staged, Subject } from '../../engine/facts.js';
import { type Problem, pastLimit } from '../../model/problems.js';
import { type Resolution, resolveDid } from '../../observe/did.js';
import type { Observer } from '../../observe/observer.js';
import { keysOf, readLegacyKey, type SigningKey } from './keys.js';
import { askInTurn } from './sample.js';

export interface Resolved {
  subject: Subject<Staged & { did: string }>;
  /** Not set when it was not asked for. */
  resolution?: Resolution;
  keys: SigningKey[];
}

const HOSTS_AT_ONCE = 16;

function resolved(did: string, resolution: Resolution | undefined, problem: Problem | undefined): Resolved {
  const value = { did, stages: { resolves: problem ?? null } };
  const subject = { label: did, value, evidence: resolution?.fetched?.evidence };
  return { subject, resolution, keys: resolution ? keysOf(resolution) : [] };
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
    const { problem } = one.resolution ?? {};
    return { one, problem: problem?.outcome === 'inconclusive' ? problem : undefined };
  });
  const silence = asked.at(-1)?.problem;
  const unasked = silence && { ...silence, message: `not asked, after ${silence.message}` };
  return dids.map((did, index) => asked[index]?.one ?? resolved(did, undefined, unasked));
}

/** Every DID gets an entry. Only a `did:web` costs a request, and the earlier ones have first call on the budget. */
export async function resolveAll(dids: string[], observer: Observer): Promise<Map<string, Resolved>> {
  const all: Resolved[] = [];
  const byHost = new Map<string, string[]>();
  let requests = 0;
  for (const did of distinct(dids)) {
    const host = locateDidWeb(did)?.host;
    if (!host) all.push(await resolveOne(did, observer));
    else if (++requests <= LIMITS.resourceLookups) remember(byHost, host, () => []).push(did);
    else all.push(resolved(did, undefined, pastLimit('resourceLookups', 'this DID')));
  }
  const groups = [...byHost.values()];
  for (let start = 0; start < groups.length; start += HOSTS_AT_ONCE) {
    const batch = groups.slice(start, start + HOSTS_AT_ONCE).map((group) => resolveAtHost(group, observer));
    all.push(...(await Promise.all(batch)).flat());
  }
  return new Map(all.map((one) => [one.subject.value.did, one]));
}
