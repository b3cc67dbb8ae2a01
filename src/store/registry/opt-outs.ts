import { isDeepStrictEqual } from 'node:util';
import type { Database } from 'better-sqlite3';
import { parseTarget } from '../../base/target.js';
import { hasOptedOut, profilesSeenAt, refreshListing } from '../listings.js';
import { refreshStanding } from '../standings.js';
import { type Sql, statementsOf } from '../statements.js';

/** The targets that opt-outs cover, by their own host or the domain that they were found to serve. */
function covered(sql: Sql): string[] {
  const rows = sql<{ name: string; domain: string | null }>(
    'SELECT name, domain FROM history LEFT JOIN profiles USING (target) UNION SELECT name, NULL FROM schedule',
  ).all();
  return rows
    .filter(({ name, domain }) => hasOptedOut(sql, parseTarget(name).host) || hasOptedOut(sql, domain ?? ''))
    .map(({ name }) => name);
}

/** Takes these hosts out of the index, and puts back any that were taken out before. What crawls stored stays. */
export function setOptOuts(db: Database, hosts: string[]): void {
  const sql = statementsOf(db);
  const before = sql<string>('SELECT host FROM opt_outs').pluck().all();
  if (!isDeepStrictEqual(new Set(before), new Set(hosts))) db.transaction(() => replace(sql, hosts)).immediate();
}

function replace(sql: Sql, hosts: string[]): void {
  const hidden = covered(sql);
  sql('DELETE FROM opt_outs').run();
  sql('INSERT OR IGNORE INTO opt_outs SELECT value FROM json_each(?)').run(JSON.stringify(hosts));
  const toHide = covered(sql);
  for (const name of toHide) sql('DELETE FROM schedule WHERE name = ?').run(name);
  for (const name of new Set([...hidden, ...toHide])) {
    for (const profile of profilesSeenAt(sql, name)) refreshListing(sql, name, profile);
    refreshStanding(sql, parseTarget(name).host);
  }
}
