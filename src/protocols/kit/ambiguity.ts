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

function ambiguityAt({ source, repeatedKey }: Subject, twins: Map<unknown, string | undefined>): string | undefined {
  const repeated = repeatedKey ?? source?.document.duplicateKeys?.()[0];
  if (repeated !== undefined) return `${quote(repeated)} is written twice`;
  const way = [source?.document.value];
  for (const step of stepsOf(source?.pointer ?? '')) way.push(member(way.at(-1), step));
  return way.map((value) => remember(twins, value, () => twinsIn(value))).find(Boolean);
}

/**
 * Takes its proof from each entry that two parsers can read differently: a client may then reach what was never
 * signed or audited. That is so when the document that holds it, or any that leads to it, repeats a key.
 */
export function withoutAmbiguousProofs<E extends Entry>(entries: E[]): { entries: E[]; notes: string[] } {
  const twins = new Map<unknown, string | undefined>();
  const notes = new Set<string>();
  const checked = entries.map((entry): E => {
    for (let link: Subject | undefined = entry.claimedIn ?? entry.subject; link; link = link.parent) {
      const ambiguity = ambiguityAt(link, twins);
      if (!ambiguity) continue;
      const { key, provenUntil, withoutBadge, ...agent } = entry.agent;
      const badgeObstacle = `${ambiguity} in ${link.label}, so parsers can read the entry differently`;
      if (agent.provenTier !== 'self-declared') notes.add(`no tier is proven where ${badgeObstacle}`);
      return { ...entry, agent: { ...agent, provenTier: 'self-declared', badgeObstacle } };
    }
    return entry;
  });
  return { entries: checked, notes: [...notes] };
}
