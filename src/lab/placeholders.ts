import { DAY, formatTime, MINUTE } from '../base/time.js';
import { isObject } from '../base/values.js';

const PLACEHOLDER = /\{(?:(domain|name)|now(?:([+-]\d+)([smhd]))?)\}/g;
const UNITS: Record<string, number> = { s: 1000, m: MINUTE, h: 60 * MINUTE, d: DAY };

export interface Blanks {
  domain: string;
  name: string;
  now: number;
}

/** A deep copy, with placeholders filled in keys and strings. Other braces stay: URL templates have them. */
export function fillIn<T>(value: T, blanks: Blanks): T {
  if (typeof value === 'string') {
    return value.replace(PLACEHOLDER, (_, word?: 'domain' | 'name', count = '0', unit = 's') =>
      word ? blanks[word] : formatTime(blanks.now + Number(count) * (UNITS[unit] ?? 0)),
    ) as T;
  }
  if (Array.isArray(value)) return value.map((item) => fillIn(item, blanks)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map((entry) => fillIn(entry, blanks))) as T;
}
