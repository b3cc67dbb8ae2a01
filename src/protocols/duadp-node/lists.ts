import { textAt } from '../../base/values.js';
import type { Facts } from '../../engine/facts.js';
import { unobserved } from '../../model/problems.js';
import { BLOCKED } from '../../observe/block.js';
import type { Observer } from '../../observe/observer.js';
import { gaidsOf } from './gaid.js';
import { type DuadpNode, type Endpoint, LIST_TYPES, type ListType } from './manifest.js';
import { isStatus, statusOf } from './replies.js';
import { type Item, PAGE_UNREAD, type Page, readPage, type Walk, walk } from './walk.js';

export interface Resource extends Item {
  type: ListType;
  name?: string;
  gaid?: string;
  did?: string;
}

export interface List extends Omit<Walk, 'items'> {
  type: ListType;
  endpoint: Endpoint;
  resources: Resource[];
  /** A file on a web server: it cannot page, filter or word its errors, and the protocol allows that. */
  isStatic: boolean;
}

export const NONSENSE_SEARCH = 'zzzzqqqqzzzz';

async function ignoresParameters(endpoint: Endpoint, front: Page, observer: Observer): Promise<boolean> {
  const probes = await Promise.all([
    readPage(endpoint, { limit: 2, page: 2 }, observer),
    readPage(endpoint, { search: NONSENSE_SEARCH }, observer),
  ]);
  const file = front.fetched.response?.body;
  const answered = probes.map(({ fetched }) => fetched).filter((fetched) => statusOf(fetched) !== undefined);
  const isSameFile = answered.length > 0 && answered.every(({ response }) => file && response?.body.equals(file));
  // Some hosts take the query for part of the file's name.
  return (
    isSameFile || probes.every(({ fetched }) => isStatus(fetched, 403, 404) || fetched.problem?.reason === BLOCKED)
  );
}

async function readList(type: ListType, endpoint: Endpoint, observer: Observer): Promise<List> {
  const { items, ...walked } = await walk(endpoint, observer);
  const resources = items.map(({ subject, page }) => ({
    subject,
    page,
    type,
    name: textAt(subject.value, 'metadata', 'name'),
    gaid: gaidsOf(subject.value)[0],
    did: textAt(subject.value, 'identity', 'did'),
  }));
  const isStatic = !!walked.front.items && (await ignoresParameters(endpoint, walked.front, observer));
  return { ...walked, type, endpoint, resources, isStatic };
}

export function readLists({ endpoints }: DuadpNode, observer: Observer): Promise<List[]> {
  return Promise.all(
    LIST_TYPES.flatMap((type) => {
      const endpoint = endpoints.get(type);
      return endpoint ? readList(type, endpoint, observer) : [];
    }),
  );
}

/** The lists that are served by a program. */
export function answeringQueries(lists: List[]): List[] {
  return lists.filter(({ front, isStatic }) => front.items && !isStatic);
}

/** A list may be private. That breaks a recommendation, and hides whether the rest is kept. */
function withAccess({ fetched, reply }: Page): Page['reply'] {
  const { stages } = reply.value;
  if (isStatus(fetched, 401, 403)) {
    stages.public = fetched.problem;
    stages.served = unobserved('needs-credentials', 'the list is not public; pass credentials with --header');
  } else if (fetched.document) stages.public = null;
  return reply;
}

export function listFacts(lists: List[]): Facts {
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
