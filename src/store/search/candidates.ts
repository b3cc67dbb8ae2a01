import type { Database } from 'better-sqlite3';
import { remember } from '../../base/values.js';
import type { Agent, State } from '../../model/report.js';
import { AGENT_COLUMNS, agentFrom, type CrawlReader } from '../reader.js';
import { openSqlite } from '../sqlite.js';
import { type IdentityClaim, isGlobal } from './identity.js';

/** An entry of the index that matches the text of a search. */
export interface Match extends IdentityClaim {
  agent: Agent;
  state: State;
  /** BM25, where lower is better. */
  score: number;
}

interface EntryRow extends Agent {
  id: number;
  domain: string;
  state: State;
  anchored: 0 | 1;
  hasFailed: 0 | 1;
}

/** A failure stands until an audit passes: one that could not be decided does not clear it. */
const HAS_FAILED = `state = 'failed' OR
  (SELECT state FROM profiles WHERE target = entry.target AND profile = entry.profile) = 'failed' AS hasFailed`;

const COLUMNS = `${AGENT_COLUMNS}, id, domain, state, anchored, ${HAS_FAILED}`;

/** What each publisher that has left the index offered when it was last seen to offer anything. */
const DROPPED = `(
  SELECT agents.*, listings.domain, 'failed' AS state, 0 AS anchored FROM listings
  CROSS JOIN agents ON agents.profile = listings.profile AND agents.target = (
    SELECT targets.id FROM crawls CROSS JOIN targets ON crawl = crawls.id AND targets.name = listings.name
    WHERE EXISTS (SELECT 1 FROM agents WHERE target = targets.id AND profile = listings.profile)
    ORDER BY crawls.id DESC LIMIT 1)
  WHERE listings.entries IS NULL AND (listings.state = 'failed' OR agents.target IN (
    SELECT target FROM profiles WHERE profile = listings.profile AND state != 'pending')))`;

/** Each word becomes an FTS5 string, so that no operator, column filter or quote in it has a meaning. */
function matchExpression(text: string): string {
  const words = text.split(/[\s\p{Cc}]+/u).filter(Boolean);
  return words.map((word) => `"${word.replaceAll('"', '""')}"`).join(' ');
}

/** By row id. The weights are those of name, title, description, capabilities and domain. */
function scoresIn(db: Database, expression: string): Map<number, number> {
  const query = 'SELECT rowid, bm25(agent_text, 4, 4, 1, 3, 2) FROM agent_text WHERE agent_text MATCH ?';
  return new Map(db.prepare<[string], [number, number]>(query).raw().all(expression));
}

/** Dropped entries are not in the stored full-text table, so they get one like it in memory. */
function scoresAmong(reader: CrawlReader, rows: EntryRow[], expression: string): Map<number, number> {
  const db = openSqlite(':memory:');
  try {
    db.exec(reader.sql("SELECT sql FROM sqlite_schema WHERE name = 'agent_text'").pluck().get() as string);
    const insert = db.prepare(
      'INSERT INTO agent_text (rowid, name, title, description, capabilities, domain) VALUES (?, ?, ?, ?, ?, ?)',
    );
    db.exec('BEGIN');
    for (const row of rows)
      insert.run(row.id, row.name, row.title, row.description, row.capabilities.join(' '), row.domain);
    return scoresIn(db, expression);
  } finally {
    db.close();
  }
}

function claimOf({ identity, domain, anchored, hasFailed }: Pick<EntryRow, keyof IdentityClaim>): IdentityClaim {
  return { identity, domain, anchored: anchored === 1, hasFailed: hasFailed === 1 };
}

function candidatesFrom(rows: EntryRow[], scores?: Map<number, number>): Match[] {
  return rows.flatMap((row) => {
    const { id, domain, state, anchored, hasFailed, ...agent } = row;
    const score = scores ? scores.get(id) : 0;
    return score === undefined ? [] : { ...claimOf(row), agent, state, score };
  });
}

/** With no words in `text`, every entry. */
export function candidatesFor(reader: CrawlReader, text: string, withDropped: boolean): Match[] {
  const expression = matchExpression(text);
  const read = (from: string, ...values: string[]): EntryRow[] =>
    reader
      .sql(`SELECT ${COLUMNS} FROM ${from}`)
      .all(...values)
      .map(agentFrom<EntryRow>);
  const dropped = withDropped ? read(`${DROPPED} AS entry`) : [];
  if (!expression) return candidatesFrom([...read('indexed_agents AS entry'), ...dropped]);

  const scores = scoresIn(reader.db, expression);
  const ids = JSON.stringify([...scores.keys()]);
  return [
    ...candidatesFrom(read('indexed_agents AS entry WHERE +id IN (SELECT value FROM json_each(?))', ids), scores),
    ...candidatesFrom(dropped, scoresAmong(reader, dropped, expression)),
  ];
}

/** Every claim in the index to each of these identities, whether or not its entry matches the search. */
export function claimsTo(reader: CrawlReader, identities: string[]): Map<string, IdentityClaim[]> {
  const rows = reader
    .sql<Pick<EntryRow, keyof IdentityClaim>>(
      `SELECT DISTINCT identity, domain, anchored, ${HAS_FAILED} FROM indexed_agents AS entry
       WHERE identity IN (SELECT value FROM json_each(?))`,
    )
    .all(JSON.stringify(identities.filter(isGlobal)));
  const claims = new Map<string, IdentityClaim[]>();
  for (const row of rows) remember(claims, row.identity, () => []).push(claimOf(row));
  return claims;
}
