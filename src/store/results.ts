import { distinct } from '../base/values.js';
import { hasClass } from '../model/reasons.js';
import { signedUntil } from '../model/tiers.js';
import { restsOnRecord } from '../protocols/index.js';
import { refreshListing } from './listings.js';
import type { AsPublished, CrawlVerdict, Job, ProfileResult, Visited, VisitOutcome } from './model.js';
import type { Sql } from './statements.js';

/** A job, with what the database already holds about its target. */
export interface QueuedJob extends Job {
  attempts: number;
  verdict: CrawlVerdict | null;
  /** Whether crawls have listed it. */
  isKnown: boolean;
  notBefore?: number;
}

export type JobOutcome = [QueuedJob, VisitOutcome];

/** The wait before a first retry. It doubles with each further one. */
export const RETRY_DELAY = 2000;

const DETAIL_TABLES = [
  'reports',
  'publishers',
  'profiles',
  'problems',
  'links',
  'expiries',
  'agents',
  'documents',
  'unread',
  'history',
];

export function deleteDetails(sql: Sql, target: number): void {
  for (const table of DETAIL_TABLES) sql(`DELETE FROM ${table} WHERE target = ?`).run(target);
}

export function storeDocuments(sql: Sql, target: number, documents: AsPublished['documents']): void {
  for (const { profile, url, frame } of documents)
    sql('INSERT INTO documents VALUES (?, ?, ?, ?)').run(target, profile, url, frame);
}

type Audit = NonNullable<Visited['audit']>;

