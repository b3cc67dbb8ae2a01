import { countUp, distinct, pointerTo, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Tier } from '../../../model/tiers.js';
import type { Fetched } from '../../../observe/fetch.js';
import { byDid, higherTier, type Listing, listingOf, lowerTier, tierWrittenIn } from '../listings.js';
import { type Filter, minimumOf, type Query, unmetFilters } from '../query.js';
import type { MeshAnswer } from './ask.js';
import type { Neighbours } from './neighbours.js';
import type { Planned } from './plan.js';

/** A registry may have a ceiling of its own on results. A reply as long as this may have met it. */
const POSSIBLE_CEILING = 10;
/** Results compared with what is published, in one reply. */
const RESULTS_READ = 1000;

export interface MeshResult extends Listing {
  pointer: string;
  /** What the node and its peers list under its DID. */
  published: Listing[];
  /** Whether a peer may be to blame for it. */
  isRelayed: boolean;
  /** The lowest tier at which the node may rank it. It may have found a peer's claim false, as we have not. */
  leastRank: Tier;
  /** Whether one document lists its DID twice, which is that document's fault. */
  isListedTwice: boolean;
}

export interface QueryFact extends Planned, Pick<Neighbours, 'unread'> {
  fetched: Fetched;
  federate: boolean;
  count?: number;
  results: MeshResult[];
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

function resultOf(entry: unknown, pointer: string, { federate }: Query, known: Published): MeshResult {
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
    published: [...ours, ...theirs],
    isRelayed: !isOwn && (federate || theirs.length > 0),
    isListedTwice: twice.has(given.did),
  };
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

export function didsIn({ results = [] }: Pick<MeshAnswer, 'results'>): string[] {
  return results.slice(0, RESULTS_READ).flatMap((result) => textAt(result, 'did') ?? []);
}

/** A second copy shows that a DID is repeated. Each further one would cost as much as all that is published under it. */
function entriesIn({ results = [], path }: MeshAnswer): { entry: unknown; pointer: string }[] {
  const copies = new Map<string, number>();
  return results.slice(0, RESULTS_READ).flatMap((entry, index) => {
    const did = textAt(entry, 'did');
    return did && countUp(copies, did) <= 2 ? { entry, pointer: pointerTo(...path, index) } : [];
  });
}

function believedTiers(answers: MeshAnswer[]): Map<string, Tier> {
  const believed = new Map<string, Tier>();
  for (const answer of answers) {
    const minimum = minimumOf(answer.query);
    for (const did of didsIn(answer)) believed.set(did, higherTier(minimum, believed.get(did) ?? minimum));
  }
  return believed;
}

/** Sets each reply beside what the node and its peers publish. */
export function querySubjects(
  answers: (MeshAnswer & Planned)[],
  known: { own: Listing[]; neighbours: Neighbours; document?: Subject; now: number },
): Subject<QueryFact>[] {
  const { own, neighbours, now } = known;
  const repeats = [own, ...neighbours.documents].flatMap((agents) =>
    [...byDid(agents)].flatMap(([did, listings]) => (listings.length > 1 ? did : [])),
  );
  const published = {
    own: byDid(own),
    peers: byDid(neighbours.documents.flat()),
    twice: new Set(repeats),
    believed: believedTiers(answers),
    unread: neighbours.unread,
    now,
  };
  const returnedEver = new Set(answers.flatMap(didsIn));
  const findable = own.filter(({ did }) => returnedEver.has(did) && !published.twice.has(did));

  return answers.map((answer) => {
    const { query, mayBeRefused, fetched, results: all } = answer;
    const unmet = all ? findable.map((agent) => unmetFilters(agent, query)) : [];
    const returned = didsIn(answer);
    const value: QueryFact = {
      query,
      mayBeRefused,
      fetched,
      federate: query.federate,
      count: all?.length,
      results: entriesIn(answer).map(({ entry, pointer }) => resultOf(entry, pointer, query, published)),
      decisive: distinct(unmet.filter((filters) => filters.length === 1).flat()),
      matching: unmet.filter((filters) => filters.length === 0).length,
      expected: all && expectedIn(query, returned, own, published),
      returned,
      unread: neighbours.unread,
    };
    const source = fetched.document && { document: fetched.document, pointer: '' };
    const label = `POST ${fetched.url} ${JSON.stringify(query)}`;
    return { label, value, parent: known.document, source, evidence: fetched.evidence };
  });
}
