import { messageOf } from '../base/errors.js';
import type { Facts, Vocabulary } from '../engine/facts.js';
import { judge, judgeUnseen } from '../engine/judge.js';
import { entriesOf, nameIn } from '../engine/naming.js';
import type { Check, Result, Suite } from '../model/check.js';
import type { Absence } from '../model/report.js';
import { MissingExchange } from '../observe/evidence/replayer.js';
import { COMPANIONS } from '../protocols/index.js';
import { mergeFacts } from '../protocols/kit/facts.js';
import { misplacedRecords, nearMisses } from '../protocols/kit/near-misses.js';
import type { Collecting, Companion, DeclaredEndpoint, Probed, Protocol } from '../protocols/kit/protocol.js';
import { locateAndRead, type Publication } from '../protocols/kit/read.js';
import { protocolsIn } from './context.js';

/** All that an audit learnt of one profile. Its rows are whole: `--only` and `--skip` hide theirs later. */
export interface Examined extends Partial<Omit<Probed, 'notes'>> {
  protocol: Protocol;
  results: Result[];
  notes: string[];
  absence?: Absence;
  publication?: Publication;
}

const checksOf = ({ id }: Vocabulary, { checks }: Suite): Check[] => checks.filter(({ profile }) => profile === id);

export function judgeFacts(vocabulary: Vocabulary, facts: Facts, suite: Suite, context: Collecting): Result[] {
  const { target, observer, run, now, given } = context;
  const audited = {
    target: target.name,
    facts,
    now,
    optIns: run.optIns,
    required: run.required,
    isOffline: !!given,
    unshown: observer.preview?.unshown,
  };
  return judge(checksOf(vocabulary, suite), vocabulary, audited);
}

/** A bug of ours becomes an `error` row, so that it spoils one profile of one target and no more. */
function errorRows(error: unknown, owner: Protocol | Companion, suite: Suite, { target }: Collecting): Result[] {
  if (error instanceof MissingExchange) throw error;
  const checks = checksOf(owner, suite);
  const carrier = 'presenceCheck' in owner ? owner.presenceCheck : (checks[0]?.id ?? '');
  const message = `a bug in this tool: ${messageOf(error)}`;
  return judgeUnseen(checks, carrier, 'error', { subject: target.name, reason: 'internal-error', message });
}

/** Near misses are notes. The check that fails for want of the record gives them too, as some formats show no notes. */
function withNearMisses(facts: Facts, misses: string[], check?: Check): Facts {
  const records = check && facts[check.each];
  if (!check || !records?.whenEmpty) return facts;
  const message = [records.whenEmpty.message, ...misses].join('; ');
  return { ...facts, [check.each]: { ...records, whenEmpty: { ...records.whenEmpty, message } } };
}

async function examineProfile(protocol: Protocol, suite: Suite, context: Collecting): Promise<Examined> {
  const { target, observer, run, given } = context;
  const bare = { protocol, results: [], notes: [] };
  try {
    const located = await locateAndRead(protocol, protocolsIn(run), context);
    if (located.status === 'absent') return { ...bare, absence: located.absence };
    if (located.status === 'unknown') {
      const finding = { ...located.problem, subject: located.place };
      const results = judgeUnseen(checksOf(protocol, suite), protocol.presenceCheck, 'inconclusive', finding);
      return { ...bare, results };
    }
    const { publication } = located;
    const probed = await protocol.probe?.(context, publication);
    const misses = given || target.url ? [] : await misplacedRecords(protocol, target.host, observer);
    const presenceCheck = suite.checks.find(({ id }) => id === protocol.presenceCheck);
    const facts = withNearMisses(mergeFacts([publication.facts, probed?.facts]), misses, presenceCheck);
    const notes = [...publication.notes, ...(probed?.notes ?? []), ...misses];
    const results = judgeFacts(protocol, facts, suite, context);
    return { protocol, publication, facts, notes, results, last: probed?.last };
  } catch (error) {
    return { ...bare, results: errorRows(error, protocol, suite, context) };
  }
}

/** Judges a profile again, with the facts that it gathers last. */
async function withLastFacts(examined: Examined, suite: Suite, context: Collecting): Promise<Examined> {
  if (!examined.last) return examined;
  try {
    const facts = { ...examined.facts, ...(await examined.last()) };
    return { ...examined, facts, results: judgeFacts(examined.protocol, facts, suite, context) };
  } catch (error) {
    return { ...examined, results: errorRows(error, examined.protocol, suite, context) };
  }
}

/** A companion cannot read a protocol's documents, so each endpoint brings the name of its entry. */
function namedEndpoints({ protocol, publication }: Examined): DeclaredEndpoint[] {
  return (publication?.endpoints ?? []).map(({ declaredBy, ...endpoint }) => {
    const entries = entriesOf(declaredBy, protocol).map((entry) => ({ profile: protocol.id, name: nameIn(entry) }));
    return { ...endpoint, declaredBy: { ...declaredBy, entries } };
  });
}

async function examineCompanions(examined: Examined[], suite: Suite, context: Collecting): Promise<Result[]> {
  if (!context.given && !examined.some(({ publication }) => publication)) return [];
  const endpoints = examined.flatMap(namedEndpoints);
  const rows = COMPANIONS.map(async (companion) => {
    try {
      return judgeFacts(companion, await companion.collect(context, endpoints), suite, context);
    } catch (error) {
      return errorRows(error, companion, suite, context);
    }
  });
  return (await Promise.all(rows)).flat();
}

/** Locates, reads, probes and judges each profile, and then what stands behind their entries. */
export async function examine(context: Collecting, suite: Suite): Promise<{ examined: Examined[]; judged: Result[] }> {
  const { target, observer, run } = context;
  const profiles = await Promise.all(protocolsIn(run).map((protocol) => examineProfile(protocol, suite, context)));
  const companionRows = await examineCompanions(profiles, suite, context);
  const examined: Examined[] = [];
  for (const profile of profiles) examined.push(await withLastFacts(profile, suite, context));
  if (!target.url && examined.every(({ absence }) => absence)) {
    await Promise.all(
      examined.map(async ({ protocol, notes }) => notes.push(...(await nearMisses(protocol, target.host, observer)))),
    );
  }
  return { examined, judged: [...examined.flatMap(({ results }) => results), ...companionRows] };
}
