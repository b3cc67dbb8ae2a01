import type { Facts } from '../../engine/facts.js';

/** Joins facts that were gathered apart. Of several reasons for a gap, the first is kept. */
export function mergeFacts(parts: (Facts | undefined)[]): Facts {
  const merged: Facts = {};
  for (const [name, added] of parts.flatMap((part = {}) => Object.entries(part))) {
    const known = merged[name];
    merged[name] = {
      subjects: (known?.subjects ?? []).concat(added?.subjects ?? []),
      gap: known?.gap ?? added?.gap,
      whenEmpty: known?.whenEmpty ?? added?.whenEmpty,
    };
  }
  return merged;
}
