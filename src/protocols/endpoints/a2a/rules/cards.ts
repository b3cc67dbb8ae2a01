import { parseUrl } from '../../../../base/names.js';
import { quote } from '../../../../base/secrets.js';
import { remember } from '../../../../base/values.js';
import type { PredicateContext, Ruling } from '../../../../engine/facts.js';
import { about, fault, type Problem } from '../../../../model/problems.js';
import type { Fetched } from '../../../../observe/fetch.js';
import type { Addressed } from '../../../kit/address.js';
import { documentProblem } from '../../refusals.js';

export const CURRENT_PATH = '/.well-known/agent-card.json';
export const OLDER_PATH = '/.well-known/agent.json';

export interface Place {
  url: string;
  fetched: Fetched;
}

export interface CardSearchFact extends Addressed {
  /** Each place that was asked in vain. */
  misses?: Place[];
  /** With no fetch when a profile has read the card. */
  found?: Pick<Place, 'url'> & Partial<Place>;
  cardUrl?: string;
  firstBytes?: string;
}

export interface CardEndpointFact {
  url: string;
  addresses: string[];
  isBorrowed: boolean;
}

const NOT_A_CARD = fault(
  'not-a-card',
  'this is JSON, but not an A2A card: it has no skills, interfaces or input modes',
);

function whyNotFound(places: Place[]): Problem {
  const misses = places.map(({ url, fetched }) => ({ url, problem: documentProblem(fetched, 'A2A') ?? NOT_A_CARD }));
  const telling =
    misses.find(({ problem }) => problem.outcome === 'inconclusive') ??
    misses.find(({ url, problem }) => problem.reason !== 'not-found' && new URL(url).pathname === CURRENT_PATH) ??
    misses.find(({ problem }) => problem.reason !== 'not-found');
  if (telling) return about(telling.url, telling.problem);
  return fault('not-found', `no card is served at ${misses.map(({ url }) => url).join(' or ')}`);
}

export function servesCard({ found, misses }: CardSearchFact): Ruling {
  return found ? null : misses && whyNotFound(misses);
}

export function atCurrentPath({ url, found, misses = [] }: CardSearchFact): Ruling {
  if (!found) return undefined;
  if (found.url === url || !found.url.includes(OLDER_PATH)) return null;
  const cause = whyNotFound(misses.filter((miss) => miss.url.includes(CURRENT_PATH)));
  if (cause.outcome === 'inconclusive') return cause;
  const details = { found: OLDER_PATH, expected: CURRENT_PATH };
  return fault('older-path', `found at the older path only, ${found.url}; ${cause.message}`, details);
}

type Cards = Map<string[], { folders: string[]; found: string }>;

/** One of the addresses has the path of the URL, or a path below it. Hosts are not compared. */
export function advertised({ url, addresses, isBorrowed }: CardEndpointFact, { memory }: PredicateContext): Ruling {
  const folderOf = (text: string): string => `${parseUrl(text)?.pathname}/`.replace(/(?<!\/)\/+$/, '/');
  if (addresses.length === 0) return undefined;
  // Thousands of records may name one card.
  const { folders, found } = remember(memory as Cards, addresses, () => ({
    folders: addresses.map(folderOf),
    found: quote(addresses),
  }));
  const wanted = folderOf(url);
  if (folders.some((folder) => folder.startsWith(wanted))) return null;
  const message = isBorrowed
    ? "the only card is the origin's, which does not list this endpoint and may be another agent's"
    : `the card that the record names does not list the record's endpoint, ${quote(url)}`;
  return fault('not-in-card', message, { found, expected: quote(url) });
}
