import { distance } from 'fastest-levenshtein';
import { distinct } from './values.js';

/** Words that protocols and other tools use where we use another. */
const OUR_WORDS = new Map(
  Object.entries({
    tier: ['trust', 'level'],
    min: ['minimum'],
    limit: ['max', 'maximum', 'results', 'count'],
    db: ['database'],
    text: ['query', 'q'],
    out: ['output', 'dir'],
  }).flatMap(([ours, others]) => others.map((other) => [other, ours] as const)),
);

/** The same for `trustMinimum` and `minTier`: our words, in a fixed order. */
function meaningOf(name: string): string {
  const words = name.split(/[-_ ]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  return distinct(words.map((word) => OUR_WORDS.get(word) ?? word))
    .sort()
    .join('');
}

function unlikeness(one: string, other: string): number {
  return distance(one, other) / Math.max(one.length, other.length, 1);
}

/** The known name that is nearest in spelling or in meaning, and whether it is near enough to be the one meant. */
export function nearestName(typed: string, known: string[]): { name: string; isLikely: boolean } {
  const gaps = known.map((name) =>
    Math.min(unlikeness(typed.toLowerCase(), name.toLowerCase()), unlikeness(meaningOf(typed), meaningOf(name))),
  );
  const least = Math.min(...gaps);
  return { name: known[gaps.indexOf(least)] as string, isLikely: least <= 0.5 };
}
