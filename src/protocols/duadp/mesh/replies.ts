import { quote } from '../../../base/secrets.js';
import { distinct, member, pointerTo, textAt } from '../../../base/values.js';
import type { Staged, Subject } from '../../../engine/facts.js';
import { fault, type Problem, unobserved } from '../../../model/problems.js';
import { meetsTier, readTier, type Tier } from '../../../model/tiers.js';
import { leaksIn } from '../../kit/leaks.js';
import { ATTESTATION_FORMAT, attestedText } from '../trust/signed-text.js';
import { byDid, higherTier, type Listing, listingOf, lowerTier, tierWrittenIn } from './listings.js';
import type { Neighbours } from './neighbours.js';
import { type Answer, type Filter, labelOf, type Query, unmetFilters } from './query.js';

/** A registry may have a ceiling of its own on results. A reply as long as this may have met it. */
const POSSIBLE_CEILING = 10;
/** Results compared with what is published, in one reply. */
const RESULTS_READ = 1000;

export interface Result extends Listing {
  pointer: string;
  /** Whether a peer may be to blame for it. */
  isRelayed: boolean;
  /** The lowest tier at which the node may rank it. It may have found a peer's claim false, as we have not. */
  leastRank: Tier;
  /** Whether one document lists its DID twice, which is that document's fault. */
  isListedTwice: boolean;
}

export interface QueryFact extends Staged {
  query: Query;
  federate: boolean;
  count?: number;
  results: Result[];
  /** The filters that alone keep out some agent which other replies show that the registry knows. */
  decisive: Filter[];
  /** How many of those agents match. */
  matching: number;
  /** The node's own agents that the reply has to hold. */
  expected?: string[];
  returned: string[];
}

interface Published {
  own: Map<string, Listing[]>;
  peers: Map<string, Listing[]>;
  twice: Set<string>;
  /** The highest `trust_minimum` for which the node returned each DID. */
  believed: Map<string, Tier>;
  unread?: string;
  now: number;
}

