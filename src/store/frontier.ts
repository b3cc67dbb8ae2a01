import { siteOf } from '../base/registrable.js';
import { parseTarget } from '../base/target.js';
import { remember } from '../base/values.js';
import { RECORDLESS } from '../protocols/index.js';
import type { Cap, CrawlSettings, CrawlVerdict, Method, TargetSource } from './model.js';
import type { QueuedJob } from './results.js';
import type { Sql } from './statements.js';

/** Rows are read this many at a time, so that memory does not grow with the list. */
const PAGE = 500;

/** A target whose server asks for a longer wait than this is left to the next crawl. */
const LONGEST_RETRY_WAIT = 120_000;

/** Whether a target's whole result is that DNS gave no answer about it. */
const IS_LAME = `(verdict IS 'inconclusive' AND reason IS 'dns-unanswered'
  AND NOT EXISTS (SELECT 1 FROM reports WHERE reports.target = id))`;

type ClaimRecord = [
  id: number,
  name: string,
  source: TargetSource,
  attempts: number,
  verdict: CrawlVerdict | null,
  isLame: 0 | 1,
  byUrlAlone: 0 | 1 | null,
  notBefore: number | null,
];

/** `byUrlAlone` is NULL when there is no listing. */
const CLAIM_COLUMNS = `id, name, source, attempts, verdict, ${IS_LAME},
  (SELECT max(has_entries AND (NOT anchored OR profile IN (SELECT value FROM json_each(@recordless))))
   FROM crawled WHERE crawled.name = targets.name),
  iif(attempts > 0, (SELECT not_before FROM retries WHERE retries.target = id), NULL)`;

const LINKS = 'links CROSS JOIN targets AS origin ON origin.id = links.target AND origin.crawl = @crawl';

/** What a crawl has left to do. All of it is in the database, and the caller makes each change a transaction. */
export class Frontier {
  constructor(
    private readonly sql: Sql,
    private readonly crawl: number,
    private readonly method: Method,
    private readonly settings: CrawlSettings,
  ) {}

  /** Adds and queues the names that are new, and returns how many those are. */
  private add(names: string[], source: TargetSource, depth: number | null): number {
    const { changes, lastInsertRowid } = this.sql(
      `INSERT OR IGNORE INTO targets (crawl, name, source, depth) SELECT ?, value, ?, ? FROM json_each(?)`,
    ).run(this.crawl, source, depth, JSON.stringify(names));
    if (changes === 0) return 0;
    this.sql('INSERT INTO queue SELECT id FROM targets WHERE id > ?').run(Number(lastInsertRowid) - changes);
    this.sql('UPDATE crawls SET targets = targets + ?, finished_at = NULL WHERE id = ?').run(changes, this.crawl);
    return changes;
  }

  addListed(names: string[]): number {
    const added = this.add(names, 'list', 0);
    if (added < names.length) {
      this.sql(
        `UPDATE targets SET source = 'list', depth = 0
         WHERE crawl = ? AND name IN (SELECT value FROM json_each(?)) AND source != 'list'`,
      ).run(this.crawl, JSON.stringify(names));
    }
    return added;
  }

  /**
   * Queues what the stored links lead to, and returns how many targets that adds. It runs when the queue is empty, level
   * by level and in order of name, so that neither depths nor what a cap leaves out depend on who answered first.
   */
  followLinks(): number {
    const { sql, crawl } = this;
    const { depth, maxPeers, maxHosts } = this.settings;
    const admitted = new Map<string, Set<string>>();
    const hostsAt = (name: string): Set<string> => remember(admitted, siteOf(parseTarget(name).host), () => new Set());
    const discovered = `SELECT DISTINCT found.name FROM ${LINKS}
      CROSS JOIN targets AS found ON found.crawl = @crawl AND found.name = links.name WHERE found.depth > 0`;
    for (const name of sql<string>(discovered).pluck().iterate({ crawl })) hostsAt(name).add(name);

    let added = 0;
    for (let level = 0; level < depth; level++) {
      const links = sql<{ name: string; kind: TargetSource; depth: number | null }>(
        `SELECT links.name, min(kind) AS kind, found.depth FROM ${LINKS}
         LEFT JOIN targets AS found ON found.crawl = @crawl AND found.name = links.name
         WHERE origin.depth = @level AND position < @maxPeers GROUP BY links.name ORDER BY links.name`,
      ).all({ crawl, level, maxPeers });
      if (links.length === 0) break;
      for (const { name, kind, depth: known } of links) {
        if (known === null ? hostsAt(name).size >= maxHosts : known <= level) continue;
        hostsAt(name).add(name);
        added += this.add([name], kind, level + 1);
        sql('UPDATE targets SET source = ?, depth = ? WHERE crawl = ? AND name = ?').run(kind, level + 1, crawl, name);
      }
    }
    this.markCaps();
    return added;
  }

