import { isObject, type JsonObject, listAt, member, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { readTier, type Tier } from '../../../model/tiers.js';
import type { Fetcher } from '../../../observe/did.js';
import type { Observer } from '../../../observe/observer.js';
import { followTrustBadge, type TrustBadge } from '../../kit/badges/links.js';
import { subjectAt } from '../../kit/documents.js';

export interface Claim {
  tier: Tier;
  /** In the entry, or else in its `trust_badge` document. It is `unseen` when that document could not be observed. */
  trust?: Subject;
  trustBadge?: TrustBadge;
}

function trustOf(entry: Subject, trustBadge?: TrustBadge): Subject | undefined {
  const own = subjectAt(entry, 'trust');
  if (own.value !== undefined && own.value !== null) return own;
  const problem = trustBadge?.problem;
  if (!problem || problem.outcome === 'fail') return trustBadge?.trust;
  return { ...trustBadge.subject, value: undefined, unseen: problem };
}

export async function claimOf(entry: Subject, fetcher: Fetcher): Promise<Claim> {
  const trustBadge = await followTrustBadge(entry, fetcher);
  const trust = trustOf(entry, trustBadge);
  return { tier: readTier(member(trust?.value, 'level')) ?? 'self-declared', trust, trustBadge };
}

/** The `trust` object of each agent in the document at a URL, by DID. */
export async function publishedTrust(url: string | undefined, observer: Observer): Promise<Map<string, JsonObject>> {
  const document = url === undefined ? undefined : (await observer.fetchJson(url)).document;
  const byDid = new Map<string, JsonObject>();
  for (const agent of listAt(document?.value, 'agents')) {
    const { trust } = await claimOf({ label: '', value: agent }, observer);
    if (isObject(trust?.value)) byDid.set(textAt(agent, 'did') ?? '', trust.value);
  }
  return byDid;
}
