import { messageOf } from '../base/errors.js';
import type { Facts, Vocabulary } from '../engine/facts.js';
import { judge, judgeUnseen } from '../engine/judge.js';
import type { Check, Result } from '../model/check.js';
import type { Absence, State } from '../model/report.js';
import { verdictOf } from '../model/verdict.js';
import { MissingExchange } from '../observe/evidence/replayer.js';
import { mergeFacts } from '../protocols/kit/facts.js';
import { misplacedRecords } from '../protocols/kit/near-misses.js';
import { detect } from '../protocols/kit/presence.js';
import type { Collecting, Companion, DeclaredEndpoint, Probed, Protocol } from '../protocols/kit/protocol.js';
import { type Publication, readPublication } from '../protocols/kit/read.js';

type Collected = Publication & Pick<Probed, 'last'>;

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

function judgeFacts(checks: Check[], vocabulary: Vocabulary, facts: Facts, context: Collecting): Result[] {
  const { target, run, now, given } = context;
  return judge(checks, vocabulary, { target: target.name, facts, now, optIns: run.optIns, isOffline: !!given });
}

/** Near misses are notes. The check that fails for want of the record gives them too, as some formats show no notes. */
function withNearMisses(collected: Collected, misses: string[], check?: Check): Collected {
  const facts = { ...collected.facts };
  const records = check && facts[check.each];
  if (check && records?.whenEmpty) {
    const message = [records.whenEmpty.message, ...misses].join('; ');
    facts[check.each] = { ...records, whenEmpty: { ...records.whenEmpty, message } };
  }
  return { ...collected, facts, notes: [...collected.notes, ...misses] };
}

export async function examineProfile(
  protocol: Protocol,
  among: Protocol[],
  checks: Check[],
  context: Collecting,
): Promise<Examined> {
  const { target, observer, run, given } = context;
  try {
    const presence = given ? undefined : await detect(protocol, target, observer, { among, named: run.namedProfiles });
    if (presence?.status === 'absent') return { protocol, results: [], absence: presence.absence };
    if (presence?.status === 'unknown') {
      const finding = { ...presence.problem, subject: presence.place };
      return { protocol, results: judgeUnseen(checks, protocol.presenceCheck, 'inconclusive', finding) };
    }
    const read = await readPublication(protocol, context);
    const probed = await protocol.probe?.(context, read);
    const notes = [...read.notes, ...(probed?.notes ?? [])];
    const found = { ...read, notes, facts: mergeFacts([read.facts, probed?.facts]), last: probed?.last };
    const misses = given || target.url ? [] : await misplacedRecords(protocol, target.host, observer);
    const collected = withNearMisses(
      found,
      misses,
      checks.find(({ id }) => id === protocol.presenceCheck),
    );
    return { protocol, collected, results: judgeFacts(checks, protocol, collected.facts, context) };
  } catch (error) {
    return { protocol, results: errorRows(checks, protocol.presenceCheck, target.name, error) };
  }
}

/** Judges a profile again, with the facts that it gathers last. */
export async function withLastFacts(examined: Examined, checks: Check[], context: Collecting): Promise<Examined> {
  const { protocol, collected } = examined;
  if (!collected?.last) return examined;
  try {
    const facts = { ...collected.facts, ...(await collected.last()) };
    return { protocol, collected: { ...collected, facts }, results: judgeFacts(checks, protocol, facts, context) };
  } catch (error) {
    return { ...examined, results: errorRows(checks, protocol.presenceCheck, context.target.name, error) };
  }
}

export async function examineCompanion(
  companion: Companion,
  checks: Check[],
  context: Collecting,
  endpoints: DeclaredEndpoint[],
): Promise<Result[]> {
  try {
    return judgeFacts(checks, companion, await companion.collect(context, endpoints), context);
  } catch (error) {
    return errorRows(checks, checks[0]?.id ?? '', context.target.name, error);
  }
}

/** The state follows the protocol's own rules alone: no selection, and no auditor's check, changes it. */
export function stateOf({ protocol, results, collected }: Examined, builtIn: Check[], context: Collecting): State {
  const { added, replaced } = context.run.customChecks;
  const own = results.filter(({ check }) => !added.includes(check));
  const isAltered = own.some(({ check, outcome }) => replaced.includes(check) && outcome !== 'error');
  const verdict = verdictOf(isAltered && collected ? judgeFacts(builtIn, protocol, collected.facts, context) : own);
  if (verdict === 'fail') return 'failed';
  if (verdict !== 'pass') return 'pending';
  return collected?.anchored ? 'verified' : 'unverified';
}
