import { parentOf } from '../base/names.js';
import { parseTarget } from '../base/target.js';
import { distinct } from '../base/values.js';
import { historyOf, listingFrom, type Sighting } from './history.js';
import { type Offering, offersOf } from './offers.js';
import { refreshEntries } from './search/entries.js';
import { refreshProfileStanding, refreshStanding } from './standings.js';
import type { Sql } from './statements.js';

/** Whether the registry was told to leave out this host, or a domain above it. */
export function hasOptedOut(sql: Sql, host: string): boolean {
  return host !== '' && (!!sql('SELECT 1 FROM opt_outs WHERE host = ?').get(host) || hasOptedOut(sql, parentOf(host)));
}

interface Listing extends Offering {
  domain: string;
  /** When `entries` was seen, in seconds since 1970. */
  checkedAt?: number;
}

/** The listing that a history leaves. One that has opted out has none. */
export function listingOf(sql: Sql, name: string, history: Sighting[]): Listing | undefined {
  const listing = listingFrom(name, history);
  if (!listing || hasOptedOut(sql, parseTarget(name).host) || hasOptedOut(sql, listing.domain)) return undefined;
  const { state, domain, entries, dropped } = listing;
  const offered = { entries: entries?.target, entriesState: entries?.state, dropped: dropped?.target };
  return { name, state, domain, anchored: entries?.anchored ?? 0, checkedAt: entries?.checkedAt, ...offered };
}

function reindex(sql: Sql, domain: string, profile: string): void {
  const listings = sql<Offering>(
    `SELECT name, state, anchored, entries, dropped,
       (SELECT state FROM profiles WHERE target = listings.entries AND profile = @profile) AS entriesState
     FROM listings WHERE domain = @domain AND profile = @profile ORDER BY name`,
  ).all({ domain, profile });
  const offers = offersOf(domain, profile, listings);
  sql(
    'UPDATE listings SET indexed = iif(name IN (SELECT value FROM json_each(?)), entries, NULL) WHERE domain = ? AND profile = ?',
  ).run(JSON.stringify(offers.map(({ name }) => name)), domain, profile);
  refreshEntries(sql, domain, profile, offers);
  refreshProfileStanding(sql, domain, profile);
  refreshStanding(sql, domain);
}

/** Works a listing out afresh from the stored results, after one of them has changed. */
export function refreshListing(sql: Sql, name: string, profile: string): void {
  const history = historyOf(sql, name, profile);
  const crawled = listingFrom(
    name,
    history.filter(({ crawl }) => crawl > 0),
  );
  sql('DELETE FROM crawled WHERE name = ? AND profile = ?').run(name, profile);
  if (crawled) {
    const { entries } = crawled;
    sql('INSERT INTO crawled VALUES (?, ?, ?, ?)').run(name, profile, entries?.anchored ?? 0, Number(!!entries));
  }

  const old = sql<string>('DELETE FROM listings WHERE name = ? AND profile = ? RETURNING domain')
    .pluck()
    .get(name, profile);
  const listing = listingOf(sql, name, history);
  if (listing) {
    const { state, domain, anchored, entries, dropped, checkedAt } = listing;
    const row = [name, profile, state, domain, anchored, entries, dropped];
    sql('INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, NULL, ?)').run(row);
    if (checkedAt !== undefined) {
      const due = [name, parseTarget(name).host, checkedAt * 1000, checkedAt * 1000];
      sql('INSERT OR IGNORE INTO schedule (name, host, checked_at, hopeful_at) VALUES (?, ?, ?, ?)').run(due);
    }
  }
  for (const domain of distinct([listing?.domain, old])) if (domain) reindex(sql, domain, profile);
}

/** The profiles that a target was ever seen to have. */
export function profilesSeenAt(sql: Sql, name: string): string[] {
  return sql<string>('SELECT DISTINCT profile FROM history CROSS JOIN profiles USING (target) WHERE name = ?')
    .pluck()
    .all(name);
}

/** After an upgrade, which may have added to what is worked out. */
export function refreshAllListings(sql: Sql): void {
  const listed = sql<{ name: string; profile: string }>('SELECT name, profile FROM listings').all();
  for (const { name, profile } of listed) refreshListing(sql, name, profile);
}
