import { readCrawls } from '../reader.js';
import type { Sql } from '../statements.js';
import { Duplicates } from './duplicates.js';
import { filterFor, type Narrowed, refuse, type Wanted } from './filter.js';
import { type FoundAgent, type FoundEntry, withPublished } from './found.js';
import { cursorAt, ranked, resumeAt } from './ranking.js';

export type { FoundAgent } from './found.js';

export interface SearchQuery extends Wanted {
  /** The SQLite file of a crawl or a registry. */
  db: string;
  /** Default: no limit. */
  limit?: number;
}

export interface PageQuery extends Narrowed {
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
  withPublished?: boolean;
}

export interface SearchPage {
  agents: FoundEntry[];
  next: string | null;
}

/** Asked for beyond a page, so that a few duplicates do not call for a second query. */
const SPARE = 5;

/** One page of results, the most trusted first. The caller holds a transaction. */
export function searchPage(sql: Sql, query: PageQuery): SearchPage {
  if (query.limit !== undefined && !(Number.isInteger(query.limit) && query.limit > 0))
    refuse('the limit is a whole number, 1 or more');
  const { limit = Number.POSITIVE_INFINITY } = query;
  const filter = filterFor(query);
  const duplicates = new Duplicates(sql, filter);
  const agents: FoundEntry[] = [];
  let last = resumeAt(sql, filter, query.cursor);
  for (const position of ranked(sql, filter, last, limit + SPARE)) {
    const id = position[5];
    const agent = duplicates.shown(id);
    if (!agent) continue;
    if (agents.length === limit) return { agents, next: cursorAt(last) };
    agents.push(query.withPublished ? withPublished(sql, id, agent) : agent);
    last = position;
  }
  return { agents, next: null };
}

/** Finds agents in a database, the most trusted first. It uses no network. */
export function search({ db, ...query }: SearchQuery): Promise<FoundAgent[]> {
  return readCrawls(db, ({ sql }) => searchPage(sql, query).agents);
}
