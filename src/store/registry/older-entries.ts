import type { Database } from 'better-sqlite3';
import { replayLoosely } from '../../audit/replay/replay.js';
import { suiteFor } from '../../audit/suite.js';
import { messageOf } from '../../base/errors.js';
import { remember } from '../../base/values.js';
import type { Agent } from '../../model/report.js';
import { profilesSeenAt, refreshListing } from '../listings.js';
import { Published } from '../published.js';
import { CrawlReader } from '../reader.js';
import { storeDocuments } from '../results.js';
import type { Sql } from '../statements.js';

const keyOf = ({ profile, name, entryDigest }: Agent): string => `${profile} ${entryDigest ?? ''} ${name}`;

/** A stored agent gets the entry that has its digest. Its tier, and all else that was stored, stays as it was. */
function storeEntries(sql: Sql, target: number, agents: Agent[], { entries, documents }: Published): void {
  const read = new Map<string, (string | undefined)[]>();
  for (const [index, agent] of agents.entries()) remember(read, keyOf(agent), () => []).push(entries[index]);
  const stored = sql<Agent & { id: number }>(
    'SELECT id, profile, name, entry_digest AS entryDigest FROM agents WHERE target = ? ORDER BY id',
  );
  for (const agent of stored.all(target)) {
    const json = read.get(keyOf(agent))?.shift();
    if (json) sql('INSERT INTO published VALUES (?, ?)').run(agent.id, json);
  }
  storeDocuments(sql, target, documents);
}

/** Schema 1 kept entries as published only in its reports' evidence, so that is replayed. It can be stopped at any time. */
export async function readOlderEntries(db: Database, notify: (message: string) => void): Promise<void> {
  const reader = new CrawlReader(db, db.name);
  const { sql } = reader;
  const unread = sql<{ id: number; name: string }>(
    'SELECT id, name FROM unread CROSS JOIN targets ON id = target',
  ).all();
  if (unread.length === 0) return;
  notify(`reading the entries of publishers from their stored reports: ${unread.length} to go`);
  const suite = await suiteFor();
  for (const { id, name } of unread) {
    const published = new Published();
    let agents: Agent[] = [];
    try {
      const report = reader.report(id);
      if (report) ({ agents } = (await replayLoosely(report, suite, published.keep)).assessment);
    } catch (error) {
      notify(`the entries of ${name} will be known as published only after its next check: ${messageOf(error)}`);
    }
    db.transaction(() => {
      // A crawl may have stored another try meanwhile.
      if (sql('DELETE FROM unread WHERE target = ?').run(id).changes === 0) return;
      storeEntries(sql, id, agents, published);
      for (const profile of profilesSeenAt(sql, name)) refreshListing(sql, name, profile);
    }).immediate();
  }
}
