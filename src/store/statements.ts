import type { Database, Statement } from 'better-sqlite3';
import { remember } from '../base/values.js';

export type Sql = <Row = unknown>(text: string) => Statement<unknown[], Row>;

/** Prepares each statement once, so that SQL can stand where it is used. */
export function statementsOf(db: Database): Sql {
  const prepared = new Map<string, Statement>();
  return <Row>(text: string) => remember(prepared, text, () => db.prepare(text)) as Statement<unknown[], Row>;
}

/** A row as our types have it: a NULL column is no member at all. */
export function withoutNulls<T>(row: unknown): T {
  const kept = {} as T;
  for (const name in row as T) if ((row as T)[name] !== null) kept[name] = (row as T)[name];
  return kept;
}