function storeProfile(sql: Sql, target: number, profile: ProfileResult): void {
  const { id, verdict, state, domain, anchored, dnssec, omittedLinks } = profile;
  const row = [target, id, verdict, state, domain, Number(anchored), dnssec, omittedLinks];
  sql('INSERT OR IGNORE INTO profiles VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(row);
}

function storeLinks(sql: Sql, target: number, links: Audit['links']): void {
  for (const [position, { profile, kind, target: name, declared }] of links.entries()) {
    sql('INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, NULL)').run(target, position, profile, kind, name, declared);
  }
}

function storeAudit(sql: Sql, target: number, audit: Audit): void {
  const gzip = Buffer.from(audit.report, 'base64');
  sql('INSERT INTO reports VALUES (?, ?, ?)').run(target, Number(audit.containsSecrets), gzip);
  if (audit.isPublisher) sql('INSERT INTO publishers VALUES (?)').run(target);
  for (const profile of audit.profiles) storeProfile(sql, target, profile);
  for (const { check, profile, level, outcome, reason, message, findings } of audit.problems) {
    const row = [target, check, profile, level, outcome, reason, message, findings];
    sql('INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(row);
  }
  storeLinks(sql, target, audit.links);
  for (const { profile, kind, subject, at } of audit.expiries) {
    sql('INSERT INTO expiries VALUES (?, ?, ?, ?, ?)').run(target, profile, kind, subject, at);
  }
  storeDocuments(sql, target, audit.published.documents);
  for (const [index, agent] of audit.agents.entries()) {
    const { lastInsertRowid } = sql(
      'INSERT INTO agents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ).run(
      [target, agent.profile, agent.name, agent.identity, agent.type, agent.title, agent.description, agent.endpoint],
      [JSON.stringify(agent.capabilities), JSON.stringify(agent.protocols), agent.status],
      [agent.claimedTier, agent.provenTier, agent.entryDigest, agent.key, signedUntil(agent)],
    );
    sql('INSERT INTO published VALUES (?, ?)').run(lastInsertRowid, audit.published.entries[index]);
  }
}

export interface ListingRow {
  profile: string;
  anchored: 0 | 1;
  hasEntries: 0 | 1;
  /** 0 when only an earlier try in this crawl found it. */
  isEarlier: 0 | 1;
}

/** Whether a visit that did not find a listed profile leaves open that it is still published. */
function mayRemain({ profile, anchored, hasEntries }: ListingRow, { verdict, audit, absences }: Visited): boolean {
  const reason = absences?.[profile];
  if (reason === undefined) return verdict === 'inconclusive' && !audit;
  // DNS has said that there is no record, which settles it only for a listing that rested on one.
  return Boolean(hasEntries) && !restsOnRecord(profile, anchored === 1) && hasClass(reason, 'silence', 'cut-short');
}

/** A verified URL reads as unverified when DNS gives no answer, which is no sign that its record has gone. */
function withDoubts(audit: Audit, listings: ListingRow[]): Audit {
  const isInDoubt = ({ id, state, anchorUndecided = false }: ProfileResult): boolean =>
    state === 'unverified' && anchorUndecided && listings.some(({ profile, anchored }) => profile === id && anchored);
  return { ...audit, profiles: audit.profiles.map((one) => (isInDoubt(one) ? { ...one, state: 'pending' } : one)) };
}

/**
 * Stores what a visit found beside its row of `targets`, and brings the index up to date. `listings` are those that it
 * looked for. Returns whether another try may show what has become of one that seems absent.
 */
export function storeDetails(
  sql: Sql,
  { id, name }: Pick<Job, 'id' | 'name'>,
  visited: Visited,
  listings: ListingRow[],
): boolean {
  if (visited.audit) storeAudit(sql, id, withDoubts(visited.audit, listings));
  else storeLinks(sql, id, visited.links ?? []);
  let isOpen = false;
  for (const listing of listings.filter(({ isEarlier }) => isEarlier)) {
    // A profile that was listed and is not in this result has gone, unless we could not tell.
    const remains = mayRemain(listing, visited);
    const unseen: Pick<ProfileResult, 'verdict' | 'state'> = remains
      ? { verdict: 'inconclusive', state: 'pending' }
      : { verdict: 'absent', state: 'failed' };
    storeProfile(sql, id, { id: listing.profile, ...unseen, anchored: false, omittedLinks: 0 });
    const reason = visited.absences?.[listing.profile];
    isOpen ||= remains && reason !== undefined && !hasClass(reason, 'lasting');
  }
  sql(
    `INSERT INTO history SELECT NULL, name, id, iif(?, lower(hex(randomblob(12))), NULL), 0 FROM targets
     WHERE id = ? AND (crawl < 0 OR EXISTS (SELECT 1 FROM profiles WHERE target = targets.id))`,
  ).run(Number(!!visited.audit), id);
  const touched = [...listings.map(({ profile }) => profile), ...(visited.audit?.profiles.map(({ id }) => id) ?? [])];
  for (const profile of distinct(touched)) refreshListing(sql, name, profile);
  return isOpen;
}

/** A crawl goes by what crawls have listed, and not by the registry's checks. */
function storeCrawled(sql: Sql, job: QueuedJob, visited: Visited, profiles: string[]): boolean {
  if (job.attempts > 0) deleteDetails(sql, job.id);
  const listings = sql<ListingRow>(
    `SELECT profile, anchored, has_entries AS hasEntries, EXISTS (
       SELECT 1 FROM history CROSS JOIN targets ON targets.id = history.target CROSS JOIN profiles USING (target)
       WHERE history.name = crawled.name AND crawl > 0 AND profile = crawled.profile) AS isEarlier
     FROM crawled WHERE name = ?`,
  ).all(job.name);
  return storeDetails(
    sql,
    job,
    visited,
    listings.filter(({ profile }) => profiles.includes(profile)),
  );
}

/**
 * Stores outcomes and takes their targets off the frontier. Called inside one transaction, so that a result and the
 * links that it found are never apart. `profiles` are those that the crawl asks for.
 */
export function storeOutcomes(sql: Sql, crawl: number, profiles: string[], outcomes: JobOutcome[]): void {
  const change = { pass: 0, fail: 0, inconclusive: 0, absent: 0, excluded: 0 };
  const update = sql(
    `UPDATE targets SET verdict = ?, reason = ?, checked_at = ?, attempts = attempts + 1
     WHERE id IN (SELECT value FROM json_each(?))`,
  );
  const dequeued: number[] = [];
  // Nearly all rows of a sweep are like the one before, and are written together.
  let run: { verdict: CrawlVerdict; reason?: string; second: number; ids: number[] } | undefined;
  const endRun = (): void => {
    if (run) update.run(run.verdict, run.reason, run.second, JSON.stringify(run.ids));
    run = undefined;
  };
  for (const [claim, outcome] of outcomes) {
    const { id, lane, attempts } = claim;
    if (lane === undefined) dequeued.push(id);
    else sql('DELETE FROM deferred WHERE lane = ? AND target = ?').run(lane, id);
    if ('lane' in outcome) {
      sql('INSERT INTO deferred VALUES (?, ?)').run(outcome.lane, id);
      continue;
    }
    const { verdict, reason } = outcome;
    const second = Math.floor(outcome.at / 1000);
    if (run?.verdict !== verdict || run.reason !== reason || run.second !== second) endRun();
    run ??= { verdict, reason, second, ids: [] };
    run.ids.push(id);
    change[verdict]++;
    if (claim.verdict) change[claim.verdict]--;
    if (attempts > 0) sql('DELETE FROM retries WHERE target = ?').run(id);
    const hasDetails = outcome.audit || outcome.links || claim.isKnown || attempts > 0;
    if (hasDetails) endRun();
    const isOpen = hasDetails && storeCrawled(sql, claim, outcome, profiles);
    if (outcome.retryAfter !== undefined || isOpen) {
      const wait = Math.max(outcome.retryAfter ?? 0, RETRY_DELAY * 2 ** attempts);
      sql('INSERT INTO retries VALUES (?, ?)').run(id, Math.ceil(Date.now() + wait));
    }
  }
  endRun();
  sql('DELETE FROM queue WHERE target IN (SELECT value FROM json_each(?))').run(JSON.stringify(dequeued));
  sql(
    `UPDATE crawls SET pass = pass + @pass, fail = fail + @fail, inconclusive = inconclusive + @inconclusive,
     absent = absent + @absent, excluded = excluded + @excluded WHERE id = @crawl`,
  ).run({ ...change, crawl });
}
