import { distinct, isObject, member, pointerTo } from '../base/values.js';

const inAnyOrder = (items: unknown[]): string =>
  items
    .map((item) => JSON.stringify(item))
    .sort()
    .join();

/** The JSON Pointers at which two values differ. The order of members does not count, nor does a shuffled array. */
export function differencesBetween(one: unknown, other: unknown, at = ''): string[] {
  const within = (steps: (string | number)[]): string[] =>
    steps.flatMap((step) => differencesBetween(member(one, step), member(other, step), at + pointerTo(step)));
  if (Array.isArray(one) && Array.isArray(other)) {
    if (one.length !== other.length) return [at];
    return inAnyOrder(one) === inAnyOrder(other) ? [] : within([...one.keys()]);
  }
  if (isObject(one) && isObject(other)) return within(distinct([...Object.keys(one), ...Object.keys(other)]));
  return one === other ? [] : [at];
}
