import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { UsageError } from '../base/errors.js';
import { crawlToCompareWith, listCrawls } from './crawls.js';
import { historyOf, landmarksIn, type Sighting } from './history.js';
import { profilesSeenAt } from './listings.js';
import type { CrawlSummary } from './model.js';
import { CrawlReader } from './reader.js';
import { deleteDetails } from './results.js';
import { latestResult } from './standings.js';
import { type Sql, statementsOf } from './statements.js';

/** So many rows go in one transaction, and then a registry beside us has its turn to write. */
const BATCH = 20_000;

/** Why each crawl that may not be dropped stays. */
function protectedCrawls(sql: Sql): Map<number | undefined, string> {
  const crawls = listCrawls(sql);
  return new Map([
    [crawlToCompareWith(sql, crawls)?.id, 'the next crawl will be compared with it'],
    [crawls.at(-1)?.id, 'it is the latest'],
  ]);
}

/** The crawls named, or else all but the latest `keep`, less any that must stay. */
export function chooseCrawls(db: Database, path: string, named: number[], keep = 0): CrawlSummary[] {
  const reader = new CrawlReader(db, path);
  const staying = protectedCrawls(reader.sql);
  for (const { id } of named.map((id) => reader.crawl(id))) {
    if (staying.has(id)) throw new UsageError(`crawl ${id} cannot be dropped: ${staying.get(id)}`);
  }
  const crawls = reader.crawls();
  return named.length > 0
    ? crawls.filter(({ id }) => named.includes(id))
    : crawls.slice(0, -keep).filter(({ id }) => !staying.has(id));
}

/** The results for one name that the index, a registry or a later crawl goes by. */
function restedOn(sql: Sql, name: string): Set<number | undefined> {
  const unfinished = sql<number>(
    'SELECT id FROM crawls WHERE id = (SELECT max(id) FROM crawls) AND finished_at IS NULL',
  )
    .pluck()
    .get();
  const views = profilesSeenAt(sql, name)
    .map((profile) => historyOf(sql, name, profile))
    .flatMap((history) => [history, history.filter(({ crawl }) => crawl > 0)])
    // A retry may yet replace a result of the crawl under way, and then the one before it counts again.
    .flatMap((history): Sighting[][] => [history, history.filter(({ crawl }) => crawl !== unfinished)]);
  const reported = sql<number>('SELECT target FROM history WHERE name = ? AND permalink IS NOT NULL ORDER BY id DESC');
  return new Set([
    ...views.flatMap((history) => Object.values(landmarksIn(history)).map((sighting) => sighting?.target)),
    latestResult(sql, name)?.target,
    reported.pluck().get(name),
  ]);
}

/** How many of a crawl's reports would go with it, and how many would stay for the index. */
export function reportsIn(db: Database, crawl: number): { lost: number; kept: number } {
  const sql = statementsOf(db);
  const rows = sql<{ id: number; name: string }>(
    'SELECT id, name FROM reports CROSS JOIN targets ON id = target WHERE crawl = ?',
  ).all(crawl);
  const kept = rows.filter(({ id, name }) => restedOn(sql, name).has(id)).length;
  return { lost: rows.length - kept, kept };
}

/** Deletes what can go of the next rows of a dropped crawl. Returns the name to go on from, if there may be more. */
function clearBatch(sql: Sql, crawl: number, after: string): string | undefined {
  const rows = sql<{ id: number; name: string; hasDetails: 0 | 1 }>(
    `SELECT id, name, id IN (SELECT target FROM history) OR id IN (SELECT target FROM links) AS hasDetails
     FROM targets WHERE crawl = ? AND name > ? ORDER BY name LIMIT ${BATCH}`,
  ).all(crawl, after);
  for (const { id, name, hasDetails } of rows) {
    if (hasDetails && restedOn(sql, name).has(id)) continue;
    if (hasDetails) deleteDetails(sql, id);
    sql('DELETE FROM targets WHERE id = ?').run(id);
  }
  return rows.at(-1)?.name;
}

/**
 * The crawls are gone with the first commit. Their rows follow, with any that an earlier call had to keep or did not
 * get to. The caller holds the crawl's lock. Returns the bytes that are now free within the file.
 */
export async function dropCrawls(db: Database, crawls: number[]): Promise<number> {
  const sql = statementsOf(db);
  db.transaction(() => {
    for (const id of crawls) {
      sql('DELETE FROM crawls WHERE id = ?').run(id);
      sql('DELETE FROM checks WHERE crawl = ?').run(id);
    }
  }).immediate();
  const left = listCrawls(sql).map(({ id }) => id);
  for (let crawl = 1; crawl < (left.at(-1) ?? 0); crawl++) {
    if (left.includes(crawl)) continue;
    for (let after: string | undefined = ''; after !== undefined; await sleep(25)) {
      after = db.transaction(clearBatch).immediate(sql, crawl, after);
    }
  }
  return Number(db.pragma('freelist_count', { simple: true })) * Number(db.pragma('page_size', { simple: true }));
}
