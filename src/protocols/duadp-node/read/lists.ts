import { textAt } from '../../../base/values.js';
import { unobserved } from '../../../model/problems.js';
import type { Observer } from '../../../observe/observer.js';
import type { NodeFacts } from '../collections.js';
import { gaidsOf } from '../gaid.js';
import type { List, Page } from '../lists.js';
import { type DuadpNode, type Endpoint, LIST_NAMES, type ListName } from '../manifest.js';
import { isStatus } from '../replies.js';
import { PAGE_UNREAD, walk } from './walk.js';

async function readList(type: ListName, endpoint: Endpoint, observer: Observer): Promise<List> {
  const { items, ...walked } = await walk(endpoint, observer);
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

export function readLists({ endpoints }: DuadpNode, observer: Observer): Promise<List[]> {
  return Promise.all(
    LIST_NAMES.flatMap((type) => {
      const endpoint = endpoints.get(type);
      return endpoint ? readList(type, endpoint, observer) : [];
    }),
  );
}

/** A list may be private. That breaks a recommendation, and hides whether the rest is kept. */
function withAccess({ fetched, reply }: Page): Page['reply'] {
  if (isStatus(fetched, 401, 403)) {
    reply.value.stages.served = unobserved(
      'needs-credentials',
      'the list is not public; pass credentials with --header',
    );
  }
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
