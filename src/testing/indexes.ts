import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import type { Agent, State } from '../model/report.js';
import { openForServing } from '../store/file.js';
import type { Visited } from '../store/model.js';
import { storeCheck } from '../store/registry/checks.js';
import { RegistryIndex } from '../store/registry/index.js';
import { Schedule } from '../store/registry/schedule.js';
import { statementsOf } from '../store/statements.js';
import { scratchDirectory } from './cli.js';

const PROFILE = 'agentroot';

export function agentOf(name: string, more: Partial<Agent> = {}): Agent {
  const tiers = { claimedTier: 'self-declared', provenTier: 'self-declared' } as const;
  return { profile: PROFILE, name, identity: name, type: 'agent', capabilities: [], protocols: [], ...tiers, ...more };
}

/** With a `verdict`, a check that did not get as far as an audit. */
type MadeUp = Partial<Visited> & { state?: State; agents?: Agent[]; wasSubmitted?: boolean };

function auditOf(domain: string, { state = 'verified', agents = [agentOf('a')] }: MadeUp): Omit<Visited, 'at'> {
  const verdict = state === 'failed' ? 'fail' : 'pass';
  const expiries = agents.flatMap(({ name, withoutBadge, provenUntil = '' }) =>
    withoutBadge ? { profile: PROFILE, kind: 'badge' as const, subject: name, at: provenUntil } : [],
  );
  const audit = {
    profiles: [{ id: PROFILE, verdict, state, domain, anchored: state !== 'unverified', omittedLinks: 0 } as const],
    ...{ agents, expiries, problems: [], links: [], containsSecrets: false, report: gzipSync('{}').toString('base64') },
    published: { entries: agents.map(({ name }) => JSON.stringify({ id: name })), documents: [] },
  };
  return { verdict, audit };
}

/** A registry's database, into which made-up checks can be stored at any time, until the current test ends. */
export function emptyIndex(path = join(scratchDirectory(), 'registry.db')) {
  const { db, close } = openForServing(path);
  onTestFinished(close);
  const sql = statementsOf(db);
  const check = (name: string, madeUp: MadeUp = {}, at = Date.now()): void => {
    const visited = { ...auditOf(name, madeUp), ...(madeUp.verdict && { audit: undefined }), ...madeUp, at };
    const store = () => storeCheck(sql, { name, wasSubmitted: madeUp.wasSubmitted ?? false }, visited, [PROFILE], at);
    db.transaction(store)();
  };
  return { sql, check, index: new RegistryIndex(db), schedule: new Schedule(sql) };
}
