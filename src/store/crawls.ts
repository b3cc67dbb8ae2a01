import { TOOL } from '../base/package.js';
import { formatTime } from '../base/time.js';
import type { Suite } from '../model/check.js';
import { CRAWL_VERDICTS, type CrawlSettings, type CrawlSummary, type Method } from './model.js';
import { type Sql, withoutNulls } from './statements.js';

/** A row of `crawls` as a `CrawlSummary`. */
const SUMMARY = `json_object(
  'id', id, 'method', method, 'settings', json(settings), 'toolVersion', tool_version,
  'suite', json_object('version', suite_version, 'digest', suite_digest),
  'startedAt', started_at, 'finishedAt', finished_at,
  'repeatedLines', repeated_lines, 'unusableLines', unusable_lines,
  'targets', targets, 'done', ${CRAWL_VERDICTS.join(' + ')},
  'verdicts', json_object(${CRAWL_VERDICTS.map((verdict) => `'${verdict}', ${verdict}`).join(', ')}))`;

/** Oldest first. */
export function listCrawls(sql: Sql): CrawlSummary[] {
  const rows = sql<string>(`SELECT ${SUMMARY} FROM crawls ORDER BY id`).pluck().all();
  return rows.map((row) => withoutNulls(JSON.parse(row)));
}

/** What an unfinished crawl before it had left to do is dropped. */
export function startCrawl(sql: Sql, method: Method, settings: CrawlSettings, suite: Suite): number {
  for (const table of ['queue', 'deferred', 'retries']) sql(`DELETE FROM ${table}`).run();
  const { lastInsertRowid: crawl } = sql(
    `INSERT INTO crawls (method, settings, tool_version, suite_version, suite_digest, started_at)
     VALUES (?, ?, ?, ?, ?, ?)`,
  ).run(method, JSON.stringify(settings), TOOL.version, suite.version, suite.digest, formatTime(Date.now()));
  for (const { id, profile, level, title, fix } of suite.checks) {
    sql('INSERT INTO checks VALUES (?, ?, ?, ?, ?, ?)').run(crawl, id, profile, level, title, fix);
  }
  return Number(crawl);
}

/** For what only shows on the way: that a chain rests on roots of the visitor's machine. */
export function markStaging(sql: Sql, crawl: number, cause: string): void {
  sql(
    `UPDATE crawls SET settings = json_insert(settings, '$.run.staging[#]', @cause)
     WHERE id = @crawl AND @cause NOT IN (SELECT value FROM json_each(settings, '$.run.staging'))`,
  ).run({ crawl, cause });
}

export function finishCrawl(sql: Sql, crawl: number): void {
  sql('DELETE FROM retries').run();
  sql('UPDATE crawls SET finished_at = ? WHERE id = ? AND finished_at IS NULL').run(formatTime(Date.now()), crawl);
}

export function listDigestOf(sql: Sql, crawl: number): string | null | undefined {
  return sql<string | null>('SELECT list_digest FROM crawls WHERE id = ?').pluck().get(crawl);
}

export function noteList(sql: Sql, crawl: number, digest: string | undefined, unusable: number, repeats: number): void {
  const update = sql('UPDATE crawls SET list_digest = ?, unusable_lines = ?, repeated_lines = ? WHERE id = ?');
  update.run(digest, unusable, repeats, crawl);
}
