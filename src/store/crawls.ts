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

/** A spot check lists one name, or no more than this many and this share of the last crawl that was none. */
const SPOT_CHECK = { names: 100, share: 1 / 10 };

/** Those of the crawls, oldest first, whose list is too short to say anything about adoption. */
export function spotChecksAmong(sql: Sql, crawls: CrawlSummary[]): CrawlSummary[] {
  const count = sql<number>(`SELECT count(*) FROM (SELECT 1 FROM targets WHERE crawl = ? AND source = 'list' LIMIT ?)`);
  let usual = 0;
  return crawls.filter(({ id }) => {
    const listed = count.pluck().get(id, SPOT_CHECK.names / SPOT_CHECK.share + 1) as number;
    if (listed === 1 || listed <= usual * SPOT_CHECK.share) return true;
    usual = listed;
    return false;
  });
}

/** The one among earlier crawls that a later one is compared with: the latest that is finished and no spot check. */
export function crawlToCompareWith(sql: Sql, earlier: CrawlSummary[]): CrawlSummary | undefined {
  const spotChecks = spotChecksAmong(sql, earlier);
  const finished = earlier.filter(({ finishedAt }) => finishedAt);
  return finished.findLast((crawl) => !spotChecks.includes(crawl)) ?? finished.at(-1) ?? earlier.at(-1);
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
