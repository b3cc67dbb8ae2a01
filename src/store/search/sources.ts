import type { Sql } from '../statements.js';
import type { Filter } from './filter.js';
import { PLACE_NOW } from './places.js';

// The ways to reach `entries AS e`. A rowid of `agent_text` has an entry's place above these bits, and its id in them.
const ID_BITS = 40;
const ID = `rowid & ${2 ** ID_BITS - 1}`;

/** SQL for the rowid of an entry's text. */
export const textIdOf = (place: string, id: string): string => `(${place}) << ${ID_BITS} | ${id}`;

/** BM25, where lower is better. The weights are those of name, title, description, capabilities and domain. */
export const SCORE = 'bm25(agent_text, 4, 4, 1, 3, 2)';

const PLACE_OF_TEXT = `iif(${ID} IN (SELECT id FROM entries INDEXED BY entries_by_lapse WHERE lapses_at <= @now),
  (SELECT ${PLACE_NOW} FROM entries AS e WHERE id = agent_text.${ID}), rowid >> ${ID_BITS})`;

/** Rare tags rule out most matches of a common word, and do so before any is scored or read. */
const among = (isRare: boolean): string =>
  isRare ? `agent_text.${ID} IN (SELECT rowid FROM entry_tags(@tags))` : 'true';

/**
 * The matches from `@place` to `@lastPlace` as `m`, in order of `m.place` and `m.score`. SQLite keeps that order (the LIMIT
 * stops it from merging the two queries), so a query that goes on from it reads no more entries than it needs.
 */
export function byWords(isRare: boolean): string {
  return `(SELECT ${ID} AS id, ${PLACE_OF_TEXT} AS place, ${SCORE} AS score FROM agent_text(@words)
    WHERE rowid < ${textIdOf('@lastPlace + 1', '0')} AND ${among(isRare)} AND place BETWEEN @place AND @lastPlace
    ORDER BY 2, 3 LIMIT -1) AS m CROSS JOIN entries AS e ON e.id = m.id`;
}

/** The same, with no order or score. */
export function withWords(isRare: boolean): string {
  return `agent_text(@words) CROSS JOIN entries AS e ON ${among(isRare)} AND e.id = agent_text.${ID}`;
}

/** The place by which so many matches have been seen, counting from the start of another. Later ones need no score yet. */
export function placeReached(sql: Sql, { values, lastPlace }: Filter, first: number, count: number): number {
  const query = `SELECT rowid >> ${ID_BITS} FROM agent_text(?) WHERE rowid >= ${textIdOf('?', '0')} ORDER BY rowid LIMIT 1 OFFSET ? + 0`;
  const place = Number.isSafeInteger(count) ? sql<number>(query).pluck().get(values.words, first, count) : undefined;
  return Math.min(place ?? lastPlace, lastPlace);
}

/** Up to this many entries are sorted. Where more have the tags, a walk through all in order soon fills a page. */
const FEW = 2000;

export function hasRareTags(sql: Sql, { values }: Filter): boolean {
  const count = `SELECT count(*) FROM (SELECT 1 FROM entry_tags WHERE entry_tags MATCH ? LIMIT ${FEW})`;
  return values.tags !== '' && (sql<number>(count).pluck().get(values.tags) as number) < FEW;
}

export const BY_TAGS = 'entry_tags(@tags) CROSS JOIN entries AS e ON e.id = entry_tags.rowid';
export const BY_NAME = 'entries AS e INDEXED BY entries_by_name';
export const BY_LAPSE = 'entries AS e INDEXED BY entries_by_lapse';

/** In order of `e.place`, domain, name, profile and id. */
export function inOrder({ values }: Filter): string {
  return `entries AS e INDEXED BY ${values.profile === undefined ? 'entries_in_order' : 'entries_by_profile'}`;
}
