import { canonicalUrl, parseWebUrl } from '../base/names.js';
import { quote } from '../base/secrets.js';
import { distinct, plural, remember } from '../base/values.js';
import type { Agent } from '../model/report.js';

const MOST_NOTES = 10;
const MOST_PROTOCOLS = 20;

/** Entries that disagree, by profile. */
type Sides = Map<string, Agent[]>;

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

/**
 * What endpoints have in common when they mean one service: the URL in RFC 3986's normal form, less a final slash.
 * A JSON document, such as an agent's card, may describe any service of its origin.
 */
function placeOf({ endpoint = '' }: Agent): { url: string; origin: string; isDocument: boolean } {
  const url = parseWebUrl(endpoint);
  if (!url) return { url: endpoint, origin: endpoint, isDocument: false };
  const isDocument = url.pathname.endsWith('.json');
  url.pathname = url.pathname.replace(/\/$/, '');
  return { url: unescaped(canonicalUrl(url)), origin: canonicalUrl(new URL(url.origin)), isDocument };
}

function shareAnEndpoint(left: Agent[], right: Agent[]): boolean {
  const places = left.map(placeOf);
  const urls = new Set(places.map(({ url }) => url));
  const origins = new Set(places.map(({ origin }) => origin));
  const described = new Set(places.flatMap(({ origin, isDocument }) => (isDocument ? origin : [])));
  return right
    .map(placeOf)
    .some(({ url, origin, isDocument }) => urls.has(url) || (isDocument ? origins : described).has(origin));
}

/** An agent may rightly have an endpoint for each protocol, so entries are compared within a name and a protocol. */
function namesakes(agents: Agent[]): Sides[] {
  const groups = new Map<string, Sides>();
  for (const agent of agents.filter(({ endpoint }) => endpoint)) {
    for (const name of distinct([agent.name, agent.title].map(lettersOf)).filter(Boolean)) {
      for (const protocol of distinct(agent.protocols.slice(0, MOST_PROTOCOLS).map(lettersOf))) {
        const sides = remember(groups, `${name} ${protocol}`, (): Sides => new Map());
        remember(sides, agent.profile, (): Agent[] => []).push(agent);
      }
    }
  }
  return [...groups.values()].filter(({ size }) => size > 1);
}

/** A note for each agent to which two profiles give different endpoints. One of them is probably stale. */
export function endpointDisagreements(agents: Agent[], titleOf: (profile: string) => string): string[] {
  if (agents.every(({ profile }) => profile === agents[0]?.profile)) return [];
  const where = (agent: Agent): string => `${quote(agent.endpoint)} in ${titleOf(agent.profile)}`;
  const notes = namesakes(agents).flatMap((sides) => {
    const lists = [...sides.values()];
    return lists.flatMap((left, index) =>
      lists.slice(index + 1).flatMap((right) => {
        const [one, other] = [left[0], right[0]];
        if (!one || !other || shareAnEndpoint(left, right)) return [];
        return `${quote(one.name)} has the endpoint ${where(one)}, but ${where(other)}; one of them may be out of date`;
      }),
    );
  });
  const all = distinct(notes);
  const more = all.length - MOST_NOTES;
  return more > 0
    ? [...all.slice(0, MOST_NOTES), `endpoints differ between profiles for ${plural(more, 'more agent')}`]
    : all;
}
