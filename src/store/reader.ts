import { gunzipSync } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import { UsageError } from '../base/errors.js';
import { plural } from '../base/values.js';
import type { Check } from '../model/check.js';
import type { Report } from '../model/report.js';
import { AGENT_COLUMNS, agentFrom } from './agents.js';
import { listCrawls } from './crawls.js';
import { explainDatabaseError, openForReading } from './file.js';
import type {
  AuditDetails,
  Cap,
  CheckProblem,
  CrawlSummary,
  CrawlVerdict,
  ProfileResult,
  TargetSource,
} from './model.js';
import { type Sql, statementsOf, withoutNulls } from './statements.js';

/** A target that has a result. */
export interface TargetRow {
  id: number;
  name: string;
  source: TargetSource;
  depth: number | null;
  verdict: CrawlVerdict;
  /** Why it is absent, excluded or inconclusive, or the reason of the first `must` that failed. */
  reason: string | null;
  /** Seconds since 1970. */
  checkedAt: number;
  /** 0 when `details` would be empty. */
  hasDetails: 0 | 1;
  isPublisher: 0 | 1;
}

interface CapCut {
  /** The target whose links were not followed. */
  name: string;
  cap: Cap;
  links: number;
}

export type CheckRow = Pick<Check, 'id' | 'profile' | 'level' | 'title' | 'fix'>;

const TARGETS = `
  SELECT id, name, source, depth, verdict, reason, checked_at AS checkedAt,
         EXISTS (SELECT 1 FROM profiles WHERE target = targets.id) AS hasDetails,
         id IN (SELECT target FROM publishers) AS isPublisher
  FROM targets WHERE crawl = ? AND verdict IS NOT NULL`;

/** A crawl database as it stood when it was opened. For other queries there is `sql`; `schema.ts` has the tables. */
export class CrawlReader {
  readonly sql: Sql;

  constructor(
    readonly db: Database,
    readonly path: string,
  ) {
    this.sql = statementsOf(db);
  }

  /** Oldest first. */
  crawls(): CrawlSummary[] {
    return listCrawls(this.sql);
  }

  /** By default the latest, finished or not. */
  crawl(id?: number): CrawlSummary {
    const all = this.crawls();
    const found = id === undefined ? all.at(-1) : all.find((crawl) => crawl.id === id);
    if (found) return found;
    if (id && id < (all.at(-1)?.id ?? 0)) throw new UsageError(`crawl ${id} was dropped from ${this.path}`);
    throw new UsageError(`${this.path} holds ${plural(all.length, 'crawl')}${id ? `, and no crawl ${id}` : ''}`);
  }

  /** In order of name, streamed. */
  targets(crawl: number): IterableIterator<TargetRow> {
    return this.db.prepare<[number], TargetRow>(`${TARGETS} ORDER BY name`).iterate(crawl);
  }

  /** In order of name. The other targets are not read. */
  publishers(crawl: number): TargetRow[] {
    return this.sql<TargetRow>(
      `${TARGETS.replace('crawl =', '+crawl =')} AND id IN (SELECT target FROM publishers) ORDER BY name`,
    ).all(crawl);
  }

  target(crawl: number, name: string): TargetRow | undefined {
    return this.sql<TargetRow>(`${TARGETS} AND name = ?`).get(crawl, name);
  }

  private rowsOf<T>(target: number, text: string): T[] {
    return this.sql(text)
      .all(target)
      .map(withoutNulls<T>);
  }

  /** `target` is a row's `id`, here and below. */
  profiles(target: number): ProfileResult[] {
    return this.rowsOf<ProfileResult>(
      target,
      `SELECT profile AS id, verdict, state, domain, anchored, dnssec, omitted_links AS omittedLinks
       FROM profiles WHERE target = ? ORDER BY profile`,
    ).map((profile) => ({ ...profile, anchored: Boolean(profile.anchored) }));
  }

  problems(target: number): CheckProblem[] {
    return this.rowsOf(
      target,
      `SELECT check_id AS "check", profile, level, outcome, reason, message, findings
       FROM problems WHERE target = ? ORDER BY check_id`,
    );
  }

  details(target: number): AuditDetails {
    const all = <T>(text: string): T[] => this.rowsOf(target, text);
    return {
      profiles: this.profiles(target),
      problems: this.problems(target),
      agents: all(`SELECT ${AGENT_COLUMNS} FROM agents AS entry WHERE target = ? ORDER BY id`).map(agentFrom),
      links: all('SELECT profile, kind, name AS target, declared, cap FROM links WHERE target = ? ORDER BY position'),
      expiries: all('SELECT profile, kind, subject, at FROM expiries WHERE target = ? ORDER BY rowid'),
    };
  }

  /** Only a target that was audited in full has one. Mind `containsSecrets` before publishing its evidence. */
  report(target: number): Report | undefined {
    const row = this.sql<{ json_gzip: Buffer }>('SELECT json_gzip FROM reports WHERE target = ?').get(target);
    try {
      return row && JSON.parse(gunzipSync(row.json_gzip).toString());
    } catch {
      throw new UsageError(`${this.path} is damaged: a stored report cannot be read`);
    }
  }

  /** The checks of the suite that the crawl ran with. */
  checks(crawl: number): CheckRow[] {
    const query = 'SELECT id, profile, level, title, fix FROM checks WHERE crawl = ? ORDER BY id';
    return this.sql<CheckRow>(query).all(crawl);
  }

  caps(crawl: number): CapCut[] {
    return this.sql<CapCut>(
      `SELECT name, cap, sum(links) AS links FROM (
         SELECT target, cap, 1 AS links FROM links WHERE cap IS NOT NULL
         UNION ALL SELECT target, 'max-peers', omitted_links FROM profiles WHERE omitted_links > 0
       ) CROSS JOIN targets ON id = target WHERE crawl = ? GROUP BY name, cap ORDER BY name, cap`,
    ).all(crawl);
  }
}

/** Opens a database for the length of `read`. A missing, foreign, newer or damaged one is a `UsageError`. */
export async function readCrawls<T>(path: string, read: (reader: CrawlReader) => T | Promise<T>): Promise<T> {
  const db = openForReading(path);
  try {
    return await read(new CrawlReader(db, path));
  } catch (error) {
    throw explainDatabaseError(path, error);
  } finally {
    // An iterator that was left half way would make closing throw.
    db.unsafeMode(true).close();
  }
}
