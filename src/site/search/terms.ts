import { stemmer } from 'stemmer';

// What the build and the reader's browser must agree on. It uses nothing of Node or of the DOM.

/** What a row can be found by: a kind, a colon and a value. */
export type Term = `${TermKind}:${string}`;

export type TermKind =
  // Of both lists.
  | 'is'
  | 'word'
  | 'protocol'
  | 'tier'
  | 'under'
  // Of agents. `main` is a word in a place that ranks higher. `spot` is a word too, which lists spots and not rows.
  | 'main'
  | 'spot'
  | 'capability'
  | 'type'
  // Of publishers.
  | 'host'
  | 'start'
  | 'verdict'
  | 'check';

const LONGEST_VALUE = 253;

export function term(kind: TermKind, value: string): Term {
  return `${kind}:${value.toLowerCase().slice(0, LONGEST_VALUE)}`;
}

export const verdictTerm = (verdict: string, profile = ''): Term => term('verdict', `${verdict} ${profile}`);

/** As SQLite's `unicode61` divides a text: in lower case, and with no accents on Latin letters. */
export function wordsIn(text: string): string[] {
  const plain = text.normalize('NFD').replace(/(?<=[a-z])[\u0300-\u036f]+/gi, '');
  return (
    plain
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{Co}]+/gu) ?? []
  );
}

/** As its `porter` shortens them. It too leaves a long word alone. */
export function stemsIn(text: string): string[] {
  return wordsIn(text).map((word) => (word.length > 64 ? word : stemmer(word)));
}

/** A spot is a row and the place of a word in it, as one number. A row with more words than this starts over. */
export const SPOTS_PER_ROW = 4096;

export const spotOf = (row: number, place: number): number => row * SPOTS_PER_ROW + (place % SPOTS_PER_ROW);

/** A host, and then each domain above it. */
export function withParents(host: string): string[] {
  return host.split('.').map((_, index, labels) => labels.slice(index).join('.'));
}

/** The host in a domain or a URL as people type them, in its ASCII form. */
export function hostIn(text: string): string | undefined {
  try {
    const host = new URL(text.includes('://') ? text : `https://${text}`).hostname.replace(/\.$/, '');
    // A number such as 3.5 parses as an address.
    return !/\s/.test(text) && /^(?:[\w-]+\.)+[a-z][\w-]*$/.test(host) ? host : undefined;
  } catch {
    return undefined;
  }
}

export const ROWS_PER_PART = 50;

/** Where a list's data lies, which its page tells the script. */
export interface IndexLayout {
  /** How the name of each of its files starts. */
  path: string;
  shards: number;
}

/** For each term, its rows: each as the distance from the one before. */
export type Shard = Record<Term, number[]>;

export const partFile = ({ path }: Pick<IndexLayout, 'path'>, row: number): string =>
  `${path}-rows-${Math.floor(row / ROWS_PER_PART)}.js`;

export const shardFile = ({ path }: IndexLayout, shard: number): string => `${path}-terms-${shard}.js`;

/** By the value alone, so that one shard has a word in all its kinds. Its spots, which few searches need, lie apart. */
export function shardOf({ shards }: IndexLayout, term: Term): number {
  let hash = Number(term.startsWith('spot:'));
  for (let at = term.indexOf(':') + 1; at < term.length; at++) hash = (hash * 31 + term.charCodeAt(at)) % 1_000_003;
  return hash % shards;
}
