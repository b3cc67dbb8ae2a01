import { parentOf } from '../base/names.js';
import { parseTarget } from '../base/target.js';
import { distinct } from '../base/values.js';
import { RECORDLESS } from '../protocols/index.js';
import { historyOf, listingFrom } from './history.js';
import { refreshEntries } from './search/entries.js';
import { refreshProfileStanding, refreshStanding } from './standings.js';
import type { Sql } from './statements.js';

/** Whether the registry was told to leave out this host, or a domain above it. */
export function hasOptedOut(sql: Sql, host: string): boolean {
  return host !== '' && (!!sql('SELECT 1 FROM opt_outs WHERE host = ?').get(host) || hasOptedOut(sql, parentOf(host)));
}

/**
 * Of the listings for one domain, one that DNS leads to overrides the rest, in whatever order they were seen. With no
 * record to say which document is the one, those at other URLs, such as nested ones, stay beside it.
 */
function reindex(sql: Sql, domain: string, profile: string): void {
  sql(
    `UPDATE listings SET indexed = iif(name = coalesce((
       SELECT name FROM listings WHERE domain = @domain AND profile = @profile AND anchored = 1 ORDER BY name != domain, name
     ), name) OR (@isRecordless AND anchored = 0), entries, NULL) WHERE domain = @domain AND profile = @profile`,
  ).run({ domain, profile, isRecordless: Number(RECORDLESS.includes(profile)) });
  refreshEntries(sql, domain, profile);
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
  const listing = listingFrom(name, history);
  const { host } = parseTarget(name);
  if (listing && !hasOptedOut(sql, host) && !hasOptedOut(sql, listing.domain)) {
    const { state, domain, entries, dropped } = listing;
    const row = [name, profile, state, domain, entries?.anchored ?? 0, entries?.target, dropped?.target];
    sql('INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, NULL, ?)').run(row);
    if (entries) {
      const at = entries.checkedAt * 1000;
      sql('INSERT OR IGNORE INTO schedule (name, host, checked_at, hopeful_at) VALUES (?, ?, ?, ?)').run(
        name,
        host,
        at,
        at,
      );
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
