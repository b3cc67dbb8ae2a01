import { LIMITS } from '../../base/limits.js';
import type { JsonObject } from '../../base/values.js';
import type { Agent, State } from '../../model/report.js';
import type { WithAnnouncements } from '../../model/same-agent.js';
import { provenAt } from '../../model/tiers.js';
import { AGENT_COLUMNS, agentFrom } from '../agents.js';
import type { Sql } from '../statements.js';
import { STANDINGS } from './places.js';

/** An agent, with the domain that answers for it and that publisher's state. */
export interface FoundAgent extends Agent, WithAnnouncements {
  domain: string;
  state: State;
}

export interface FoundEntry extends FoundAgent {
  /** With leaked secrets masked. Not set for one that is too large to list. */
  published?: JsonObject;
}

/** The agent of a row of `entries`, with the tier that it has left at `now`. */
export function foundAgent(sql: Sql, row: { id: number; domain: string; standing: number }, now: number): FoundAgent {
  const agent = agentFrom(sql(`SELECT ${AGENT_COLUMNS} FROM agents AS entry WHERE id = ?`).get(row.id));
  return Object.assign(provenAt(now, agent), { domain: row.domain, state: STANDINGS[row.standing] as State });
}

export function withPublished(sql: Sql, id: number, agent: FoundAgent): FoundEntry {
  const query = `SELECT json FROM published WHERE agent = ? AND octet_length(json) <= ${LIMITS.listedEntryBytes}`;
  const json = sql<string>(query).pluck().get(id);
  return json === undefined ? agent : { ...agent, published: JSON.parse(json) };
}
