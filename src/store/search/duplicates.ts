import { remember } from '../../base/values.js';
import { hostInIdentity } from '../../protocols/index.js';
import type { Sql } from '../statements.js';
import type { Filter } from './filter.js';
import { type FoundAgent, foundAgent } from './found.js';
import { outranks } from './identity.js';
import { DROPPED, FAILED, PLACE_NOW } from './places.js';
import { BY_NAME, textIdOf } from './sources.js';

interface EntryRow {
  id: number;
  domain: string;
  name: string;
  standing: number;
  anchored: 0 | 1;
  claim: string | null;
}

const COLUMNS = 'id, domain, name, standing, anchored, claim';

function keysOf({ name, type, identity, endpoint }: FoundAgent): string[] {
  return [JSON.stringify([name, type, identity]), ...(endpoint ? [JSON.stringify([name, endpoint])] : [])];
}

/** Decides which matches of one search are shown. It reads only those that a page meets, and their rivals. */
export class Duplicates {
  private readonly claims = new Map<string, EntryRow[]>();
  private readonly namesakes = new Map<string, Map<number, FoundAgent>>();

  constructor(
    private readonly sql: Sql,
    private readonly filter: Filter,
  ) {}

  /** Undefined when another entry stands for this one. */
  shown(id: number): FoundAgent | undefined {
    const row = this.sql<EntryRow & { isAlone: 0 | 1 }>(
      `SELECT ${COLUMNS}, NOT EXISTS (SELECT 1 FROM entries WHERE domain = e.domain AND name = e.name AND id != e.id) AS isAlone
       FROM entries AS e WHERE id = ?`,
    ).get(id) as EntryRow & { isAlone: 0 | 1 };
    if (row.isAlone) return this.isOutranked(row) ? undefined : foundAgent(this.sql, row, this.filter.values.now);
    return remember(this.namesakes, `${row.domain} ${row.name}`, () => this.withoutRepeats(row)).get(id);
  }

  /** By any claim in the index to its identity, whether or not that entry matches the search. */
  private isOutranked(row: EntryRow): boolean {
    const identity = row.claim;
    // No claim is better than that of the very host which the identity names, and most are such.
    if (identity === null || (row.anchored && hostInIdentity(identity) === row.domain)) return false;
    const rivals = remember(this.claims, identity, () =>
      this.sql<EntryRow>(
        `SELECT DISTINCT domain, standing, anchored FROM entries WHERE claim = ? AND standing != ${DROPPED}`,
      ).all(identity),
    );
    const claimOf = ({ domain, anchored, standing }: EntryRow) => ({
      identity,
      domain,
      anchored: anchored === 1,
      hasFailed: standing >= FAILED,
    });
    return rivals.some((rival) => outranks(claimOf(rival), claimOf(row)));
  }

  /**
   * Keeps the best match of an agent that one domain publishes several times, as through two profiles. One that is
   * verified by DNS is dropped only for another such.
   */
  private withoutRepeats({ domain, name }: EntryRow): Map<number, FoundAgent> {
    const { where, values } = this.filter;
    const matches = this.sql<EntryRow>(
      `SELECT ${COLUMNS} FROM ${BY_NAME} WHERE domain = @domain AND name = @name AND ${where}
       ${values.words && `AND EXISTS (SELECT 1 FROM agent_text(@words) WHERE rowid = ${textIdOf('e.place', 'e.id')})`}
       ORDER BY NOT (anchored AND standing < ${FAILED}), ${PLACE_NOW}, profile, id`,
    ).all({ ...values, domain, name });
    const kept = new Map<number, FoundAgent>();
    const seen = new Set<string>();
    for (const row of matches.filter((match) => !this.isOutranked(match))) {
      const agent = foundAgent(this.sql, row, values.now);
      const keys = keysOf(agent);
      if (keys.some((key) => seen.has(key))) continue;
      for (const key of keys) seen.add(key);
      kept.set(row.id, agent);
    }
    return kept;
  }
}
