import { isObject, type JsonObject, member, stepsOf } from '../base/values.js';

/** The object or array that a pointer ends in, and its last step. The document is `holder.json`, so "" has one too. */
function locate(holder: { json?: unknown }, pointer: string): [JsonObject | unknown[], string] {
  if (pointer !== '' && !pointer.startsWith('/')) throw new Error(`"${pointer}" is no JSON Pointer: start it with /`);
  const steps = ['json', ...stepsOf(pointer)];
  const parent = member(holder, ...steps.slice(0, -1));
  if (isObject(parent) || Array.isArray(parent)) return [parent, steps.at(-1) as string];
  throw new Error(`the document has no object or array at "${pointer.slice(0, pointer.lastIndexOf('/'))}"`);
}

export function setAt(holder: { json?: unknown }, pointer: string, value: unknown): void {
  const [parent, step] = locate(holder, pointer);
  const key = Array.isArray(parent) && step === '-' ? String(parent.length) : step;
  if (Array.isArray(parent) && !(/^\d+$/.test(key) && Number(key) <= parent.length)) {
    throw new Error(`the document has no item "${pointer}"; a last step of "-" appends`);
  }
  // Assignment would take `__proto__` for the prototype.
  Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
}

export function removeAt(holder: { json?: unknown }, pointer: string): void {
  const [parent, step] = locate(holder, pointer);
  if (!Object.keys(parent).includes(step)) throw new Error(`the document has no "${pointer}" to remove`);
  if (Array.isArray(parent)) parent.splice(Number(step), 1);
  else delete parent[step];
}

/** Member by member, one level deep. Null removes. */
export function mergeMembers<T extends object>(base: T, changes: object = {}): T {
  return Object.fromEntries(Object.entries({ ...base, ...changes }).filter(([, value]) => value !== null)) as T;
}
