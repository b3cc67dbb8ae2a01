import { jsonIn } from '../../base/values.js';
import type { Sql } from '../statements.js';
import { type Filter, refuse } from './filter.js';
import { PLACE_NOW } from './places.js';
import { BY_LAPSE, BY_NAME, BY_TAGS, byWords, hasRareTags, inOrder, placeReached, SCORE, textIdOf } from './sources.js';

/** Where an entry stands among the results. They are in the order of these. */
export type Position = [place: number, score: number, domain: string, name: string, profile: string, id: number];

const startOf = (place: number): Position => [place, -Number.MAX_VALUE, '', '', '', 0];
const START = startOf(0);

export function cursorAt(position: Position): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

function positionIn(cursor: string): Position {
  const value = jsonIn(Buffer.from(cursor, 'base64url').toString());
  const fits =
    Array.isArray(value) &&
    value.length === START.length &&
    value.every((item, index) => typeof item === typeof START[index]);
  return fits && Number.isInteger(value[0]) && value[0] >= 0
    ? (value as Position)
    : refuse('the cursor is not one that a search gave');
}

/** Every write shifts all scores a little, so the cursor's own is worked out again. Its entry may have a new id by now. */
export function resumeAt(sql: Sql, { values }: Filter, cursor: string | undefined): Position {
  if (cursor === undefined) return START;
  const [place, score, domain, name, profile, id] = positionIn(cursor);
  const current = sql<{ id: number; place: number }>(
    `SELECT id, place FROM ${BY_NAME} WHERE domain = ? AND name = ? AND profile = ? ORDER BY id != ?, id DESC`,
  ).get(domain, name, profile, id);
  const rescore = sql<number>(`SELECT ${SCORE} FROM agent_text(?) WHERE rowid = ${textIdOf('?', '?')}`).pluck();
  const scoreNow = values.words ? current && rescore.get(values.words, current.place, current.id) : 0;
  return [place, scoreNow ?? score, domain, name, profile, current?.id ?? id];
}

const TIE = 'e.domain, e.name, e.profile, e.id';
const AFTER_TIE = '@domain, @name, @via, @id';
/** Given a bare parameter as its limit, SQLite compiles a statement anew for every run. */
const FIRST_COUNT = 'LIMIT @count + 0';
const FIRST = `ORDER BY 1, 2, 3, 4, 5, 6 ${FIRST_COUNT}`;

function queryFor(filter: Filter, isRare: boolean): string {
  const sorted = (from: string, keys: string, more = 'true'): string =>
    `SELECT ${keys}, ${TIE} FROM ${from} WHERE ${more} AND (${keys}, ${TIE}) > (@place, @score, ${AFTER_TIE}) AND ${filter.where} ${FIRST}`;
  if (filter.values.words) return sorted(byWords(isRare), 'm.place, m.score');
  if (isRare) return sorted(BY_TAGS, `${PLACE_NOW}, 0`);
  // An index has them in order, but for the few whose proofs have run out since they were checked.
  return `SELECT * FROM (SELECT e.place, 0, ${TIE} FROM ${inOrder(filter)}
      WHERE (e.place, e.domain, e.name) >= (@place, @domain, @name) AND (+e.place, ${TIE}) > (@place, ${AFTER_TIE})
      AND ${filter.where} AND (e.lapses_at IS NULL OR e.lapses_at > @now) ORDER BY e.place, ${TIE} ${FIRST_COUNT})
    UNION ALL SELECT * FROM (${sorted(BY_LAPSE, `${PLACE_NOW}, 0`, 'e.lapses_at <= @now')}) ${FIRST}`;
}

/** The matches after a position, best first. SQLite is asked for `expected` of them, and for more only if they are read. */
export function* ranked(sql: Sql, filter: Filter, after: Position, expected: number): Generator<Position, undefined> {
  const isRare = hasRareTags(sql, filter);
  const query = sql<Position>(queryFor(filter, isRare)).raw();
  for (let count = expected, last = after; last[0] <= filter.lastPlace; count *= 4) {
    const [place, score, domain, name, via, id]: Position = last;
    const lastPlace =
      filter.values.words && !isRare
        ? placeReached(sql, filter, score === START[1] ? place : place + 1, count)
        : filter.lastPlace;
    const limit = Number.isSafeInteger(count) ? count : -1;
    const rows: Position[] = query.all({
      ...filter.values,
      place,
      score,
      domain,
      name,
      via,
      id,
      lastPlace,
      count: limit,
    });
    yield* rows;
    last = rows[count - 1] ?? startOf(lastPlace + 1);
  }
}
