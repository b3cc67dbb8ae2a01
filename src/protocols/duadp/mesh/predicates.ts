import { quote } from '../../../base/secrets.js';
import { plural } from '../../../base/values.js';
import { NOT_APPLICABLE, type Predicate } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Reason } from '../../../model/reasons.js';
import { meetsTier, readTier } from '../../../model/tiers.js';
import { FILTERS, type Filter, type Query, unmetFilters } from './query.js';
import type { QueryFact, Result } from './replies.js';

/** A clean reply passes only when it could have been wrong. */
function ifExercised(isExercised: boolean, problems: Problem[]): Problem[] | typeof NOT_APPLICABLE {
  return isExercised || problems.length > 0 ? problems : NOT_APPLICABLE;
}

function mismatch(result: Result, filter: Filter, query: Query): Problem {
  const [reason, has] = {
    capability: ['lacks-capability', result.capabilities],
    trust_minimum: ['below-minimum', result.claimedTier],
    protocols: ['lacks-protocol', result.protocols],
  }[filter];
  const details = { pointer: result.pointer, found: quote(has), expected: quote(query[filter]) };
  return fault(reason as Reason, `${quote(result.did)} does not meet the query's ${filter}`, details);
}

const filteredBy = (filter: Filter): Predicate<QueryFact> => ({
  about: `Each result that no peer can be blamed for meets the query's \`${filter}\`.`,
  reads: ['query', 'results', 'decisive'],
  test({ query, results, decisive }) {
    const strays = results.filter((result) => !result.isRelayed && !FILTERS[filter](result, query));
    return ifExercised(
      decisive.includes(filter),
      strays.map((result) => mismatch(result, filter, query)),
    );
  },
});

const relayedMatch: Predicate<QueryFact> = {
  about: 'Each result from a peer meets the whole query.',
  reads: ['query', 'results'],
  test({ query, results }) {
    const relayed = results.filter(({ isRelayed }) => isRelayed);
    return ifExercised(
      relayed.length > 0,
      relayed.flatMap((result) => unmetFilters(result, query).map((filter) => mismatch(result, filter, query))),
    );
  },
};

const claimsStand: Predicate<QueryFact> = {
  about: 'No result meets `trust_minimum` only by a claim that is disproved.',
  reads: ['query', 'results'],
  test({ query, results }) {
    const minimum = readTier(query.trust_minimum) ?? 'self-declared';
    const claiming = results.filter(({ claimedTier, claimUnread }) => !claimUnread && meetsTier(claimedTier, minimum));
    const problems = claiming
      .filter(({ soundTier }) => !meetsTier(soundTier, minimum))
      .map(({ did, claimedTier, soundTier, pointer }) =>
        fault('claim-disproved', `${quote(did)} claims ${claimedTier}, but can be ${soundTier} at most`, { pointer }),
      );
    return ifExercised(minimum !== 'self-declared' && claiming.length > 0, problems);
  },
};

const withinMaximum: Predicate<QueryFact> = {
  about: 'The reply holds no more than `max_results`.',
  reads: ['query', 'count', 'matching'],
  test({ query: { max_results: most }, count = 0, matching }) {
    const details = { found: plural(count, 'result'), expected: `at most ${most}` };
    const excess = fault('too-many-results', `${details.found} came back for max_results ${most}`, details);
    return ifExercised(matching > most, count > most ? [excess] : []);
  },
};

const eachOnce: Predicate<QueryFact> = {
  about: 'No `did` is in the reply twice.',
  reads: ['results'],
  test({ results }) {
    const seen = new Set<string>();
    const repeats = results.filter(({ did, isListedTwice }) => !isListedTwice && seen.size === seen.add(did).size);
    return ifExercised(
      seen.size > 1,
      repeats.map(({ did, pointer }) => fault('duplicate', `${quote(did)} is in the reply already`, { pointer })),
    );
  },
};

const ranked: Predicate<QueryFact> = {
  about: 'No result follows one of a lower tier. A claim that is disproved may rank as claimed, or lower.',
  reads: ['results'],
  test({ results }) {
    const outranks = (one: Result, other: Result): boolean => !meetsTier(other.claimedTier, one.leastRank);
    const problems = results.flatMap((result, index) => {
      const lower = results.slice(0, index).find((earlier) => outranks(result, earlier));
      if (!lower) return [];
      const message = `${quote(result.did)} (${result.leastRank}) follows ${quote(lower.did)} (${lower.claimedTier})`;
      return fault('misranked', message, { pointer: result.pointer });
    });
    return ifExercised(
      results.some((one) => results.some((other) => outranks(one, other))),
      problems,
    );
  },
};

export const MESH_PREDICATES: Record<string, Predicate> = {
  'filtered-by-capability': filteredBy('capability'),
  'filtered-by-trust': filteredBy('trust_minimum'),
  'filtered-by-protocol': filteredBy('protocols'),
  'relayed-results-match': relayedMatch,
  'claims-stand': claimsStand,
  'within-max-results': withinMaximum,
  'each-did-once': eachOnce,
  'ranked-by-tier': ranked,
};
