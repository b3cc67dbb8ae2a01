import { isAtOrUnder } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { textAt } from '../../base/values.js';
import type { Facts } from '../../engine/facts.js';
import { fault } from '../../model/problems.js';
import { derivedFrom } from '../kit/documents.js';
import { mergeFacts } from '../kit/facts.js';
import type { Collecting } from '../kit/protocol.js';
import { gaidsOf, parseGaid } from './gaid.js';
import { servedFacts } from './items.js';
import type { List, Resource } from './lists.js';
import type { DuadpNode } from './manifest.js';
import { itemUrl, statusOf } from './replies.js';
import { sampleOf } from './sample.js';
import { walk } from './walk.js';

/** Where the node would serve a GAID of its own by name. */
function placeOf(gaid: string, lists: List[], domain: string): string | undefined {
  const parts = parseGaid(gaid);
  const list = lists.find(({ type, isStatic }) => type === parts?.type && !isStatic);
  return parts && list && isAtOrUnder(parts.namespace, domain) ? itemUrl(list.endpoint.url, parts.name) : undefined;
}

/** Reads the node's list of revocations, and looks for each of them in its lists and by name. */
export async function examineRevocations(
  node: DuadpNode,
  lists: List[],
  { observer, target }: Collecting,
): Promise<{ facts: Facts; revoked: Resource[] }> {
  const endpoint = node.endpoints.get('revocations');
  if (!endpoint) return { facts: {}, revoked: [] };
  const { pages, items, gap } = await walk(endpoint, observer);
  const entries = items.flatMap(({ subject }) => {
    const gaid = textAt(subject.value, 'gaid');
    return gaid ? [{ subject, gaid, url: placeOf(gaid, lists, target.host) }] : [];
  });
  const gaids = new Set(entries.map(({ gaid }) => gaid));
  const resources = lists.flatMap((list) => list.resources);
  const revoked = resources.filter(({ subject }) => gaidsOf(subject.value).some((gaid) => gaids.has(gaid)));
  const listed = new Set(revoked.flatMap(({ subject }) => gaidsOf(subject.value)));

  const { sample, gap: unasked } = sampleOf(entries.filter(({ gaid, url }) => url && !listed.has(gaid)));
  const replies = new Map(
    await Promise.all(sample.map(async (entry) => [entry, await observer.fetchJson(entry.url as string)] as const)),
  );
  const withdrawals = entries.map((entry) => {
    const reply = replies.get(entry);
    const isServed = gaidsOf(reply?.document?.value).includes(entry.gaid);
    const where = listed.has(entry.gaid) ? 'listed' : isServed && `served at ${entry.url}`;
    const unanswered = reply && statusOf(reply) === undefined ? reply.problem : undefined;
    const hidden = where ? fault('still-served', `${quote(entry.gaid)} is revoked, but still ${where}`) : unanswered;
    return derivedFrom(entry.subject, { gaid: entry.gaid, stages: { hidden: hidden ?? null } });
  });
  for (const { reply, envelope, items: data } of pages) {
    if (envelope && !data) reply.value.stages.served = fault('missing', 'the reply has no "data" array');
  }
  const facts = mergeFacts([
    {
      revocationPages: { subjects: pages.map(({ reply }) => reply), gap },
      revocations: { subjects: items.map(({ subject }) => subject), gap },
      withdrawals: { subjects: withdrawals, gap: gap ?? unasked },
      responses: { subjects: pages.flatMap(({ reply, envelope }) => (envelope ? reply : [])) },
    },
    ...[...replies].map(([{ subject }, fetched]) => servedFacts(fetched, lists[0]?.front.envelope ?? subject)),
  ]);
  return { facts, revoked };
}
