import { DAY } from '../../base/time.js';
import { historyOf, landmarksIn } from '../history.js';
import { profilesSeenAt } from '../listings.js';
import { deleteDetails } from '../results.js';
import type { Sql } from '../statements.js';

/** Of one target's checks: the latest few, and those that were submitted or changed the verdict, for so long. */
export const KEPT = { latest: 4, notable: 50, notableFor: 90 * DAY };

interface CheckRow {
  target: number;
  isNotable: 0 | 1;
  at: number;
}

/** Newest first. What crawls stored is never among them. */
function checksOf(sql: Sql, name: string): CheckRow[] {
  return sql<CheckRow>(
    `SELECT target, is_notable AS isNotable, checked_at * 1000 AS at FROM history CROSS JOIN targets ON targets.id = target
     WHERE history.name = ? AND crawl < 0 ORDER BY history.id DESC`,
  ).all(name);
}

export function deleteChecks(sql: Sql, name: string, spared = new Set<number | undefined>()): void {
  for (const { target } of checksOf(sql, name).filter(({ target }) => !spared.has(target))) {
    deleteDetails(sql, target);
    sql('DELETE FROM targets WHERE id = ?').run(target);
  }
}

/** Deletes a target's old checks, but none that its listings rest on. */
export function prune(sql: Sql, name: string, now: number): void {
  const checks = checksOf(sql, name);
  if (checks.length <= KEPT.latest) return;
  const spared = [
    ...checks.slice(0, KEPT.latest),
    ...checks.filter(({ isNotable, at }) => isNotable && at > now - KEPT.notableFor).slice(0, KEPT.notable),
    ...profilesSeenAt(sql, name).flatMap((profile) => Object.values(landmarksIn(historyOf(sql, name, profile)))),
  ];
  deleteChecks(sql, name, new Set(spared.map((check) => check?.target)));
}
