import { UsageError } from '../../base/errors.js';
import { quote } from '../../base/secrets.js';
import { parseTarget } from '../../base/target.js';

/** The name of a target, or where and why a list gives none. */
export type Entry = string | { place: string; why: string };

/** What the reader of each format gives, in batches. */
export type Entries = AsyncGenerator<Entry[], undefined>;

export interface Reading {
  label: string;
  column?: string;
  notify(message: string): void;
  /** Set by a reader that finds a sound list, which then need not hold a name. */
  mayBeEmpty?: boolean;
}

/** A cell with no comment after it, and none of the quotes and separators that are left when text is pasted. */
export function tidy(cell: string): string {
  const comment = cell.search(/(?:^|\s)#/);
  const text = (comment < 0 ? cell : cell.slice(0, comment)).trim();
  return /^["'“‘,;]|["'”’,;]$/.test(text) ? (/[^"'“‘,;\s](?:.*[^"'”’,;\s])?/s.exec(text)?.[0] ?? '') : text;
}

/**
 * The target that an entry of a list names, or why it names none. The URL of a page stands for its site; only the URL
 * of a JSON document is a target of its own.
 */
export function readEntry(text: string): string | UsageError {
  try {
    const { name, url } = parseTarget(text);
    if (!url) return name;
    const { pathname, host } = new URL(url);
    if (pathname.endsWith('.json')) return name;
    // Text such as n/a or 12/31/2026 would otherwise read as a host with a path.
    if (text.includes('://') || /\.[a-z]|:/.test(host)) return parseTarget(`https://${host}`).name;
    return new UsageError(`${quote(text)} is neither a domain nor an HTTPS URL`);
  } catch (error) {
    if (error instanceof UsageError) return error;
    throw error;
  }
}

export function entryAt(place: string, text: string): Entry {
  const entry = readEntry(text);
  return typeof entry === 'string' ? entry : { place, why: entry.message };
}

/** Whether a cell speaks for its column being the one with the domains. A time such as 10:30 does not. */
export function namesTarget(cell: string | undefined): boolean {
  const text = tidy(cell ?? '');
  return /[.。．]/.test(text) && typeof readEntry(text) === 'string';
}
