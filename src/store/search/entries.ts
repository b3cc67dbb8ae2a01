import type { Agent } from '../../model/report.js';
import { sameAgents } from '../../model/same-agent.js';
import { provenAt } from '../../model/tiers.js';
import { AGENT_COLUMNS, agentFrom } from '../agents.js';
import type { Offer } from '../offers.js';
import type { Sql } from '../statements.js';
import { isGlobal } from './identity.js';
import { placeOf } from './places.js';
import { tagsOf } from './tags.js';

function endOf({ provenTier, provenUntil }: Agent): number | undefined {
  return provenTier === 'self-declared' || provenUntil === undefined ? undefined : Date.parse(provenUntil) || 0;
}

function rowOf(agent: Agent & { id: number }, domain: string, standing: number): unknown[] {
  const lapsesAt = endOf(agent);
  const lapsed = lapsesAt === undefined ? undefined : provenAt(lapsesAt, agent);
  return [
    ...[agent.id, agent.name, agent.type, isGlobal(agent.identity) ? agent.identity : null],
    ...[placeOf(agent.provenTier, standing), lapsesAt, lapsed && placeOf(lapsed.provenTier, standing)],
    ...[lapsed && endOf(lapsed), tagsOf(agent, domain)],
  ];
}

/** Done as entries change, so that a search need not read a whole domain for each result. */
function markSameAgents(sql: Sql, domain: string): void {
  const entries = sql(
    `SELECT id, ${AGENT_COLUMNS} FROM agents AS entry WHERE id IN (SELECT id FROM entries WHERE domain = ?) ORDER BY id`,
  )
    .all(domain)
    .map((row) => agentFrom<Agent & { id: number }>(row));
  sql('UPDATE entries SET agent = NULL WHERE domain = ? AND agent IS NOT NULL').run(domain);
  for (const same of sameAgents(entries).filter(({ length }) => length > 1))
    for (const { id } of same) sql('UPDATE entries SET agent = ? WHERE id = ?').run(same[0]?.id, id);
}

/** Makes the rows of `entries` for one domain and profile agree with what its listings offer. */
export function refreshEntries(sql: Sql, domain: string, profile: string, offers: Offer[]): void {
  sql(
    `DELETE FROM entries WHERE domain = ? AND profile = ? AND (target, anchored, standing) NOT IN (
       SELECT value ->> 'target', value ->> 'anchored', value ->> 'standing' FROM json_each(?))`,
  ).run(domain, profile, JSON.stringify(offers));
  for (const offer of offers) {
    const rows = sql(
      `SELECT id, ${AGENT_COLUMNS} FROM agents AS entry WHERE target = ? AND profile = ?
       AND NOT EXISTS (SELECT 1 FROM entries WHERE id = entry.id) ORDER BY id`,
    )
      .all(offer.target, profile)
      .map((row) => rowOf(agentFrom(row), domain, offer.standing));
    // One statement for all, as FTS5 writes a segment for each.
    sql(
      `INSERT INTO entries SELECT value ->> 0, @target, @profile, @domain, value ->> 1, value ->> 2, @standing, @anchored,
       value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7, value ->> 8, NULL FROM json_each(@rows)`,
    ).run({ ...offer, domain, profile, rows: JSON.stringify(rows) });
  }
  markSameAgents(sql, domain);
}