  private markCaps(): void {
    const cap = (name: Cap): string => `'${name}'`;
    this.sql(
      `UPDATE links SET cap = (
         SELECT CASE
           WHEN EXISTS (SELECT 1 FROM targets WHERE crawl = @crawl AND name = links.name AND depth IS NOT NULL) THEN NULL
           WHEN origin.depth IS NULL OR origin.depth >= @depth THEN ${cap('depth')}
           WHEN position >= @maxPeers THEN ${cap('max-peers')}
           ELSE ${cap('max-hosts')} END
         FROM targets AS origin WHERE origin.id = links.target)
       WHERE (SELECT crawl FROM targets WHERE id = links.target) = @crawl`,
    ).run({ crawl: this.crawl, depth: this.settings.depth, maxPeers: this.settings.maxPeers });
  }

  /** Queues what crawls have listed for this one's profiles and it has not met, so that no entry stays there unchecked. */
  addEarlier(): number {
    const names = this.sql<string>(
      `SELECT DISTINCT name FROM crawled
       WHERE has_entries AND profile IN (SELECT value FROM json_each(?)) ORDER BY name`,
    );
    return this.add(names.pluck().all(JSON.stringify(this.settings.run.profiles)), 'earlier', null);
  }

  /** Their results stand until the retry gives another. Lame domains come last, since they may fill the resolver. */
  addRetries(retries: number): number {
    const add = (isLame: 0 | 1): number =>
      this.sql(
        `INSERT INTO queue SELECT target FROM retries CROSS JOIN targets ON id = target
         WHERE attempts <= ? AND not_before <= ? AND ${IS_LAME} = ?`,
      ).run(retries, Date.now() + LONGEST_RETRY_WAIT, isLame).changes;
    return add(0) || add(1);
  }

  /** The lanes that were too crowded to take a target when its turn came. */
  lanes(): string[] {
    return this.sql<string>('SELECT DISTINCT lane FROM deferred').pluck().all();
  }

  /** The queue in the order of the list, or the targets that wait in one lane. */
  *claims(lane?: string): Generator<QueuedJob, undefined> {
    const [table, filter] = lane === undefined ? ['queue', ''] : ['deferred', 'lane = @lane AND'];
    const page = this.sql<ClaimRecord>(
      `SELECT ${CLAIM_COLUMNS} FROM ${table} CROSS JOIN targets ON id = target
       WHERE ${filter} target > @after ORDER BY target LIMIT ${PAGE}`,
    ).raw();
    const rowsAfter = (after: number): ClaimRecord[] =>
      page.all({ lane, after, recordless: JSON.stringify(RECORDLESS) });
    for (let after = 0, rows = rowsAfter(after); rows.length > 0; rows = rowsAfter(after)) {
      for (const [id, name, source, attempts, verdict, isLame, byUrlAlone, notBefore] of rows) {
        after = id;
        const isListed = source === 'list';
        // DNS alone cannot tell whether an entry that has no DNS behind it is still there.
        const dnsOnly = this.method === 'dns-only' && isListed && !byUrlAlone;
        const isKnown = byUrlAlone !== null;
        const hasMissed = isLame === 1;
        yield { id, name, isListed, dnsOnly, hasMissed, attempts, verdict, isKnown, lane, notBefore: notBefore ?? 0 };
      }
    }
  }
}
