import { createHash } from 'node:crypto';
import { unlessThrown } from './errors.js';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Follows own members only, so that a name such as `constructor` finds nothing. */
export function member(value: unknown, ...path: (string | number)[]): unknown {
  let current = value;
  for (const step of path) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, step)) return undefined;
    current = (current as JsonObject)[step];
  }
  return current;
}

export function hasAny(value: unknown, ...names: string[]): boolean {
  return names.some((name) => member(value, name) !== undefined);
}

export function textAt(value: unknown, ...path: (string | number)[]): string | undefined {
  const found = member(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

export function listAt(value: unknown, ...path: (string | number)[]): unknown[] {
  const found = member(value, ...path);
  return Array.isArray(found) ? found : [];
}

export function textsAt(value: unknown, ...path: (string | number)[]): string[] {
  return listAt(value, ...path).filter((item) => typeof item === 'string');
}

/** A copy of our own plain data, with no member that is undefined. A trip through JSON costs several times as much. */
export function plainCopy<T>(value: T, rewrite?: (text: string) => string): T {
  if (typeof value === 'string') return (rewrite?.(value) ?? value) as T;
  if (Array.isArray(value)) return value.map((item) => plainCopy(item, rewrite)) as T;
  if (!isObject(value)) return value;
  const copy: JsonObject = {};
  for (const name in value) if (value[name] !== undefined) copy[name] = plainCopy(value[name], rewrite);
  return copy as T;
}

/** An RFC 6901 JSON Pointer. */
export function pointerTo(...path: (string | number)[]): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function stepsOf(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Orders by code unit, so that results do not depend on the locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

export function remember<K, V>(cache: Map<K, V>, key: K, compute: () => V): V {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as V;
}

/** Adds one to a key's count, and gives the new count. */
export function countUp<K>(counts: Map<K, number>, key: K): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}

/** Undefined for text that is not JSON. */
export function jsonIn(text: string): unknown {
  return unlessThrown(() => JSON.parse(text));
}

/** A whole number with its thousands marked. `toLocaleString` would first spend 20 ms loading locale data. */
export function grouped(count: number): string {
  return String(count).replace(/(?<!\..*)\B(?=(?:\d{3})+(?!\d))/g, ',');
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : nouns}`;
}
