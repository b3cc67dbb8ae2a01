import { quote } from '../../base/secrets.js';
import { isObject, member, remember, stepsOf } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import type { Entry } from './protocol.js';

/** Go's parser matches names in any case, the Kelvin sign and the long s included, and keeps the last. */
function twinsIn(value: unknown): string | undefined {
  const seen = new Map<string, string>();
  for (const name of isObject(value) ? Object.keys(value) : []) {
    const first = remember(seen, name.toUpperCase().toLowerCase(), () => name);
    if (first !== name) return `${quote(first)} is also written as ${quote(name)}`;
  }
  return undefined;
}

/** With one of these written twice, an entry can be read as having another's name. */
const NAMING = /\/(?:id|name|did|gaid|uri|metadata|identity)$/i;

/** A document's repeated keys, as they bear on the entries of one of its lists. */
interface Repeats {
  /** One that bears on all of them. */
  shared?: string;
  /** By the index of the entry that holds it. */
  inside: Map<string, string>;
}

function repeatsAround(list: string, pointers: string[]): Repeats {
  const repeats: Repeats = { inside: new Map() };
  for (const pointer of pointers) {
    const [index = '', below] = pointer.startsWith(list) ? pointer.slice(list.length).split('/') : [];
    if (below === undefined || NAMING.test(pointer)) repeats.shared ??= pointer;
    else repeats.inside.set(index, pointer);
  }
  return repeats;
}

/** What has been worked out for earlier entries. */
interface Known {
  twins: Map<unknown, string | undefined>;
  repeats: Map<unknown, Map<string, Repeats>>;
}

/** What is repeated inside another entry of its list is that entry's trouble alone. */
function repeatFor({ source }: Entry['subject'], link: Subject, known: Known): string | undefined {
  const pointers = link.source?.document.duplicateKeys?.() ?? [];
  const [, list, index = ''] = /^(.*\/)(\d+)$/.exec(source?.pointer ?? '') ?? [];
  if (list === undefined || link.source?.document !== source?.document) return pointers[0];
  const lists = remember(known.repeats, source?.document, () => new Map<string, Repeats>());
  const { shared, inside } = remember(lists, list, () => repeatsAround(list, pointers));
  return shared ?? inside.get(index);
}

function ambiguityAt(link: Subject, entry: Entry, known: Known): string | undefined {
  const { source, repeatedKey } = link;
  const repeated = repeatedKey ?? repeatFor(entry.subject, link, known);
  if (repeated !== undefined) return `${quote(repeated)} is written twice`;
  const way = [source?.document.value];
  for (const step of stepsOf(source?.pointer ?? '')) way.push(member(way.at(-1), step));
  return way.map((value) => remember(known.twins, value, () => twinsIn(value))).find(Boolean);
}

/**
 * Takes its proof from each entry that two parsers can read differently: a client may then reach what was never
 * signed or audited. That is so when the document that holds it, or any that leads to it, repeats a key
 * anywhere but inside another entry.
 */
export function withoutAmbiguousProofs<E extends Entry>(entries: E[]): { entries: E[]; notes: string[] } {
  const known: Known = { twins: new Map(), repeats: new Map() };
  const notes = new Set<string>();
  const checked = entries.map((entry): E => {
    for (let link: Subject | undefined = entry.claimedIn ?? entry.subject; link; link = link.parent) {
      const ambiguity = ambiguityAt(link, entry, known);
      if (!ambiguity) continue;
      const { key, provenUntil, withoutBadge, ...agent } = entry.agent;
      const badgeObstacle = `${ambiguity} in ${link.label}, so parsers can read the entry differently`;
      if (agent.provenTier !== 'self-declared') notes.add(`no tier is proven where ${badgeObstacle}`);
      const shortfall = (agent.provenTier === 'self-declared' && entry.shortfall) || undefined;
      return { ...entry, shortfall, agent: { ...agent, provenTier: 'self-declared', badgeObstacle } };
    }
    return entry;
  });
  return { entries: checked, notes: [...notes] };
}
