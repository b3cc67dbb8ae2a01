import type { Check, Result } from '../engine/check.js';
import { judge, judgeUnseen } from '../engine/judge.js';
import { verdictOf } from '../engine/verdict.js';
import { messageOf } from '../errors.js';
import { MissingExchange } from '../evidence/replayer.js';
import { detect } from '../protocols/presence.js';
import type { Collected, Collecting, Companion, DeclaredEndpoint, Protocol } from '../protocols/protocol.js';
import type { Absence, State } from '../report/report.js';

/** One profile's rows, before `--only` and `--skip` hide any. */
export interface Examined {
  protocol: Protocol;
  results: Result[];
  absence?: Absence;
  collected?: Collected;
}

/** A bug of ours becomes an `error` row, so that it spoils one profile of one target and no more. */
function errorRows(checks: Check[], carrier: string, subject: string, error: unknown): Result[] {
  if (error instanceof MissingExchange) throw error;
  const finding = { subject, reason: 'internal-error', message: `a bug in this tool: ${messageOf(error)}` };
  return judgeUnseen(checks, carrier, 'error', finding);
}

export async function examineProfile(
  protocol: Protocol,
  among: Protocol[],
  checks: Check[],
  context: Collecting,
): Promise<Examined> {
  const { target, observer, run, now, given } = context;
  try {
    const presence = given ? undefined : await detect(protocol, target, observer, { among });
    if (presence?.status === 'absent') return { protocol, results: [], absence: presence.absence };
    if (presence?.status === 'unknown') {
      const { reason, message } = presence.problem;
      const finding = { subject: presence.place, reason, message };
      return { protocol, results: judgeUnseen(checks, protocol.presenceCheck, 'inconclusive', finding) };
    }
    const collected = await protocol.collect(context);
    const results = judge(checks, protocol, { target: target.name, facts: collected.facts, now, optIns: run.optIns });
    return { protocol, results, collected };
  } catch (error) {
    return { protocol, results: errorRows(checks, protocol.presenceCheck, target.name, error) };
  }
}

export async function examineCompanion(
  companion: Companion,
  checks: Check[],
  context: Collecting,
  endpoints: DeclaredEndpoint[],
): Promise<Result[]> {
  const { target, run, now } = context;
  try {
    const facts = await companion.collect(context, endpoints);
    return judge(checks, companion, { target: target.name, facts, now, optIns: run.optIns });
  } catch (error) {
    return errorRows(checks, checks[0]?.id ?? '', target.name, error);
  }
}

/** The state follows the protocol's own rules alone: no selection, and no auditor's extra check, changes it. */
export function stateOf({ results, collected }: Examined, addedChecks: string[]): State {
  const verdict = verdictOf(results.filter(({ check }) => !addedChecks.includes(check)));
  if (verdict === 'fail') return 'failed';
  if (verdict !== 'pass') return 'pending';
  return collected?.anchored ? 'verified' : 'unverified';
}
