import { parseWebUrl } from '../base/names.js';
import { quote } from '../base/secrets.js';
import { distinct, plural, remember } from '../base/values.js';
import type { Agent } from '../model/report.js';
import { namesakeKeys, normalEndpoint } from '../model/same-agent.js';

const MOST_NOTES = 10;

/** Entries that disagree, by profile. */
type Sides = Map<string, Agent[]>;

/** A JSON document, such as an agent's card, may describe any service of its origin. */
function placeOf({ endpoint = '' }: Agent): { url: string; origin: string; isDocument: boolean } {
  const url = parseWebUrl(endpoint);
  const origin = normalEndpoint(url?.origin ?? endpoint);
  return { url: normalEndpoint(endpoint), origin, isDocument: url?.pathname.endsWith('.json') ?? false };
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

function namesakes(agents: Agent[]): Sides[] {
  const groups = new Map<string, Sides>();
  for (const agent of agents.filter(({ endpoint }) => endpoint)) {
    for (const key of namesakeKeys(agent)) {
      const sides = remember(groups, key, (): Sides => new Map());
      remember(sides, agent.profile, (): Agent[] => []).push(agent);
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
