import {
  BY_TAGS,
  BY_WORDS,
  domainIn,
  filterFor,
  hasRareTags,
  IN_ORDER,
  type Narrowed,
  SCORE,
  tagFilter,
} from '../search/filter.js';
import { type FoundEntry, foundAgent, withPublished } from '../search/found.js';
import type { Sql } from '../statements.js';
import type { Listing, Paged, Rows } from './model.js';

export interface ListingsQuery extends Paged, Pick<Narrowed, 'type' | 'capability' | 'protocol'> {
  profile: string;
  /** A part of the domain's name. */
  text?: string;
  /** A domain, or a top-level one. */
  under?: string;
  /** The latest checked come first. Otherwise they are in order of name. */
  recent?: boolean;
}

export interface EntriesQuery
  extends Paged,
    Pick<Narrowed, 'profile' | 'text' | 'type' | 'capability' | 'protocol' | 'isActive'> {
  /** That domain alone, and none under it. */
  domain?: string;
  name?: string;
}

/** The entries that match a search are counted up to this many. */
const MOST_COUNTED = 10_000;

const windowOf = ({ page, limit }: Paged) => ({ limit, offset: Math.min((page - 1) * limit, Number.MAX_SAFE_INTEGER) });

export function listListings(sql: Sql, query: ListingsQuery): Rows<Listing> {
  const { profile, text, under, recent, type, capability, protocol } = query;
  const tags = tagFilter({ type, capability, protocol });
  const where = [
    'profile = @profile',
    ...(text ? ['instr(domain, @text)'] : []),
    ...(under ? [`substr('.' || domain, -length(@under)) = @under`] : []),
    ...tags.clauses,
  ].join(' AND ');
  const values = {
    ...tags.values,
    ...windowOf(query),
    profile,
    text: text?.trim().toLowerCase(),
    under: under && `.${domainIn(under)}`,
  };
  const from = `FROM profile_standings AS e WHERE ${where}`;
  const page = `SELECT json ${from} ORDER BY ${recent ? 'checked_at DESC,' : ''} domain LIMIT @limit OFFSET @offset`;
  return {
    rows: sql<string>(page)
      .pluck()
      .all(values)
      .map((json) => JSON.parse(json)),
    total: sql<number>(`SELECT count(*) ${from}`).pluck().get(values) as number,
  };
}

/** Every entry of a publisher that has not failed, duplicates too, in the order in which search had them when checked. */
export function listEntries(sql: Sql, { domain, name, ...query }: EntriesQuery): Rows<FoundEntry> {
  const filter = filterFor(query);
  const { words, now } = filter.values;
  const values = { ...filter.values, ...windowOf(query), domain, name, type: query.type?.trim().toLowerCase() };
  const bySet = (): string => (hasRareTags(sql, filter) ? BY_TAGS : IN_ORDER);
  const source = words ? BY_WORDS : domain === undefined ? bySet() : 'entries AS e INDEXED BY entries_by_name';
  const from = `FROM ${source} WHERE ${filter.where}
    ${domain === undefined ? '' : 'AND e.domain = @domain'} ${name === undefined ? '' : 'AND e.name = @name'}`;
  const rows = sql<{ id: number; domain: string; standing: number }>(
    `SELECT e.id, e.domain, e.standing ${from}
     ORDER BY e.place, ${words && `${SCORE},`} e.domain, e.name, e.profile, e.id LIMIT @limit OFFSET @offset`,
  ).all(values);
  const isTallied =
    !words && [domain, name, query.capability, query.protocol, query.isActive].every((one) => one === undefined);
  const count = isTallied
    ? 'SELECT total(count) FROM entry_counts WHERE profile = coalesce(@profile, profile) AND type = coalesce(@type, type)'
    : `SELECT count(*) FROM (SELECT 1 ${from} LIMIT ${domain === undefined ? MOST_COUNTED : -1})`;
  return {
    rows: rows.map((row) => withPublished(sql, row.id, foundAgent(sql, row, now))),
    total: sql<number>(count).pluck().get(values) as number,
  };
}
