import { formatTime } from '../base/time.js';
import { countUp, distinct } from '../base/values.js';
import type { State } from '../model/report.js';
import { historyOf, landmarksIn } from './history.js';
import type { CrawlVerdict } from './model.js';
import type { Listing, Standing } from './registry/model.js';
import { FAILED, tierIn } from './search/places.js';
import type { Sql } from './statements.js';

const timeOf = (seconds: number | undefined): string | undefined =>
  seconds === undefined ? undefined : formatTime(seconds * 1000);

/** The listing that speaks for a domain in one profile is one that is in the index, and its own before a URL's. */
export function refreshProfileStanding(sql: Sql, domain: string, profile: string): void {
  sql('DELETE FROM profile_standings WHERE domain = ? AND profile = ?').run(domain, profile);
  const row = sql<{ name: string; state: State; anchored: 0 | 1; indexed: number | null }>(
    `SELECT name, state, anchored, indexed FROM listings WHERE domain = ? AND profile = ?
     ORDER BY indexed IS NULL, name != domain, name`,
  ).get(domain, profile);
  const { latest, decided, verified, published } = landmarksIn(row ? historyOf(sql, row.name, profile) : []);
  if (!row || !latest) return;
  const entries = sql<{ type: string; place: number; tags: string }>(
    `SELECT type, place, tags FROM entries INDEXED BY entries_by_name
     WHERE domain = ? AND profile = ? AND standing < ${FAILED} ORDER BY place`,
  ).all(domain, profile);
  const counts = new Map<string, number>();
  for (const { type } of entries) countUp(counts, type);
  const document = sql<string>('SELECT url FROM documents WHERE target = ? AND profile = ?').pluck();
  const listing: Listing = {
    ...{ domain, profile, name: row.name },
    // A failure stands until an audit passes: one that could not be decided does not clear it.
    state: decided?.state === 'failed' ? 'failed' : row.state,
    anchored: row.anchored === 1,
    checkedAt: formatTime(latest.checkedAt * 1000),
    verifiedAt: timeOf(verified?.checkedAt),
    report: latest.permalink ?? published?.permalink ?? undefined,
    document: document.get(row.indexed ?? published?.target, profile),
    dnssec: published?.dnssec ?? undefined,
    counts: Object.fromEntries(counts),
    bestTier: entries[0] ? tierIn(entries[0].place) : 'self-declared',
  };
  const tags = distinct(entries.flatMap(({ tags }) => tags.split(' '))).join(' ');
  const values = [domain, profile, latest.checkedAt, row.indexed, `${tags} `, JSON.stringify(listing)];
  sql('INSERT INTO profile_standings VALUES (?, ?, ?, ?, ?, ?)').run(values);
}

/** How many domains are in a state, or have a profile. */
export function countStandings(sql: Sql, stateOrProfile: string): number {
  return sql<number>('SELECT count FROM standing_counts WHERE key = ?').pluck().get(stateOrProfile) ?? 0;
}

/** How many verified domains each top-level domain has. */
export function countByTld(sql: Sql): Record<string, number> {
  const query = `SELECT substr(key, 2), count FROM standing_counts WHERE key GLOB '.*' AND count > 0`;
  return Object.fromEntries(sql<[string, number]>(query).raw().all());
}

export interface LatestResult {
  target: number;
  verdict: CrawlVerdict;
  reason: string | null;
  /** Seconds since 1970. */
  checkedAt: number;
  permalink: string | null;
}

export function latestResult(sql: Sql, name: string): LatestResult | undefined {
  return sql<LatestResult>(
    `SELECT target, verdict, reason, checked_at AS checkedAt, permalink FROM history CROSS JOIN targets ON targets.id = target
     WHERE history.name = ? ORDER BY history.id DESC`,
  ).get(name);
}

const WORST_FIRST: State[] = ['failed', 'pending', 'verified', 'unverified'];

/** Anyone can submit a URL at a domain, so what DNS leads to decides alone if there is any. Next is what is in the index. */
function deciding(listings: (Listing & { isIndexed: boolean })[]): Listing[] {
  const choices = [
    listings.filter(({ anchored }) => anchored),
    listings.filter(({ isIndexed }) => isIndexed),
    listings,
  ];
  return (choices.find(({ length }) => length > 0) ?? []).toSorted(
    (a, b) => Number(b.name === b.domain) - Number(a.name === a.domain),
  );
}

/** A domain is known when it has a listing, or when it or a URL at it was submitted. */
export function refreshStanding(sql: Sql, domain: string): void {
  sql('DELETE FROM standings WHERE domain = ?').run(domain);
  const rows = sql<{ json: string; target: number | null }>(
    'SELECT json, target FROM profile_standings WHERE domain = ? ORDER BY profile',
  ).all(domain);
  const profiles: Listing[] = rows.map(({ json }) => JSON.parse(json));
  const decisive = deciding(
    profiles.map((listing, index) => ({ ...listing, isIndexed: rows[index]?.target !== null })),
  );
  const submitted = sql<{ name: string; at: number; isWaiting: 0 | 1 }>(
    `SELECT name, submitted_at AS at, is_waiting AS isWaiting FROM schedule INDEXED BY schedule_by_host
     WHERE host = ? AND submitted_at IS NOT NULL ORDER BY name != host, submitted_at DESC`,
  ).get(domain);
  const name = decisive[0]?.name ?? submitted?.name;
  if (name === undefined) return;

  const latest = latestResult(sql, name);
  const isOpen = !latest || latest.verdict === 'inconclusive' || submitted?.isWaiting;
  const standing: Standing = {
    domain,
    state: WORST_FIRST.find((state) => decisive.some((one) => one.state === state)) ?? (isOpen ? 'pending' : 'failed'),
    entries: profiles.flatMap(({ counts }) => Object.values(counts)).reduce((sum, count) => sum + count, 0),
    submittedAt: submitted && formatTime(submitted.at),
    checkedAt: timeOf(latest?.checkedAt),
    verdict: latest?.verdict,
    reason: latest?.reason ?? undefined,
    report: sql<string>('SELECT permalink FROM history WHERE name = ? AND permalink IS NOT NULL ORDER BY id DESC')
      .pluck()
      .get(name),
    profiles,
  };
  const tld = `.${domain.split('.').at(-1)}`;
  sql('INSERT INTO standings VALUES (?, ?, ?, ?)').run(domain, tld, standing.state, JSON.stringify(standing));
}
