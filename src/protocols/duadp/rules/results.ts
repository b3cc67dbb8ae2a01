import { quote } from '../../../base/secrets.js';
import { member, plural, textAt } from '../../../base/values.js';
import type { Rule, Ruling } from '../../../engine/facts.js';
import { fault, inconclusive, type Problem } from '../../../model/problems.js';
import { meetsTier } from '../../../model/tiers.js';
import { leaksIn } from '../../kit/leaks.js';
import { type Listing, tierWrittenIn } from '../listings.js';
import type { MeshResult, QueryFact } from '../probe/replies.js';
import { FILTERS, type Filter, minimumOf, type Query, unmetFilters } from '../query.js';
import { ATTESTATION_FORMAT, attestedText } from '../signed-text.js';

/** For each filter: the reason for a result that does not meet it, and what the result has instead. */
const FILTERED = {
  capability: ['lacks-capability', 'capabilities'],
  trust_minimum: ['below-minimum', 'claimedTier'],
  protocols: ['lacks-protocol', 'protocols'],
} as const;

/** A clean reply passes only when it could have been wrong. */
function ifExercised(isExercised: boolean, problems: Problem[]): Ruling {
  return isExercised || problems.length > 0 ? problems : undefined;
}

function mismatch(result: MeshResult, filter: Filter, query: Query): Problem {
  const [reason, field] = FILTERED[filter];
  const details = { pointer: result.pointer, found: quote(result[field]), expected: quote(query[filter]) };
  return fault(reason, `${quote(result.did)} does not meet the query's ${filter}`, details);
}

/** Each result that no peer can be blamed for meets the filter. */
export function filteredBy(filter: Filter): Rule<QueryFact> {
  return ({ query, results, decisive }) => {
    const strays = results.filter((result) => !result.isRelayed && !FILTERS[filter](result, query));
    const problems = strays.map((result) => mismatch(result, filter, query));
    return ifExercised(decisive.includes(filter), problems);
  };
}

export function relayedResultsMatch({ query, results }: QueryFact): Ruling {
  const relayed = results.filter(({ isRelayed }) => isRelayed);
  const problems = relayed.flatMap((one) => unmetFilters(one, query).map((filter) => mismatch(one, filter, query)));
  return ifExercised(relayed.length > 0, problems);
}

/** No result meets `trust_minimum` only by a claim that is disproved. */
export function claimsStand({ query, results }: QueryFact): Ruling {
  const minimum = minimumOf(query);
  const claiming = results.filter(({ claimedTier, claimUnread }) => !claimUnread && meetsTier(claimedTier, minimum));
  const problems = claiming
    .filter(({ soundTier }) => !meetsTier(soundTier, minimum))
    .map(({ did, claimedTier, soundTier, pointer }) =>
      fault('claim-disproved', `${quote(did)} claims ${claimedTier}, but can be ${soundTier} at most`, { pointer }),
    );
  return ifExercised(minimum !== 'self-declared' && claiming.length > 0, problems);
}

export function withinMaxResults({ query: { max_results: most }, count = 0, matching }: QueryFact): Ruling {
  if (count <= most) return ifExercised(matching > most, []);
  const details = { found: plural(count, 'result'), expected: `at most ${most}` };
  return fault('too-many-results', `${details.found} came back for max_results ${most}`, details);
}

export function eachDidOnce({ results }: QueryFact): Ruling {
  const seen = new Set<string>();
  const problems = results
    .filter(({ did, isListedTwice }) => !isListedTwice && seen.size === seen.add(did).size)
    .map(({ did, pointer }) => fault('duplicate', `${quote(did)} is in the reply already`, { pointer }));
  return ifExercised(seen.size > 1, problems);
}

/** No result follows one of a lower tier. A claim that is disproved may rank as claimed, or lower. */
export function rankedByTier({ results }: QueryFact): Ruling {
  const outranks = (one: MeshResult, other: MeshResult): boolean => !meetsTier(other.claimedTier, one.leastRank);
  const problems = results.flatMap((result, index) => {
    const lower = results.slice(0, index).find((earlier) => outranks(result, earlier));
    if (!lower) return [];
    const message = `${quote(result.did)} (${result.leastRank}) follows ${quote(lower.did)} (${lower.claimedTier})`;
    return fault('misranked', message, { pointer: result.pointer });
  });
  const isMixed = results.some((one) => results.some((other) => outranks(one, other)));
  return ifExercised(isMixed, problems);
}

export function replyHoldsNoSecret({ fetched, count }: QueryFact): Ruling {
  return count === undefined ? undefined : leaksIn(fetched.document?.value);
}

/** Whether a result keeps a published signature, but not what it signs. Only our own format says what that is. */
function breaksAttestation(entry: unknown, published: Listing[]): boolean {
  const attestationOf = (agent: unknown): unknown => member(agent, 'trust', 'attestation');
  const signedText = (agent: unknown): string | undefined => attestedText('', agent, attestationOf(agent));
  const signature = textAt(attestationOf(entry), 'signature');
  const originals = published.filter((listing) => {
    const attestation = attestationOf(listing.entry);
    return member(attestation, 'format') === ATTESTATION_FORMAT && member(attestation, 'signature') === signature;
  });
  return !!signature && originals.length > 0 && originals.every((one) => signedText(one.entry) !== signedText(entry));
}

function alterationsOf({ entry, did, endpoint, pointer, published }: MeshResult, unread?: string): Problem[] {
  const [first] = published;
  if (!first) {
    const message = `no document in the mesh lists ${quote(did)}`;
    if (!unread) return [fault('invented-agent', message, { pointer })];
    return [
      inconclusive('publisher-not-found', `${quote(did)} is in no document that was read; ${unread}`, { pointer }),
    ];
  }
  const problems: Problem[] = [];
  if (endpoint !== undefined && published.every((listing) => listing.endpoint !== endpoint)) {
    const details = { pointer: `${pointer}/endpoint`, found: endpoint, expected: first.endpoint };
    problems.push(fault('endpoint-changed', `${quote(did)} is published with another endpoint`, details));
  } else if (breaksAttestation(entry, published)) {
    const message = `${quote(did)} is changed in a member that its attestation signs, which breaks the signature`;
    problems.push(fault('altered-by-node', message, { pointer }));
  }
  const tier = tierWrittenIn(entry) ?? 'self-declared';
  if (published.every(({ claimedTier }) => !meetsTier(claimedTier, tier))) {
    const details = { pointer: `${pointer}/trust/level`, found: tier, expected: first.claimedTier };
    problems.push(fault('tier-raised', `${quote(did)} is published with a lower tier`, details));
  }
  return problems;
}

export function asPublished({ results, unread }: QueryFact): Ruling {
  return results.length > 0 ? results.flatMap((result) => alterationsOf(result, unread)) : undefined;
}
