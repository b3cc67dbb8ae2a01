import { canonicalUrl, parseWebUrl } from '../base/names.js';
import { distinct, remember } from '../base/values.js';
import type { Agent } from './report.js';

const MOST_PROTOCOLS = 20;
export const MOST_OTHERS = 20;

/** One of the ways in which a domain announces an agent. Each has its own endpoint, and proves its own tier. */
export type Announced = Pick<Agent, 'profile' | 'name' | 'endpoint' | 'provenTier'>;

export interface WithAnnouncements {
  /** Set when its domain announces it more than once: every way, this one first. */
  announcements?: Announced[];
}

type Named = Pick<Agent, 'profile' | 'name' | 'title' | 'type' | 'identity' | 'endpoint' | 'protocols'>;

/** "Trip Planner", "trip-planner" and "tripPlanner" are one name. */
function lettersOf(name = ''): string {
  return name
    .slice(0, 200)
    .toLowerCase()
    .replace(/[\s._-]/g, '');
}

function unescaped(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/** What endpoints have in common when they mean one service: the URL in RFC 3986's normal form, less a final slash. */
export function normalEndpoint(endpoint: string): string {
  const url = parseWebUrl(endpoint);
  if (!url) return endpoint;
  url.pathname = url.pathname.replace(/\/$/, '');
  return unescaped(canonicalUrl(url));
}

/** An agent may rightly have an endpoint for each protocol, so entries are namesakes within a protocol. */
export function namesakeKeys({ name, title, protocols }: Named): string[] {
  const spoken = distinct(protocols.slice(0, MOST_PROTOCOLS).map(lettersOf));
  const names = distinct([name, title].map(lettersOf)).filter(Boolean);
  return names.flatMap((letters) => spoken.map((protocol) => `${letters} ${protocol}`));
}

function repeatKeys({ name, type, identity, endpoint }: Named): string[] {
  return [JSON.stringify([name, type, identity]), ...(endpoint ? [JSON.stringify([name, endpoint])] : [])];
}

/** An origin has one well-known document for a protocol, and some entries give that in place of the service. */
const givesDocument = ({ endpoint = '' }: Named): boolean => /\/\.well-known\/[^/]+\.json$/.test(endpoint);

function originKeys({ endpoint = '', protocols }: Named): string[] {
  const origin = parseWebUrl(endpoint)?.origin;
  return origin ? distinct(protocols.slice(0, MOST_PROTOCOLS).map(lettersOf)).map((one) => `${origin} ${one}`) : [];
}

function sharing<T>(agents: T[], keysOf: (agent: T) => string[]): T[][] {
  const holders = new Map<string, T[]>();
  for (const agent of agents) for (const key of keysOf(agent)) remember(holders, key, (): T[] => []).push(agent);
  return [...holders.values()].filter(({ length }) => length > 1);
}

/**
 * Sorts one domain's entries into agents, keeping their order. Plain repeats are always one. Profiles name things in
 * their own ways, so a like name or a shared endpoint is enough too, unless one profile tells two of the entries apart.
 */
export function sameAgents<T extends Named>(entries: T[]): T[][] {
  const groupOf = new Map(entries.map((entry) => [entry, [entry]]));
  const groupsOf = (some: T[]): T[][] => distinct(some.map((entry) => groupOf.get(entry) as T[]));
  const join = (groups: T[][]): void => {
    const [largest = [], ...others] = groups.toSorted((a, b) => b.length - a.length);
    for (const entry of others.flat()) {
      largest.push(entry);
      groupOf.set(entry, largest);
    }
  };
  for (const repeats of sharing(entries, repeatKeys)) join(groupsOf(repeats));

  if (entries.some(({ profile }) => profile !== entries[0]?.profile)) {
    const endpointKeys = ({ endpoint }: T): string[] => (endpoint ? [normalEndpoint(endpoint)] : []);
    const joinUnlessToldApart = (groups: T[][]): void => {
      // Or a document of many repeats would cost the square of its length.
      if (groups.some(({ length }) => length > MOST_OTHERS)) return;
      const profiles = groups.flatMap((group) => distinct(group.map(({ profile }) => profile)));
      if (distinct(profiles).length === profiles.length) join(groups);
    };
    for (const alike of [...sharing(entries, namesakeKeys), ...sharing(entries, endpointKeys)])
      joinUnlessToldApart(groupsOf(alike));
    for (const neighbours of entries.some(givesDocument) ? sharing(entries, originKeys) : []) {
      const groups = groupsOf(neighbours);
      // Of several services there, nothing shows which one the document describes.
      if (groups.length === 2 && groups.some((group) => group.every(givesDocument))) joinUnlessToldApart(groups);
    }
  }
  const ordered = new Map<T[] | undefined, T[]>();
  for (const entry of entries) remember(ordered, groupOf.get(entry), (): T[] => []).push(entry);
  return [...ordered.values()];
}

/** The entry that stands for an agent, listing the others. */
export function asOne<T extends Agent>(shown: T, others: Agent[]): T & WithAnnouncements {
  // One document may have been read twice, as by its domain and by its URL.
  const ways = new Map<string, Announced>();
  for (const { profile, name, endpoint, provenTier } of [shown, ...others.slice(0, MOST_OTHERS)]) {
    const announced = { profile, name, ...(endpoint && { endpoint }), provenTier };
    remember(ways, JSON.stringify([profile, name, endpoint]), () => announced);
  }
  return ways.size > 1 ? { ...shown, announcements: [...ways.values()] } : shown;
}
