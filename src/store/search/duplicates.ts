import { remember } from '../../base/values.js';
import { asOne, MOST_OTHERS } from '../../model/same-agent.js';
import { hostInIdentity } from '../../protocols/index.js';
import type { Sql } from '../statements.js';
import type { Filter } from './filter.js';
import { type FoundAgent, foundAgent } from './found.js';
import { outranks } from './identity.js';
import { DROPPED, FAILED, PLACE_NOW } from './places.js';
import { textIdOf } from './sources.js';

interface EntryRow {
  id: number;
  domain: string;
  /** Shared by the entries of a domain that are one agent. NULL for one that has no other. */
  agent: number | null;
  standing: number;
  anchored: 0 | 1;
  claim: string | null;
}

const COLUMNS = 'id, domain, agent, standing, anchored, claim';

/** Decides which matches of one search are shown. It reads only those that a page meets, and their rivals. */
export class Duplicates {
  private readonly claims = new Map<string, EntryRow[]>();
  private readonly best = new Map<number, [id: number, agent: FoundAgent] | undefined>();

  constructor(
    private readonly sql: Sql,
    private readonly filter: Filter,
  ) {}

  /** Undefined when another entry stands for this one. */
  shown(id: number): FoundAgent | undefined {
    const row = this.sql<EntryRow>(`SELECT ${COLUMNS} FROM entries WHERE id = ?`).get(id) as EntryRow;
    const { agent } = row;
    if (agent === null) return this.isOutranked(row) ? undefined : foundAgent(this.sql, row, this.filter.values.now);
    const [bestId, best] = remember(this.best, agent, () => this.bestOf(agent)) ?? [];
    return id === bestId ? best : undefined;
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
   * The best match among the entries of one agent, listing the others, whether or not they match. One that is verified
   * by DNS gives way only to another such.
   */
  private bestOf(agent: number): [number, FoundAgent] | undefined {
    const { where, values } = this.filter;
    const hasWords = `EXISTS (SELECT 1 FROM agent_text(@words) WHERE rowid = ${textIdOf('e.place', 'e.id')})`;
    const rows = this.sql<EntryRow & { isMatch: 0 | 1 }>(
      `SELECT ${COLUMNS}, ${where} ${values.words && `AND ${hasWords}`} AS isMatch FROM entries AS e WHERE agent = @agent
       ORDER BY isMatch DESC, NOT (anchored AND standing < ${FAILED}), ${PLACE_NOW}, profile, id`,
    )
      .all({ ...values, agent })
      .filter((row) => (row.isMatch || row.standing < FAILED) && !this.isOutranked(row));
    const [best, ...others] = rows.slice(0, MOST_OTHERS + 1).map((row) => foundAgent(this.sql, row, values.now));
    return best && rows[0]?.isMatch ? [rows[0].id, asOne(best, others)] : undefined;
  }
}
