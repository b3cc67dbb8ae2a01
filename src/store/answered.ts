import type { Sql } from './statements.js';

const MOST = 12;

/** Only so many rows are looked at, as a sweep may have millions and no such host. */
const WINDOW = 20_000;

/** Some hosts whose web servers answered lately: in one crawl or, with none given, in a registry's checks. */
export function hostsThatAnswered(sql: Sql, crawl?: number): string[] {
  return sql<string>(
    `SELECT DISTINCT name FROM (
       SELECT * FROM targets WHERE id < ifnull((SELECT min(target) FROM queue WHERE @crawl), 1e18)
       ORDER BY id DESC LIMIT ${WINDOW})
     WHERE ifnull(crawl = @crawl, crawl < 0) AND name NOT GLOB '*/*'
       AND (verdict = 'pass' OR reason IN ('not-found', 'html-page', 'sent-elsewhere'))
     LIMIT ${MOST}`,
  )
    .pluck()
    .all({ crawl: crawl ?? null });
}
