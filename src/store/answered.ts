import { siteOf } from '../base/registrable.js';
import type { Sql } from './statements.js';

/** In all, and of one site, whose hosts may all have gone since. */
const MOST = { all: 12, ofOneSite: 4 };

/** Only so many rows are looked at, as a sweep may have millions and no such host. */
const WINDOW = 20_000;

/** Some hosts whose web servers answered lately: in one crawl or, with none given, in a registry's checks. */
export function hostsThatAnswered(sql: Sql, crawl?: number): string[] {
  const names = sql<string>(
    `SELECT DISTINCT name FROM (
       SELECT * FROM targets WHERE id < ifnull((SELECT min(target) FROM queue WHERE @crawl), 1e18)
       ORDER BY id DESC LIMIT ${WINDOW})
     WHERE ifnull(crawl = @crawl, crawl < 0) AND name NOT GLOB '*/*'
       AND (verdict = 'pass' OR reason IN ('not-found', 'html-page', 'sent-elsewhere'))`,
  ).pluck();
  const hosts: { name: string; site: string }[] = [];
  for (const name of names.iterate({ crawl: crawl ?? null })) {
    const site = siteOf(name);
    if (hosts.filter((host) => host.site === site).length < MOST.ofOneSite) hosts.push({ name, site });
    if (hosts.length === MOST.all) break;
  }
  return hosts.map(({ name }) => name);
}
