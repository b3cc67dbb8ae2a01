import { gunzipSync } from 'node:zlib';
import { hasClass, isUnreachable } from '../model/reasons.js';
import type { Report } from '../model/report.js';
import type { ProfileResult } from './model.js';
import type { TargetRow } from './reader.js';
import type { Sql } from './statements.js';

/** The other rows of `profiles` mark what an earlier crawl found, or what DNS would not confirm or deny. */
export function isPublished({ verdict, domain }: Pick<ProfileResult, 'verdict' | 'domain'>): boolean {
  return verdict === 'pass' || verdict === 'fail' || (verdict === 'inconclusive' && domain !== undefined);
}

/** Every target with a result has exactly one. `inconclusive`: it is not known whether anything is published. */
export const STANDINGS = ['publishing', 'absent', 'unreachable', 'inconclusive', 'excluded'] as const;
export type TargetStanding = (typeof STANDINGS)[number];

type StandingRow = Pick<TargetRow, 'verdict' | 'reason' | 'isPublisher'>;

export function standingOf({ verdict, reason, isPublisher }: StandingRow): TargetStanding {
  if (isPublisher) return 'publishing';
  if (verdict === 'excluded' || verdict === 'inconclusive') return verdict;
  return isUnreachable(reason) ? 'unreachable' : 'absent';
}

/** A fetch is not made, or not taken past a redirect, for these. */
const UNFOLLOWED: unknown[] = ['plain-http', 'not-a-web-url', 'credentials-in-url'];

/**
 * The URL of a document is audited on the word of whoever named it, and fails when nothing is there. That is a dead
 * link, not a publisher: otherwise anyone could add failing publishers by listing made-up peers.
 */
function isEmptyUrl({ target, verdict, agents, profiles, results }: Report, reason?: string | null): boolean {
  if (!target.includes('/') || verdict === 'pass') return false;
  if (agents.length > 0 || profiles.some(({ anchored }) => anchored)) return false;
  const findings = results.flatMap((result) => result.findings).filter((finding) => finding.reason === reason);
  const isAboutIt = findings.some(({ subject }) => subject === target);
  // The audit got past the document, and stopped at another URL that the document names.
  if (!isAboutIt && findings.some(({ subject }) => subject.startsWith('https://'))) return false;
  if (UNFOLLOWED.includes(reason)) return isAboutIt;
  return verdict === 'inconclusive' || isUnreachable(reason) || hasClass(reason, 'gone', 'locked');
}

/** Whether an audit found a publisher, conforming or not. `reason` is that of the target's row. */
export function showsPublisher(report: Report, reason?: string | null): boolean {
  return report.profiles.some(isPublished) && !isEmptyUrl(report, reason);
}

/** After an upgrade from schema 1, whose rows cannot tell a dead link from a publisher. */
export function dropEmptyUrls(sql: Sql): void {
  const urls = sql<{ id: number; reason: string | null }>(
    `SELECT id, reason FROM publishers CROSS JOIN targets ON id = target WHERE name LIKE '%/%' AND verdict != 'pass'`,
  );
  for (const { id, reason } of urls.all()) {
    const gzip = sql<Buffer>('SELECT json_gzip FROM reports WHERE target = ?').pluck().get(id) as Buffer;
    let report: Report;
    try {
      report = JSON.parse(String(gunzipSync(gzip)));
    } catch {
      // A damaged report must not keep the whole database shut. Whoever reads it is told.
      continue;
    }
    if (!showsPublisher(report, reason)) sql('DELETE FROM publishers WHERE target = ?').run(id);
  }
}
