import { distinct } from '../../values.js';
import type { CrawlVerdict, Job, Outcome, ProfileResult, Visited } from '../model.js';
import { refreshListing } from './listings.js';
import type { Sql } from './statements.js';

/** A job, with what the database already holds about its target. */
export interface Claim extends Job {
  attempts: number;
  verdict: CrawlVerdict | null;
  /** Whether the index has a listing for it. */
  isKnown: boolean;
  notBefore?: number;
}

/** The wait before a first retry. It doubles with each further one. */
const RETRY_DELAY = 2000;

const DETAIL_TABLES = ['reports', 'profiles', 'problems', 'links', 'expiries', 'agents'];

function storeProfile(sql: Sql, target: number, profile: ProfileResult): void {
  const { id, verdict, state, domain, anchored, dnssec, omittedLinks } = profile;
  const row = [target, id, verdict, state, domain, Number(anchored), dnssec, omittedLinks];
  sql('INSERT OR IGNORE INTO profiles VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(row);
}

function storeAudit(sql: Sql, target: number, audit: NonNullable<Visited['audit']>): void {
  const gzip = Buffer.from(audit.report, 'base64');
  sql('INSERT INTO reports VALUES (?, ?, ?)').run(target, Number(audit.containsSecrets), gzip);
  for (const profile of audit.profiles) storeProfile(sql, target, profile);
  for (const { check, profile, level, outcome, reason, message, findings } of audit.problems) {
    const row = [target, check, profile, level, outcome, reason, message, findings];
    sql('INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?, ?, ?)').run(row);
  }
  for (const [position, { profile, kind, target: name, declared }] of audit.links.entries()) {
    sql('INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, NULL)').run(target, position, profile, kind, name, declared);
  }
  for (const { profile, kind, subject, at } of audit.expiries) {
    sql('INSERT INTO expiries VALUES (?, ?, ?, ?, ?)').run(target, profile, kind, subject, at);
  }
  for (const agent of audit.agents) {
    sql('INSERT INTO agents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)').run(
      [target, agent.profile, agent.name, agent.identity, agent.type, agent.title, agent.description, agent.endpoint],
      [JSON.stringify(agent.capabilities), JSON.stringify(agent.protocols), agent.status],
      [agent.claimedTier, agent.provenTier, agent.entryDigest, agent.key, agent.provenUntil],
    );
  }
}

function storeDetails(sql: Sql, { id, name, attempts }: Claim, { verdict, audit }: Visited, profiles: string[]): void {
  if (attempts > 0) for (const table of DETAIL_TABLES) sql(`DELETE FROM ${table} WHERE target = ?`).run(id);
  if (audit) storeAudit(sql, id, audit);
  const listed = sql<string>('SELECT profile FROM listings WHERE name = ?')
    .pluck()
    .all(name)
    .filter((profile) => profiles.includes(profile));
  // A profile that was listed and is not in this result has gone, unless we could not tell.
  const unseen: Pick<ProfileResult, 'verdict' | 'state'> =
    verdict === 'inconclusive' && !audit
      ? { verdict: 'inconclusive', state: 'pending' }
      : { verdict: 'absent', state: 'failed' };
  for (const profile of listed) {
    const isEarlier = sql(
      `SELECT 1 FROM crawls CROSS JOIN targets ON crawl = crawls.id AND name = ? AND targets.id != ?
       CROSS JOIN profiles ON target = targets.id AND profile = ?`,
    ).get(name, id, profile);
    if (isEarlier) storeProfile(sql, id, { id: profile, ...unseen, anchored: false, omittedLinks: 0 });
  }
  const present = audit?.profiles.map((profile) => profile.id) ?? [];
  for (const profile of distinct([...listed, ...present])) refreshListing(sql, name, profile);
}

/**
 * Stores outcomes and takes their targets off the frontier. Called inside one transaction, so that a result and the
 * links that it found are never apart. `profiles` are those that the crawl asks for.
 */
export function storeOutcomes(sql: Sql, crawl: number, profiles: string[], outcomes: [Claim, Outcome][]): void {
  const change = { pass: 0, fail: 0, inconclusive: 0, absent: 0, excluded: 0 };
  const dequeue = sql('DELETE FROM queue WHERE target = ?');
  const update = sql(
    'UPDATE targets SET verdict = ?, reason = ?, checked_at = ?, attempts = attempts + 1 WHERE id = ?',
  );
  for (const [claim, outcome] of outcomes) {
    const { id, lane, attempts } = claim;
    if (lane === undefined) dequeue.run(id);
    else sql('DELETE FROM deferred WHERE lane = ? AND target = ?').run(lane, id);
    if ('lane' in outcome) {
      sql('INSERT INTO deferred VALUES (?, ?)').run(outcome.lane, id);
      continue;
    }
    update.run(outcome.verdict, outcome.reason, Math.floor(outcome.at / 1000), id);
    change[outcome.verdict]++;
    if (claim.verdict) change[claim.verdict]--;
    if (attempts > 0) sql('DELETE FROM retries WHERE target = ?').run(id);
    if (outcome.retryAfter !== undefined) {
      const wait = Math.max(outcome.retryAfter, RETRY_DELAY * 2 ** attempts);
      sql('INSERT INTO retries VALUES (?, ?)').run(id, Math.ceil(Date.now() + wait));
    }
    if (outcome.audit || claim.isKnown || attempts > 0) storeDetails(sql, claim, outcome, profiles);
  }
  sql(
    `UPDATE crawls SET pass = pass + @pass, fail = fail + @fail, inconclusive = inconclusive + @inconclusive,
     absent = absent + @absent, excluded = excluded + @excluded WHERE id = @crawl`,
  ).run({ ...change, crawl });
}
