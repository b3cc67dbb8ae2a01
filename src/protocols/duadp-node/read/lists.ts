import { textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { about, inconclusive, type Problem } from '../../../model/problems.js';
import type { NodeFacts } from '../collections.js';
import { type DuadpNode, type Endpoint, LIST_NAMES, type List, type ListName, type Page, unreadable } from '../node.js';
import { isStatus } from '../replies.js';
import { gaidsOf } from '../resources.js';
import { PAGE_UNREAD, type Walking, walk } from './walk.js';

async function readList(type: ListName, endpoint: Endpoint, context: Walking): Promise<List> {
  const { items, ...walked } = await walk(endpoint, context);
  const resources = items.map(({ subject, page }) => ({
    subject,
    page,
    type,
    name: textAt(subject.value, 'metadata', 'name'),
    gaid: gaidsOf(subject.value)[0],
    did: textAt(subject.value, 'identity', 'did'),
  }));
  return { ...walked, type, endpoint, resources };
}

export function readLists({ endpoints }: DuadpNode, context: Walking): Promise<List[]> {
  const declared = LIST_NAMES.filter((type) => endpoints.has(type));
  return Promise.all(declared.map((type) => readList(type, endpoints.get(type) as Endpoint, context)));
}

/** A list may be private. That breaks a recommendation, and hides whether the rest is kept. */
function withAccess({ fetched, reply }: Page): Page['reply'] {
  const hidden = inconclusive('needs-credentials', 'the list is not public; pass credentials with --header');
  if (isStatus(fetched, 401, 403)) reply.value.stages.served = hidden;
  return reply;
}

export function listFacts(lists: List[]): NodeFacts {
  const pages = lists.flatMap((list) => list.pages);
  const gap = lists.find((list) => list.gap)?.gap;
  // A page that could not be read is itself among the subjects here.
  const unasked = lists.find((list) => list.gap && list.gap.reason !== PAGE_UNREAD)?.gap;
  return {
    pages: { subjects: pages.map(withAccess), gap: unasked },
    envelopes: { subjects: pages.flatMap(({ envelope }) => envelope ?? []), gap },
    responses: { subjects: pages.flatMap(({ envelope, reply }) => (envelope ? reply : [])), gap: unasked },
    resources: { subjects: lists.flatMap(({ resources }) => resources.map(({ subject }) => subject)), gap },
  };
}

export interface Revocations {
  gaids: { gaid: string; subject: Subject }[];
  /** Why some may be missing. */
  gap?: Problem;
  /** The same, or why the list could not be read at all. One that is not there revokes nothing. */
  unseen?: Problem;
  facts: NodeFacts;
}

export async function readRevocations(node: DuadpNode, context: Walking): Promise<Revocations> {
  const endpoint = node.endpoints.get('revocations');
  if (!endpoint) return { gaids: [], facts: {} };
  const { front, pages, items, gap } = await walk(endpoint, context);
  for (const page of pages) page.reply.value.stages.served = unreadable(page) ?? null;
  const gaids = items.flatMap(({ subject }) => {
    const gaid = textAt(subject.value, 'gaid');
    return gaid ? [{ subject, gaid }] : [];
  });
  const facts = {
    revocationPages: { subjects: pages.map(({ reply }) => reply), gap },
    revocations: { subjects: items.map(({ subject }) => subject), gap },
    responses: { subjects: pages.flatMap(({ reply, envelope }) => (envelope ? reply : [])) },
  };
  const unseen = gap ?? (isStatus(front.fetched, 404, 410) ? undefined : unreadable(front));
  return { gaids, gap, unseen: unseen && about(`its revocations, ${endpoint.url}`, unseen), facts };
}
