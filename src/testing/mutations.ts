export interface Mutation {
  /** What was done, and where. */
  name: string;
  path: string[];
  /** Undefined when the member was removed. */
  put: unknown;
  value: unknown;
}

/** What serialisers and people put in the wrong place. */
const JUNK = [undefined, null, true, 7, 'word', [], ['word'], {}];

function pathsIn(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([step, item]) => [[step], ...pathsIn(item).map((path) => [step, ...path])]);
}

export function changed(original: unknown, path: string[], put: unknown): Mutation {
  const value = structuredClone(original);
  const holder = path.slice(0, -1).reduce((at, step) => at[step], value);
  const last = path.at(-1);
  if (put !== undefined) holder[last] = put;
  else if (Array.isArray(holder)) holder.splice(Number(last), 1);
  else delete holder[last];
  return { name: `/${path.join('/')} = ${JSON.stringify(put)}`, path, put, value };
}

/** A JSON value with each of its places in turn removed, or filled with a value of each type. */
export function mutationsOf(original: unknown): Mutation[] {
  return pathsIn(original).flatMap((path) => JUNK.map((put) => changed(original, path, put)));
}
