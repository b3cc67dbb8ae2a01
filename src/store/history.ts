import type { State } from '../model/report.js';
import type { Sql } from './statements.js';

/** What one visit saw of one profile at one target. */
export interface Sighting {
  target: number;
  state: State;
  domain: string | null;
  anchored: 0 | 1;
  dnssec: string | null;
  /** Seconds since 1970. */
  checkedAt: number;
  permalink: string | null;
  /** Negative for a check by the registry. */
  crawl: number;
  hasAgents: 0 | 1;
}

/** Newest first, over all crawls and checks. */
export function historyOf(sql: Sql, name: string, profile: string): Sighting[] {
  return sql<Sighting>(
    `SELECT history.target, state, domain, anchored, dnssec, checked_at AS checkedAt, permalink, crawl,
       EXISTS (SELECT 1 FROM agents WHERE target = history.target AND profile = profiles.profile) AS hasAgents
     FROM history CROSS JOIN profiles ON profiles.target = history.target CROSS JOIN targets ON targets.id = history.target
     WHERE history.name = ? AND profile = ? ORDER BY history.id DESC`,
  ).all(name, profile);
}

/** The latest sighting of each kind. A listing follows from these alone, so the others may be deleted. */
export function landmarksIn(history: Sighting[]) {
  return {
    latest: history[0],
    decided: history.find(({ state }) => state !== 'pending'),
    verified: history.find(({ state }) => state === 'verified'),
    published: history.find(({ domain }) => domain),
    anchored: history.find(({ anchored }) => anchored),
    offering: history.find(({ hasAgents }) => hasAgents),
  };
}

/** The sighting whose agents a listing offers. Our own trouble in reaching a publisher takes nothing away. */
function entriesOf(
  name: string,
  { decided, published, anchored }: ReturnType<typeof landmarksIn>,
): Sighting | undefined {
  // A domain is audited only once DNS has answered for it, so even an undecided audit shows whether the record has gone.
  if (decided?.anchored) return name.includes('/') || published?.anchored ? decided : undefined;
  // A file that outlives its DNS record does not come back as an entry by URL.
  return decided?.state === 'unverified' && !anchored ? decided : undefined;
}

interface Listed {
  domain: string;
  state: State;
  entries?: Sighting;
  /** What it offered when it was last seen to offer anything, if it has nothing to offer now. */
  dropped?: Sighting;
}

/** Undefined when it was never seen to publish: DNS did not say whether it does. */
export function listingFrom(name: string, history: Sighting[]): Listed | undefined {
  const landmarks = landmarksIn(history);
  const { latest, published, offering } = landmarks;
  const entries = entriesOf(name, landmarks);
  const domain = entries?.domain ?? published?.domain;
  if (!domain || !latest) return undefined;
  const state = latest.state === 'unverified' && !entries ? 'failed' : latest.state;
  const isDropped = !entries && (state === 'failed' || offering?.state !== 'pending');
  return { domain, state, entries, dropped: isDropped ? offering : undefined };
}
