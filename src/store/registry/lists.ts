import { domainIn, type Filter, filterFor, type Narrowed, tagFilter } from '../search/filter.js';
import { type FoundEntry, foundAgent, withPublished } from '../search/found.js';
import { FAILED } from '../search/places.js';
import { BY_NAME, BY_TAGS, byWords, hasRareTags, inOrder, withWords } from '../search/sources.js';
import { countStandings } from '../standings.js';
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

/** Matches are counted up to this many. */
const MOST_COUNTED = 10_000;

function countOf(sql: Sql, from: string, values: object, most = MOST_COUNTED): number {
  return sql<number>(`SELECT count(*) FROM (SELECT 1 ${from} LIMIT ${most})`).pluck().get(values) as number;
}

/** A first page that is not full has all the matches, which spares a second search to count them. */
const totalIn = (rows: unknown[], { page, limit }: Paged): number | undefined =>
  page === 1 && rows.length < limit ? rows.length : undefined;

const windowOf = ({ page, limit }: Paged) => ({ limit, offset: Math.min((page - 1) * limit, Number.MAX_SAFE_INTEGER) });

export function listListings(sql: Sql, query: ListingsQuery): Rows<Listing> {
  const { profile, text, under, recent, type, capability, protocol } = query;
  const tags = tagFilter({ type, capability, protocol });
  const conditions = [
    ...(text ? ['instr(domain, @text)'] : []),
    ...(under ? [`substr('.' || domain, -length(@under)) = @under`] : []),
    ...tags.clauses,
  ];
  const values = {
    ...tags.values,
    ...windowOf(query),
    profile,
    text: text?.trim().toLowerCase(),
    under: under && `.${domainIn(under)}`,
  };
  const from = `FROM profile_standings AS e WHERE ${['profile = @profile', ...conditions].join(' AND ')}`;
  const page = `SELECT json ${from} ORDER BY ${recent ? 'checked_at DESC,' : ''} domain LIMIT @limit OFFSET @offset`;
  const rows = sql<string>(page).pluck().all(values);
  return {
    rows: rows.map((json) => JSON.parse(json)),
    total:
      conditions.length === 0 ? countStandings(sql, profile) : (totalIn(rows, query) ?? countOf(sql, from, values)),
  };
}

function sourceOf(filter: Filter, isRare: boolean, domain: string | undefined): string {
  if (filter.values.words) return withWords(isRare);
  if (domain !== undefined) return BY_NAME;
  return isRare ? BY_TAGS : inOrder(filter);
}

/** Every entry of a publisher that has not failed, duplicates too, the most trusted first. */
export function listEntries(sql: Sql, { domain, name, ...query }: EntriesQuery): Rows<FoundEntry> {
  const filter = filterFor(query);
  const { words, now } = filter.values;
  const type = query.type?.trim().toLowerCase();
  const values = { ...filter.values, ...windowOf(query), domain, name, type, place: 0, lastPlace: filter.lastPlace };
  const isRare = hasRareTags(sql, filter);
  const source = sourceOf(filter, isRare, domain);
  const where = `WHERE ${filter.where}
    ${domain === undefined ? '' : 'AND e.domain = @domain'} ${name === undefined ? '' : 'AND e.name = @name'}`;
  const rows = sql<{ id: number; domain: string; standing: number }>(
    `SELECT e.id, e.domain, e.standing FROM ${words ? byWords(isRare) : source} ${where}
     ORDER BY ${words ? 'm.place, m.score' : 'e.place'}, e.domain, e.name, e.profile, e.id LIMIT @limit OFFSET @offset`,
  ).all(values);
  const isTallied =
    !words && [domain, name, query.capability, query.protocol, query.isActive].every((one) => one === undefined);
  const tally = `SELECT total(count) FROM entry_counts
    WHERE profile = coalesce(@profile, profile) AND type = coalesce(@type, type) AND standing < ${FAILED}`;
  return {
    rows: rows.map((row) => withPublished(sql, row.id, foundAgent(sql, row, now))),
    total: isTallied
      ? (sql<number>(tally).pluck().get(values) as number)
      : (totalIn(rows, query) ??
        countOf(sql, `FROM ${source} ${where}`, values, domain === undefined ? MOST_COUNTED : -1)),
  };
}
