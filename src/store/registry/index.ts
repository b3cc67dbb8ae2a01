import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import { LIMITS } from '../../base/limits.js';
import { parseTarget } from '../../base/target.js';
import { formatTime } from '../../base/time.js';
import type { JsonObject } from '../../base/values.js';
import type { Report, State } from '../../model/report.js';
import { hasOptedOut } from '../listings.js';
import { CrawlReader } from '../reader.js';
import type { FoundEntry } from '../search/found.js';
import { DROPPED, STANDINGS } from '../search/places.js';
import { type PageQuery, type SearchPage, searchPage } from '../search/search.js';
import { countByTld, countStandings, latestResult } from '../standings.js';
import type { Sql } from '../statements.js';
import { type EntriesQuery, type ListingsQuery, listEntries, listListings } from './lists.js';
import type { CheckResult, Counts, Listing, Rows, Standing } from './model.js';

/** Findings mask a leaked secret, but the evidence has it as it was served. */
export async function withoutEvidence(zipped: Buffer): Promise<Buffer> {
  const report: Report = JSON.parse(String(await promisify(gunzip)(zipped)));
  const evidence = { seed: report.evidence.seed, dns: [], http: [], certificates: {} };
  return promisify(gzip)(JSON.stringify({ ...report, evidence }));
}

/** The index as it stands at each call, while crawls and checks write to it. Domains are in canonical form. */
export class RegistryIndex {
  private readonly reader: CrawlReader;
  private readonly sql: Sql;
  private readonly inSnapshot: <T>(read: () => T) => T;

  constructor(db: Database) {
    this.reader = new CrawlReader(db, db.name);
    this.sql = this.reader.sql;
    this.inSnapshot = db.transaction((read) => read());
  }

  /** A `Standing`, ready to send. */
  standingJson(domain: string): string | undefined {
    return this.sql<string>('SELECT json FROM standings WHERE domain = ?').pluck().get(domain);
  }

  standing(domain: string): Standing | undefined {
    const json = this.standingJson(domain);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** The latest result for a target, from a check or a crawl. */
  latestCheck(name: string): CheckResult | undefined {
    return this.inSnapshot(() => {
      const latest = latestResult(this.sql, name);
      if (!latest || hasOptedOut(this.sql, parseTarget(name).host)) return undefined;
      const { target, verdict, reason, checkedAt, permalink } = latest;
      return {
        ...{
          name,
          verdict,
          reason: reason ?? undefined,
          checkedAt: formatTime(checkedAt * 1000),
          report: permalink ?? undefined,
        },
        problems: this.reader.problems(target),
        profiles: this.reader.profiles(target),
        entries: this.sql<number>('SELECT count(*) FROM agents WHERE target = ?').pluck().get(target) as number,
      };
    });
  }

  /** Gzipped JSON. A report that `containsSecrets` comes without its evidence. */
  async reportGzip(id: string): Promise<Buffer | undefined> {
    const row = this.sql<{ name: string; zipped: Buffer; containsSecrets: 0 | 1 }>(
      `SELECT name, json_gzip AS zipped, contains_secrets AS containsSecrets FROM history CROSS JOIN reports USING (target)
       WHERE permalink = ?`,
    ).get(id);
    if (!row || hasOptedOut(this.sql, parseTarget(row.name).host)) return undefined;
    return row.containsSecrets ? withoutEvidence(row.zipped) : row.zipped;
  }

  async report(id: string): Promise<Report | undefined> {
    const zipped = await this.reportGzip(id);
    return zipped && JSON.parse(String(await promisify(gunzip)(zipped)));
  }

  search(query: PageQuery): SearchPage {
    return this.inSnapshot(() => searchPage(this.sql, query));
  }

  listings(query: ListingsQuery): Rows<Listing> {
    return this.inSnapshot(() => listListings(this.sql, query));
  }

  entries(query: EntriesQuery): Rows<FoundEntry> {
    return this.inSnapshot(() => listEntries(this.sql, query));
  }

  /** The document that a domain's entries are from, less its lists of them. */
  frame(domain: string, profile: string): JsonObject | undefined {
    const json = this.sql<string>(
      `SELECT frame FROM profile_standings CROSS JOIN documents USING (target, profile)
       WHERE domain = ? AND profile = ? AND octet_length(frame) <= ${LIMITS.listedEntryBytes}`,
    )
      .pluck()
      .get(domain, profile);
    return json === undefined ? undefined : JSON.parse(json);
  }

  counts(): Counts {
    const count = (state: State): number => countStandings(this.sql, state);
    return {
      domains: {
        verified: count('verified'),
        unverified: count('unverified'),
        pending: count('pending'),
        failed: count('failed'),
      },
      byTld: countByTld(this.sql),
      entries: this.sql<{ profile: string; type: string; standing: number; count: number }>(
        `SELECT * FROM entry_counts WHERE count > 0 AND standing != ${DROPPED}`,
      )
        .all()
        .map(({ standing, ...row }) => ({ ...row, state: STANDINGS[standing] as State })),
    };
  }

  isReadable(): boolean {
    try {
      this.standingJson('');
      return true;
    } catch {
      return false;
    }
  }
}
