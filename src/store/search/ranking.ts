import { jsonIn } from '../../base/values.js';
import type { Sql } from '../statements.js';
import { BY_TAGS, BY_WORDS, type Filter, hasRareTags, IN_ORDER, refuse, SCORE } from './filter.js';
import { PLACE_NOW } from './places.js';

/** Where an entry stands among the results. They are in the order of these. */
export type Position = [place: number, score: number, domain: string, name: string, profile: string, id: number];

const START: Position = [-1, 0, '', '', '', 0];

export function cursorAt(position: Position): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

function positionIn(cursor: string): Position {
  const value = jsonIn(Buffer.from(cursor, 'base64url').toString());
  const fits =
    Array.isArray(value) &&
    value.length === START.length &&
    value.every((item, index) => typeof item === typeof START[index]);
  return fits ? (value as Position) : refuse('the cursor is not one that a search gave');
}

/** Every write shifts all scores a little, so the cursor's own is worked out again. Its entry may have a new id by now. */
export function resumeAt(sql: Sql, { values }: Filter, cursor: string | undefined): Position {
  if (cursor === undefined) return START;
  const [place, score, domain, name, profile, id] = positionIn(cursor);
  const current =
    sql<number>('SELECT id FROM entries WHERE domain = ? AND name = ? AND profile = ? ORDER BY id != ?, id DESC')
      .pluck()
      .get(domain, name, profile, id) ?? id;
  const rescore = sql<number>(`SELECT ${SCORE} FROM agent_text(?) WHERE rowid = CAST(? AS INTEGER)`).pluck();
  return [place, values.words ? (rescore.get(values.words, current) ?? score) : 0, domain, name, profile, current];
}

const TIE = 'e.domain, e.name, e.profile, e.id';
const AFTER_TIE = '@domain, @name, @via, @id';
const FIRST = 'ORDER BY 1, 2, 3, 4, 5, 6 LIMIT @count';

function queryFor(sql: Sql, filter: Filter, isResumed: boolean): string {
  const sorted = (from: string, score: string, more = 'true'): string =>
    `SELECT ${PLACE_NOW}, ${score}, ${TIE} FROM ${from} WHERE ${more} AND ${filter.where}
     ${isResumed ? `AND (${PLACE_NOW}, ${score}, ${TIE}) > (@place, @score, ${AFTER_TIE})` : ''} ${FIRST}`;
  if (filter.values.words) return sorted(BY_WORDS, SCORE);
  if (hasRareTags(sql, filter)) return sorted(BY_TAGS, '0');
  // An index has them in order, but for the few whose proofs have run out since they were checked.
  return `SELECT * FROM (SELECT e.place, 0, ${TIE} FROM ${IN_ORDER}
      WHERE (e.place, e.domain, e.name, e.profile) >= (@place, @domain, @name, @via) AND (e.place, ${TIE}) > (@place, ${AFTER_TIE})
      AND ${filter.where} AND (e.lapses_at IS NULL OR e.lapses_at > @now) ORDER BY e.place, ${TIE} LIMIT @count)
    UNION ALL SELECT * FROM (${sorted('entries AS e INDEXED BY entries_by_lapse', '0', 'e.lapses_at <= @now')}) ${FIRST}`;
}

/** The matches after a position, best first. SQLite is asked for `expected` of them, and for more only if they are read. */
export function* ranked(sql: Sql, filter: Filter, after: Position, expected: number): Generator<Position, undefined> {
  for (let count = expected, last: Position | undefined = after; last; count *= 4) {
    const [place, score, domain, name, via, id]: Position = last;
    const rows: Position[] = sql<Position>(queryFor(sql, filter, last !== START))
      .raw()
      .all({ ...filter.values, place, score, domain, name, via, id, count: Number.isSafeInteger(count) ? count : -1 });
    yield* rows;
    last = rows[count - 1];
  }
}
