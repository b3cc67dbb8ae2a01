import type { State } from '../model/report.js';
import type { CrawlVerdict } from './model.js';
import type { Sql } from './statements.js';

/** What one crawl saw of one profile at one target. */
interface ProfileRow {
  target: number;
  state: State;
  domain: string | null;
  anchored: 0 | 1;
  verdict: CrawlVerdict;
}

/** Newest first. */
function historyOf(sql: Sql, name: string, profile: string): ProfileRow[] {
  return sql<ProfileRow>(
    `SELECT target, state, domain, anchored, profiles.verdict FROM crawls
     CROSS JOIN targets ON crawl = crawls.id AND name = ?
     CROSS JOIN profiles ON target = targets.id AND profile = ? ORDER BY crawls.id DESC`,
  ).all(name, profile);
}

/** The target whose agents a listing offers. Our own trouble in reaching a publisher takes nothing away. */
function entriesOf(name: string, history: ProfileRow[]): ProfileRow | undefined {
  const decided = history.find(({ state }) => state !== 'pending');
  if (!decided) return undefined;
  // A domain is audited only once DNS has answered for it, so even an undecided audit shows whether the record has gone.
  if (decided.anchored)
    return name.includes('/') || history.find(({ domain }) => domain)?.anchored ? decided : undefined;
  // A file that outlives its DNS record does not come back as an entry by URL.
  const wasAnchored = history.some(({ anchored }) => anchored);
  return decided.state === 'unverified' && !wasAnchored ? decided : undefined;
}

/** Of the listings for one domain, one that DNS leads to overrides the rest, in whatever order they were seen. */
function reindex(sql: Sql, domain: string, profile: string): void {
  const winner = sql<{ name: string }>(
    `SELECT name FROM listings WHERE domain = ? AND profile = ? AND anchored = 1 ORDER BY name != domain, name`,
  ).get(domain, profile);
  const changes = sql<{ name: string; indexed: number | null; wanted: number | null }>(
    `SELECT name, indexed, iif(name = coalesce(?, name), entries, NULL) AS wanted
     FROM listings WHERE domain = ? AND profile = ? AND indexed IS NOT wanted`,
  ).all(winner?.name ?? null, domain, profile);
  for (const { name, indexed, wanted } of changes) {
    const mark = sql('UPDATE agents SET indexed = ? WHERE target = ? AND profile = ?');
    mark.run(0, indexed, profile);
    mark.run(1, wanted, profile);
    sql('UPDATE listings SET indexed = ? WHERE name = ? AND profile = ?').run(wanted, name, profile);
  }
}

/** Works a listing out afresh from the stored results, after one of them has changed. */
export function refreshListing(sql: Sql, name: string, profile: string): void {
  const old = sql<{ domain: string; indexed: number | null }>(
    'DELETE FROM listings WHERE name = ? AND profile = ? RETURNING domain, indexed',
  ).get(name, profile);
  if (old) sql('UPDATE agents SET indexed = 0 WHERE target = ? AND profile = ?').run(old.indexed, profile);

  const history = historyOf(sql, name, profile);
  const entries = entriesOf(name, history);
  // With no domain, it was never seen to publish: DNS did not say whether it does.
  const domain = entries?.domain ?? history.find((sighting) => sighting.domain)?.domain;
  if (domain) {
    const latest = history[0]?.state;
    const state = latest === 'unverified' && !entries ? 'failed' : latest;
    const row = [name, profile, state, domain, entries?.anchored ?? 0, entries?.target ?? null];
    sql('INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, NULL)').run(row);
    reindex(sql, domain, profile);
  }
  if (old && old.domain !== domain) reindex(sql, old.domain, profile);
}
