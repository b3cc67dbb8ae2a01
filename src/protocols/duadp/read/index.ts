import type { Collection } from '../../../engine/facts.js';
import { URL_TARGET } from '../../kit/anchoring.js';
import { noRecord } from '../../kit/dns.js';
import { findTxt } from '../../kit/locators.js';
import type { Collecting, DeclaredEndpoint, Entry, Reading } from '../../kit/protocol.js';
import type { DuadpFacts } from '../collections.js';
import type { PeerFact } from '../rules/documents.js';
import { givenTargets } from './given-srv.js';
import { manifestFacts } from './manifest.js';
import { findPeers } from './peers.js';
import { findRegistry, type Registry } from './registry.js';
import { RECORD } from './srv.js';
import { examineTrust, type RankedEntry } from './trust.js';
import { hintsOf, readTxt } from './txt.js';

function endpointsOf({ subject, agent: { endpoint, protocols } }: Entry): DeclaredEndpoint[] {
  const kinds = (['mcp', 'a2a'] as const).filter((kind) => protocols.includes(kind));
  return endpoint ? kinds.map((kind) => ({ kind, url: endpoint, declaredBy: subject })) : [];
}

export interface RegistryReading extends Reading {
  registry: Registry<RankedEntry>;
  peers: Collection<PeerFact>;
  facts: DuadpFacts;
}

export async function read(context: Collecting): Promise<RegistryReading> {
  const { given } = context;
  const found = await findRegistry(context);
  const { srv, document } = found;
  const txt = srv && (await findTxt(RECORD, found.domain, context));
  const local = given?.kind === 'txt' ? given : undefined;
  const records = txt?.records.map((record) => readTxt(record, local?.owner)) ?? [];

  // In this order, so that other people's servers cannot use up the audit's budget before the publisher's own.
  const trust = await examineTrust(context, found);
  const registry = { ...found, entries: trust.entries };
  const peers = await findPeers(registry, context);

  const { subject, lookup } = txt?.answer ?? {};
  const isShown = local && (records.length > 0 || (local.isWhole && !local.misplaced));
  const txtGap = isShown ? undefined : txt ? subject?.unseen : URL_TARGET;
  // A name that starts well can still be wrong, which the check's own pattern does not see.
  const astray = local?.owner?.startsWith(`${RECORD.prefix}.`) ? local.misplaced : undefined;
  const whenEmpty = astray ?? noRecord(txt?.answer, `${subject?.label} has no v=ossa1 record`);
  return {
    ...trust,
    ...peers,
    registry,
    backing: found.backing,
    anchored: found.anchored,
    // Nothing is reached through the TXT record, so silence about it must not block the document's checks.
    answers: [srv, lookup?.failure ? undefined : txt?.answer].flatMap((answer) => answer ?? []),
    ignored: txt?.ignored,
    fetched: found.fetched && [found.fetched],
    endpoints: trust.entries.flatMap(endpointsOf),
    facts: {
      ...found.facts,
      ...(local && givenTargets(local, found.domain)),
      txt: { subjects: astray ? [] : records, gap: txtGap, whenEmpty },
      hints: { subjects: document ? hintsOf(records, trust.entries) : [], gap: given && subject?.unseen },
      ...manifestFacts(context, registry),
      ...trust.facts,
    },
  };
}
