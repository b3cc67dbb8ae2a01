import type { Facts } from '../../engine/facts.js';

/** Joins facts that were gathered apart. Of several reasons for a gap, the first is kept. */
export function mergeFacts<F extends Facts = Facts>(parts: (NoInfer<F> | undefined)[]): F {
  const merged: Facts = {};
  for (const [name, added] of parts.flatMap((part: Facts = {}) => Object.entries(part))) {
    const known = merged[name];
    merged[name] = {
      subjects: (known?.subjects ?? []).concat(added?.subjects ?? []),
      gap: known?.gap ?? added?.gap,
      whenEmpty: known?.whenEmpty ?? added?.whenEmpty,
    };
  }
  return merged as F;
}
