import { mergeFacts } from '../../kit/facts.js';
import type { Collecting, Probed } from '../../kit/protocol.js';
import { gapsIn, type NodeProbed } from '../collections.js';
import { answeringQueries } from '../node.js';
import type { NodesReading } from '../read/index.js';
import type { NodeReading } from '../read/node.js';
import { examineWithCanary } from './canary/index.js';
import { probeNodeDids, probeResourceDids } from './dids.js';
import { probeFederation } from './federation.js';
import { probeFilters } from './filters.js';
import { probeItems, probeWithdrawals } from './items.js';
import { isStaticFile, probePaging } from './paging.js';
import { probeValidation } from './validation.js';
import { probeWebFinger } from './webfinger.js';
import { examineWrites } from './writes/index.js';

/** What a `must` rests on is asked for first, so that the limits of an audit fall on the samples. Writes come last. */
async function probeNode(found: NodeReading, context: Collecting): Promise<NodeProbed> {
  const { observer } = context;
  const lists = await Promise.all(
    found.lists.map(async (list) => ({ ...list, isStatic: await isStaticFile(list, observer) })),
  );
  const reading = { ...found, lists };
  const dids = await probeResourceDids(reading);
  const items = await probeItems(reading, observer);
  const withdrawals = await probeWithdrawals(reading, context);
  const peers = await probeFederation(reading, context);
  const samples = await Promise.all([
    probeNodeDids(reading.node, observer),
    ...lists.map((list) => probePaging(list, observer)),
    ...answeringQueries(lists).map((list) => probeFilters(list, observer)),
    probeWebFinger(reading, context),
    probeValidation(reading.node, context),
  ]);
  const canary = await examineWithCanary(reading, context);
  const writes = await examineWrites(reading, context);

  const unlisted = gapsIn(['items', 'webfingerQueries', 'webfingerAnswers'], lists.find(({ gap }) => gap)?.gap);
  const files = lists.flatMap(({ isStatic, endpoint }) =>
    isStatic ? `${endpoint.url} is a static file, so paging, filters and errors are not asked of it` : [],
  );
  return {
    facts: mergeFacts([dids, withdrawals, peers, canary.facts, writes.facts, items, ...samples, unlisted]),
    notes: [...files, ...canary.notes, ...writes.notes],
  };
}

export async function probe(context: Collecting, { nodes }: NodesReading): Promise<Probed> {
  const parts: NodeProbed[] = [];
  for (const node of nodes) parts.push(await probeNode(node, context));
  return { facts: mergeFacts(parts.map(({ facts }) => facts)), notes: parts.flatMap(({ notes }) => notes) };
}
