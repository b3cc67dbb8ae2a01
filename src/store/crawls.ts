import { TOOL } from '../base/package.js';
import { formatTime } from '../base/time.js';
import type { Suite } from '../model/check.js';
import { CRAWL_VERDICTS, type CrawlSettings, type CrawlSummary, type CrawlVerdict, type Method } from './model.js';
import type { Sql } from './statements.js';

interface CrawlRecord extends Record<CrawlVerdict, number> {
  id: number;
  method: Method;
  settings: string;
  tool_version: string;
  suite_version: string;
  suite_digest: string;
  started_at: string;
  finished_at: string | null;
  repeated_lines: number;
  unusable_lines: number;
  targets: number;
}

/** Oldest first. */
export function listCrawls(sql: Sql): CrawlSummary[] {
  return sql<CrawlRecord>('SELECT * FROM crawls ORDER BY id')
    .all()
    .map(({ pass, fail, inconclusive, absent, excluded, ...row }) => {
      const verdicts = { pass, fail, inconclusive, absent, excluded };
      return {
        id: row.id,
        method: row.method,
        settings: JSON.parse(row.settings),
        toolVersion: row.tool_version,
        suite: { version: row.suite_version, digest: row.suite_digest },
        startedAt: row.started_at,
        ...(row.finished_at && { finishedAt: row.finished_at }),
        repeatedLines: row.repeated_lines,
        unusableLines: row.unusable_lines,
        targets: row.targets,
        done: CRAWL_VERDICTS.reduce((sum, verdict) => sum + verdicts[verdict], 0),
        verdicts,
      };
    });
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
