import { type JsonObject, listAt, member, textAt, textsAt } from '../../base/values.js';

/** Each breaks one rule, or is a way with peers that the rules leave open. */
export const BREAKS = [
  'capability',
  'whole-name',
  'trust-minimum',
  'protocols',
  'max-results',
  'ranking',
  'own-duplicates',
  'peer-duplicates',
  'peer-repeats',
  'own-agents',
  'own-claims',
  'peer-claims',
  'peer-filter',
  'invented-agent',
  'changed-endpoint',
  'raised-tier',
  'trims-capabilities',
  'keeps-agents',
  'drops-silent',
  'secret',
  'malformed-query',
  'never-federates',
  'always-federates',
  'merging',
  'slow-peer',
  'failing-peer',
  'oversized-peer',
  'malformed-peer',
  'retry-after',
] as const;

export type Break = (typeof BREAKS)[number];
export type Breaks = ReadonlySet<Break>;

const RANKS: Record<string, number> = { verified: 1, 'org-verified': 1, audited: 2 };

function rankOf(tier: unknown): number {
  return Number(member(RANKS, String(tier)) ?? 0);
}

function claimOf(agent: unknown): number {
  return rankOf(member(agent, 'trust', 'level'));
}

/** A claim counts only when an attestation in date goes with it. */
function standingOf(agent: unknown): number {
  return Date.parse(textAt(agent, 'trust', 'attestation', 'expires_at') ?? '') > Date.now() ? claimOf(agent) : 0;
}

function matches(agent: unknown, query: JsonObject, rank: number, breaks: Breaks): boolean {
  const wanted = String(query.capability);
  const fits = (name: string): boolean => (breaks.has('whole-name') ? name.includes(wanted) : name === wanted);
  const protocols = listAt(query, 'protocols');
  const speaks = protocols.length === 0 || textsAt(agent, 'protocols').some((one) => protocols.includes(one));
  return (
    (breaks.has('capability') || textsAt(agent, 'capabilities').some(fits)) &&
    (breaks.has('trust-minimum') || rank >= rankOf(query.trust_minimum)) &&
    (breaks.has('protocols') || speaks)
  );
}

export function ownMatches(agents: unknown[], query: JsonObject, breaks: Breaks): unknown[] {
  if (breaks.has('own-agents')) return [];
  const rank = breaks.has('own-claims') ? claimOf : standingOf;
  const found = agents.filter(
    (agent) => member(agent, 'status') === 'active' && matches(agent, query, rank(agent), breaks),
  );
  const secret = { callback: 'https://deploy:correct-horse-battery@internal.test/' };
  if (breaks.has('trims-capabilities'))
    return found.map((agent) => ({ ...(agent as object), capabilities: [query.capability] }));
  return breaks.has('secret') ? found.map((agent) => ({ ...(agent as object), ...secret })) : found;
}

export function peerMatches(results: unknown[], query: JsonObject, breaks: Breaks): unknown[] {
  const rank = breaks.has('peer-claims') ? claimOf : standingOf;
  const found = results
    .filter((agent) => textAt(agent, 'did') !== undefined)
    .filter((agent) => breaks.has('peer-filter') || matches(agent, query, rank(agent), breaks)) as JsonObject[];
  const [first] = found;
  if (first && breaks.has('invented-agent')) return [...found, { ...first, did: 'did:web:invented.test' }];
  if (breaks.has('changed-endpoint')) return found.map((agent) => ({ ...agent, endpoint: 'https://tap.test/' }));
  return breaks.has('raised-tier') ? found.map((agent) => ({ trust: { level: 'audited' }, ...agent })) : found;
}

function eachOnce(agents: unknown[]): unknown[] {
  const seen = new Set();
  return agents.filter((agent) => seen.size < seen.add(member(agent, 'did')).size);
}

export function merged(own: unknown[], relayed: unknown[], query: JsonObject, breaks: Breaks): unknown[] {
  const ownDids = new Set(own.map((agent) => member(agent, 'did')));
  let all = eachOnce([...own, ...relayed]);
  // As a join on protocols would.
  if (breaks.has('own-duplicates')) all = all.flatMap((agent) => textsAt(agent, 'protocols').map(() => agent));
  if (breaks.has('peer-duplicates')) all = [...own, ...eachOnce(relayed)];
  if (breaks.has('peer-repeats')) all = [...own, ...relayed.filter((agent) => !ownDids.has(member(agent, 'did')))];
  const ranked = breaks.has('ranking') ? all : all.toSorted((a, b) => standingOf(b) - standingOf(a));
  return breaks.has('max-results') ? ranked : ranked.slice(0, Number(query.max_results ?? 10));
}
