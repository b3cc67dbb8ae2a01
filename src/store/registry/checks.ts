import { parseTarget } from '../../base/target.js';
import { DAY } from '../../base/time.js';
import type { Visited } from '../model.js';
import { type ListingRow, storeDetails } from '../results.js';
import { latestResult, refreshStanding } from '../standings.js';
import type { Sql } from '../statements.js';
import { deleteChecks, prune } from './pruning.js';
import { Schedule } from './schedule.js';

/** How long a target is checked again in vain: one that was ever seen to publish, and one that was not. */
const PATIENCE = { listed: 90 * DAY, unlisted: 7 * DAY };

export interface Check {
  name: string;
  wasSubmitted: boolean;
}

function reschedule(sql: Sql, { name, wasSubmitted }: Check, { retryAfter = 0 }: Visited, now: number): void {
  const states = sql<string>('SELECT state FROM listings WHERE name = ?').pluck().all(name);
  // A submission that came while a re-check was under way still waits.
  sql(
    `UPDATE schedule SET checked_at = @now, not_before = @notBefore, is_waiting = is_waiting AND NOT @wasSubmitted,
     hopeful_at = iif(@isSound, @now, hopeful_at) WHERE name = @name`,
  ).run({
    ...{ name, now, notBefore: Math.ceil(now + retryAfter), wasSubmitted: Number(wasSubmitted) },
    isSound: Number(states.some((state) => state !== 'failed')),
  });
  const hopeless = now - PATIENCE[states.length > 0 ? 'listed' : 'unlisted'];
  const { changes } = sql('DELETE FROM schedule WHERE name = ? AND hopeful_at < ? AND NOT is_waiting').run(
    name,
    hopeless,
  );
  if (changes > 0 && states.length === 0) deleteChecks(sql, name);
}

/** A publisher may be listed by its domain and by its document's URL. What has become of one has become of the other. */
function hastenTwins(sql: Sql, name: string): void {
  sql(
    `UPDATE schedule SET checked_at = min(checked_at, 1) WHERE name != @name AND name IN (
       SELECT twin.name FROM listings AS own CROSS JOIN listings AS twin USING (domain, profile, anchored)
       WHERE own.name = @name AND anchored)`,
  ).run({ name });
}

/** Submits the URL that came with a domain, once it is clear that DNS there leads to nothing. */
function fallBack(sql: Sql, name: string, { verdict, audit }: Visited, now: number): string | undefined {
  const url = sql<string | null>('SELECT or_else FROM schedule WHERE name = ?').pluck().get(name);
  const isFound = audit?.profiles.some(({ anchored, state }) => anchored || state === 'unverified');
  if (!url || isFound || (verdict !== 'absent' && verdict !== 'fail')) return undefined;
  new Schedule(sql).submit(parseTarget(url), now);
  return url;
}

/**
 * Stores a check by the registry, which is part of no crawl. The caller holds a transaction. Returns the URL that now
 * waits in its stead, if any.
 */
export function storeCheck(
  sql: Sql,
  check: Check,
  visited: Visited,
  profiles: string[],
  now = Date.now(),
): string | undefined {
  const { name, wasSubmitted } = check;
  const before = latestResult(sql, name)?.verdict;
  const hasChanged = before !== visited.verdict;
  if (before && hasChanged) hastenTwins(sql, name);
  const id = sql<number>(
    `INSERT INTO targets SELECT next, -next, ?, 'registry', NULL, ?, ?, ?, 1
     FROM (SELECT coalesce(max(id), 0) + 1 AS next FROM targets) RETURNING id`,
  )
    .pluck()
    .get(name, visited.verdict, visited.reason, Math.floor(visited.at / 1000)) as number;
  const listings = sql<ListingRow>(
    'SELECT profile, anchored, entries IS NOT NULL AS hasEntries, 1 AS isEarlier FROM listings WHERE name = ?',
  ).all(name);
  storeDetails(
    sql,
    { id, name },
    visited,
    listings.filter(({ profile }) => profiles.includes(profile)),
  );
  sql('UPDATE history SET is_notable = ? WHERE target = ?').run(Number(wasSubmitted || hasChanged), id);
  prune(sql, name, now);
  reschedule(sql, check, visited, now);
  refreshStanding(sql, parseTarget(name).host);
  return wasSubmitted ? fallBack(sql, name, visited, now) : undefined;
}
