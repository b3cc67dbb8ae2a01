import { UsageError } from '../../base/errors.js';
import { isAtOrUnder, normaliseDomain } from '../../base/names.js';
import { maskSecrets, quote } from '../../base/secrets.js';
import { parseTime } from '../../base/time.js';
import { compareText, distinct } from '../../base/values.js';
import type { Agent, State } from '../../model/report.js';
import { meetsTier, provenAt, readTier, TIERS, type Tier } from '../../model/tiers.js';
import { readCrawls } from '../reader.js';
import { candidatesFor, claimsTo, type Match } from './candidates.js';
import { outranks } from './identity.js';

export interface SearchQuery {
  /** The SQLite file of a crawl. */
  db: string;
  /** Words that must all occur in the name, title, description, capabilities or domain. It has no operators. */
  text?: string;
  /** An entry must have every one of these. */
  capability?: string | string[];
  /** What the agent speaks, such as `mcp` or `a2a`, or the profile that it was found through, such as `agentroot`. */
  protocol?: string;
  /** The record type: `agent`, `mcp`, `skill` and so on. */
  type?: string;
  /** Only publishers at or under this domain. */
  domain?: string;
  /** The lowest tier that was proven. What an entry claims never counts. */
  minTier?: Tier;
  /** Also give, last, the entries of publishers that failed their audit or have vanished. */
  includeFailed?: boolean;
  /** The RFC 3339 time at which proofs must still hold. Default: now. */
  at?: string;
  /** Default: no limit. */
  limit?: number;
}

/** An agent, with the domain that answers for it and that publisher's state. */
export interface FoundAgent extends Agent {
  domain: string;
  state: State;
}

/** Best first. */
const STATES: State[] = ['verified', 'unverified', 'pending', 'failed'];

const LONGEST_TEXT = 1000;

function refuse(message: string): never {
  throw new UsageError(message);
}

function filterFor({ capability = [], protocol, type, domain, minTier, includeFailed }: SearchQuery) {
  const has = (values: string[], wanted: string | undefined): boolean =>
    wanted === undefined || values.some((value) => value.toLowerCase() === wanted.trim().toLowerCase());
  const under =
    domain === undefined ? '' : (normaliseDomain(domain.trim()) ?? refuse(`${quote(domain)} is not a domain name`));
  const least = readTier(minTier ?? TIERS[0]) ?? refuse(`${quote(minTier)} is not a tier; use ${TIERS.join(', ')}`);
  return ({ agent, domain, hasFailed }: Match): boolean =>
    (includeFailed === true || !hasFailed) &&
    meetsTier(agent.provenTier, least) &&
    isAtOrUnder(domain, under) &&
    has([agent.type], type) &&
    has([agent.profile, ...agent.protocols], protocol) &&
    [capability].flat().every((wanted) => has(agent.capabilities, wanted));
}

function byTrust(a: Match, b: Match): number {
  return (
    Number(a.hasFailed) - Number(b.hasFailed) ||
    TIERS.indexOf(b.agent.provenTier) - TIERS.indexOf(a.agent.provenTier) ||
    STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
    a.score - b.score ||
    compareText(a.domain, b.domain) ||
    compareText(a.agent.name, b.agent.name) ||
    compareText(a.agent.profile, b.agent.profile)
  );
}

/**
 * Keeps the first entry of an agent that one domain publishes several times, as through two profiles. One that is
 * verified by DNS is dropped only for another such.
 */
function withoutRepeats(ranked: Match[]): Match[] {
  const keysOf = ({ domain, agent: { name, type, identity, endpoint } }: Match): string[] => [
    JSON.stringify([domain, name, type, identity]),
    ...(endpoint ? [JSON.stringify([domain, name, endpoint])] : []),
  ];
  const seen = new Set<string>();
  const isFirst = (candidate: Match): boolean => {
    const keys = keysOf(candidate);
    if (keys.some((key) => seen.has(key))) return false;
    for (const key of keys) seen.add(key);
    return true;
  };
  const isSound = ({ anchored, hasFailed }: Match): number => Number(anchored && !hasFailed);
  const kept = new Set(ranked.toSorted((a, b) => isSound(b) - isSound(a)).filter(isFirst));
  return ranked.filter((candidate) => kept.has(candidate));
}

function masked<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, item) => (typeof item === 'string' ? maskSecrets(item) : item));
}

/** Finds agents in a crawl database, the most trusted first. It uses no network. */
export async function search(query: SearchQuery): Promise<FoundAgent[]> {
  const { db, text = '', at, limit, includeFailed = false } = query;
  if (text.length > LONGEST_TEXT) refuse(`the search text is over ${LONGEST_TEXT} characters`);
  if (limit !== undefined && !(Number.isInteger(limit) && limit > 0)) refuse('the limit is a whole number, 1 or more');
  const now =
    at === undefined
      ? Date.now()
      : (parseTime(at) ?? refuse(`${quote(at)} is not an RFC 3339 time, such as 2026-01-31T12:00:00Z`));
  const isWanted = filterFor(query);

  return readCrawls(db, (reader) => {
    const wanted = candidatesFor(reader, text, includeFailed)
      .map((candidate) => ({ ...candidate, agent: provenAt(now, candidate.agent) }))
      .filter(isWanted);
    const claims = claimsTo(reader, distinct(wanted.map(({ identity }) => identity)));
    const rightful = wanted.filter((one) => !claims.get(one.identity)?.some((rival) => outranks(rival, one)));
    return withoutRepeats(rightful.sort(byTrust))
      .slice(0, limit)
      .map(({ agent, domain, state, hasFailed }) => masked({ ...agent, domain, state: hasFailed ? 'failed' : state }));
  });
}