function resultOf(entry: unknown, pointer: string, { federate }: Query, known: Published): Result {
  const { own, peers, twice, believed, now } = known;
  const given = listingOf(entry, now);
  const [ours = [], theirs = []] = [own.get(given.did), peers.get(given.did)];
  const isOwn = ours.length > 0 && (!federate || (theirs.length === 0 && given.endpoint === ours[0]?.endpoint));
  const published = isOwn ? ours : [...ours, ...theirs];
  // A node knows its own agents' claims. Of another's it knows only what the peer told it.
  const views = isOwn && !federate ? published : [given, ...published];
  const claims = tierWrittenIn(entry) === undefined && published.length > 0 ? published : views;
  const soundTier = (isOwn ? published : views).map((view) => view.soundTier).reduce(lowerTier);
  return {
    ...given,
    capabilities: distinct([given, ...published].flatMap(({ capabilities }) => capabilities)),
    protocols: distinct([given, ...published].flatMap(({ protocols }) => protocols)),
    claimedTier: claims.map(({ claimedTier }) => claimedTier).reduce(higherTier),
    soundTier,
    leastRank: isOwn ? soundTier : lowerTier(soundTier, believed.get(given.did) ?? 'self-declared'),
    claimUnread: claims.some(({ claimUnread }) => claimUnread),
    pointer,
    isRelayed: !isOwn && (federate || theirs.length > 0),
    isListedTwice: twice.has(given.did),
  };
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

function alterationsOf(entry: unknown, pointer: string, { own, peers, unread }: Published): Problem[] {
  const did = textAt(entry, 'did') ?? '';
  const published = [...(own.get(did) ?? []), ...(peers.get(did) ?? [])];
  const [first] = published;
  if (!first) {
    const message = `no document in the mesh lists ${quote(did)}`;
    if (!unread) return [fault('invented-agent', message, { pointer })];
    return [unobserved('publisher-not-found', `${quote(did)} is in no document that was read; ${unread}`, { pointer })];
  }
  const problems: Problem[] = [];
  const endpoint = textAt(entry, 'endpoint');
  if (endpoint !== undefined && published.every((listing) => listing.endpoint !== endpoint)) {
    const details = { pointer: `${pointer}/endpoint`, found: endpoint, expected: first.endpoint };
    problems.push(fault('endpoint-changed', `${quote(did)} is published with another endpoint`, details));
  } else if (breaksAttestation(entry, published)) {
    const message = `${quote(did)} is changed in a member that its attestation signs, which breaks the signature`;
    problems.push(fault('altered-by-node', message, { pointer }));
  }
  const tier: Tier = tierWrittenIn(entry) ?? 'self-declared';
  if (published.every(({ claimedTier }) => !meetsTier(claimedTier, tier))) {
    const details = { pointer: `${pointer}/trust/level`, found: tier, expected: first.claimedTier };
    problems.push(fault('tier-raised', `${quote(did)} is published with a lower tier`, details));
  }
  return problems;
}

function expectedIn(query: Query, returned: string[], own: Listing[], known: Published): string[] | undefined {
  const due = own.filter(
    (agent) => agent.isActive && unmetFilters({ ...agent, claimedTier: agent.soundTier }, query).length === 0,
  );
  // Agents that nobody publishes take no room from the node's own.
  const real = returned.filter((did) => known.unread || known.own.has(did) || known.peers.has(did));
  const mayBeCut = (query.federate ? returned : real).length >= Math.min(query.max_results, POSSIBLE_CEILING);
  const dids = due.map(({ did }) => did).filter((did) => !mayBeCut || returned.includes(did));
  return dids.length > 0 ? dids : undefined;
}

export function didsIn({ results = [] }: Pick<Answer, 'results'>): string[] {
  return results.slice(0, RESULTS_READ).flatMap((result) => textAt(result, 'did') ?? []);
}

/** A second copy shows that a DID is repeated. Each further one would cost as much as all that is published under it. */
function entriesIn({ results = [], path }: Answer): { entry: unknown; pointer: string }[] {
  const copies = new Map<string, number>();
  return results.slice(0, RESULTS_READ).flatMap((entry, index) => {
    const did = textAt(entry, 'did');
    if (!did) return [];
    const earlier = copies.get(did) ?? 0;
    copies.set(did, earlier + 1);
    return earlier < 2 ? { entry, pointer: pointerTo(...path, index) } : [];
  });
}

function believedTiers(answers: Answer[]): Map<string, Tier> {
  const believed = new Map<string, Tier>();
  for (const answer of answers) {
    const minimum = readTier(answer.query.trust_minimum) ?? 'self-declared';
    for (const did of didsIn(answer)) believed.set(did, higherTier(minimum, believed.get(did) ?? minimum));
  }
  return believed;
}

/** Sets each reply beside what the node and its peers publish. */
export function querySubjects(
  answers: Answer[],
  known: { own: Listing[]; neighbours: Neighbours; document?: Subject; now: number },
): Subject<QueryFact>[] {
  const { own, neighbours, now } = known;
  const repeats = [own, ...neighbours.documents].flatMap((agents) =>
    [...byDid(agents)].flatMap(([did, listings]) => (listings.length > 1 ? did : [])),
  );
  const peers = byDid(neighbours.documents.flat());
  const published = {
    own: byDid(own),
    peers,
    twice: new Set(repeats),
    believed: believedTiers(answers),
    unread: neighbours.unread,
    now,
  };
  const returnedEver = new Set(answers.flatMap(didsIn));
  const findable = own.filter(({ did }) => returnedEver.has(did) && !published.twice.has(did));

  return answers.map((answer) => {
    const { query, fetched, problem, results: all } = answer;
    const entries = entriesIn(answer);
    const unmet = all ? findable.map((agent) => unmetFilters(agent, query)) : [];
    const returned = didsIn(answer);
    const alterations = entries.flatMap(({ entry, pointer }) => alterationsOf(entry, pointer, published));
    const value: QueryFact = {
      query,
      federate: query.federate,
      count: all?.length,
      results: entries.map(({ entry, pointer }) => resultOf(entry, pointer, query, published)),
      decisive: distinct(unmet.filter((filters) => filters.length === 1).flat()),
      matching: unmet.filter((filters) => filters.length === 0).length,
      expected: all && expectedIn(query, returned, own, published),
      returned,
      stages: {
        answered: problem ?? null,
        published: entries.length > 0 ? alterations : undefined,
        secrets: all && leaksIn(fetched.document?.value),
      },
    };
    const source = fetched.document && { document: fetched.document, pointer: '' };
    return { label: labelOf(answer), value, parent: known.document, source, evidence: fetched.evidence };
  });
}
