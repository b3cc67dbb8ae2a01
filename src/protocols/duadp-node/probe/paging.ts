import { member, plural } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { BLOCKED } from '../../../observe/block.js';
import type { Observer } from '../../../observe/observer.js';
import { derivedFrom } from '../../kit/documents.js';
import type { NodeFacts, Subjects } from '../collections.js';
import { LARGEST_PAGE, type List, NONSENSE_SEARCH, type Page, unreadable } from '../node.js';
import { readPage } from '../read/walk.js';
import { isStatus, type Params, probeSubject, statusOf } from '../replies.js';
import type { PagingFact } from '../rules/lists.js';

type Trial = Omit<PagingFact, 'count' | 'items'>;

const BELOW_ONE: Params[] = [{ limit: 0 }, { limit: -1 }, { page: 0 }];

const countOf = ({ items = [] }: Page): number => items.length;

/** Whether a list is a file, which is the same whatever is asked of it. */
export async function isStaticFile({ endpoint, front }: List, observer: Observer): Promise<boolean> {
  if (!front.items) return false;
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

/** SQLite reads a negative limit as none, so a long list is narrowed first, lest the node load all of it. */
function belowOne({ endpoint, resources, gap }: List, observer: Observer): Promise<Page[]> {
  const narrowed = gap || resources.length > LARGEST_PAGE ? { search: NONSENSE_SEARCH } : undefined;
  return Promise.all(BELOW_ONE.map((parameters) => readPage(endpoint, { ...parameters, ...narrowed }, observer)));
}

/** One subject for a list: its first page whose `meta.total` is not the number of items that all pages hold. */
function totalOf(list: List, pages: Page[]): Subjects<'totals'> {
  const counted = list.resources.length;
  const stating = pages.filter(({ total }) => total !== undefined);
  const page = stating.find(({ total }) => total !== counted) ?? stating[0];
  const items = plural(counted, 'item');
  return page?.envelope && !list.gap ? [derivedFrom(page.envelope, { total: page.total, counted, items })] : [];
}

export async function probePaging(list: List, observer: Observer): Promise<NodeFacts> {
  const { endpoint, front, resources, gap } = list;
  if (!front.items) return {};
  if (list.isStatic) return { totals: { subjects: totalOf(list, list.pages), gap } };

  const listed = resources.length;
  const limit = listed > 2 ? 2 : 1;
  const numbers = listed > limit ? [1, 2] : [1];
  const small = await Promise.all(numbers.map((page) => readPage(endpoint, { limit, page }, observer)));
  const tooLarge = await readPage(endpoint, { limit: LARGEST_PAGE + 1 }, observer);
  const tooSmall = await belowOne(list, observer);
  /** A request that is out of bounds may be refused, with one of `refusals`. That is an answer, and holds nothing. */
  const subjectOf = (page: Page, fact: Trial, ...refusals: number[]): Subject<PagingFact> => {
    const [number, size] = ['page', 'limit'].map((name) => member(page.envelope?.value, 'meta', name));
    const value = { ...fact, page: number, limit: size, count: countOf(page), items: plural(countOf(page), 'item') };
    const unseen = isStatus(page.fetched, ...refusals) ? undefined : unreadable(page);
    return { ...probeSubject(page.fetched, front.envelope as Subject, value), unseen };
  };
  const cuts = (listed > 0 ? small : []).map((page, index) => {
    const cut = { page: index + 1, limit, listed, items: page.items ?? [], earlier: small[index - 1]?.items ?? [] };
    return subjectOf(page, { tries: 'pages', cut });
  });
  const subjects = [
    ...cuts,
    subjectOf(front, { tries: 'defaults' }),
    subjectOf(tooLarge, { tries: 'ceiling', size: Math.max(tooLarge.limit ?? 0, countOf(tooLarge)) }, 400, 422),
    ...tooSmall.map((page) =>
      subjectOf(page, { tries: 'floor', surplus: countOf(page) - (page.limit ?? LARGEST_PAGE) }, 400, 404, 416, 422),
    ),
  ];
  return { totals: { subjects: totalOf(list, [...list.pages, ...small]), gap }, paging: { subjects } };
}
