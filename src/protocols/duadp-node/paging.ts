import { quote } from '../../base/secrets.js';
import { member, plural } from '../../base/values.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Observer } from '../../observe/observer.js';
import { type List, NONSENSE_SEARCH } from './lists.js';
import { isStatus, probeSubject, problemIn } from './replies.js';
import { keyOf, LARGEST_PAGE, type Page, readPage } from './walk.js';

/** The prose says 20. The reference node and the TypeScript server use 50. */
const DEFAULT_LIMITS = [20, 50];

const BELOW_ONE: Record<string, number>[] = [{ limit: 0 }, { limit: -1 }, { page: 0 }];

export function unreadable({ fetched, items }: Page): Problem | undefined {
  return items ? undefined : (problemIn(fetched) ?? fault('missing', 'the reply has no "data" array'));
}

function sizeProblem(page: Page, number: number, size: number, count: number): Problem | null {
  const expected = Math.max(0, Math.min(size, count - (number - 1) * size));
  if (page.items?.length !== expected) {
    const message = `the page has ${plural(page.items?.length ?? 0, 'item')}, where ${expected} of the ${count} belong`;
    return unreadable(page) ?? fault('wrong-page-size', message);
  }
  const echoed = { page: member(page.envelope?.value, 'meta', 'page'), limit: page.limit };
  const isMisstated = Number.isInteger(echoed.page) && page.limit !== undefined;
  if (!isMisstated || (echoed.page === number && echoed.limit === size)) return null;
  const details = { found: quote(echoed), expected: quote({ page: number, limit: size }) };
  return fault('wrong-page-meta', '"meta" does not describe the page that was asked for', details);
}

function overlapProblem(first: Page, second: Page): Problem | null {
  const earlier = new Set(first.items?.map(keyOf));
  const isRepeated = second.items?.some((item) => earlier.has(keyOf(item)));
  return isRepeated ? fault('pages-overlap', 'page 2 repeats an item of page 1') : null;
}

function defaultsProblem({ envelope, items = [], limit }: Page): Problem | null | undefined {
  const page = member(envelope?.value, 'meta', 'page');
  if (limit === undefined || !Number.isInteger(page)) return undefined;
  if (page === 1 && DEFAULT_LIMITS.includes(limit) && items.length <= limit) return null;
  const message = `with no parameters, the list gives page ${page}, limit ${limit} and ${plural(items.length, 'item')}`;
  return fault('wrong-default', message, { expected: 'page 1 and a limit of 20' });
}

function ceilingProblem(page: Page): Problem | null {
  if (isStatus(page.fetched, 400, 422)) return null;
  const size = Math.max(page.limit ?? 0, page.items?.length ?? 0);
  return unreadable(page) ?? (size > LARGEST_PAGE ? fault('no-ceiling', `a limit of ${size} is granted`) : null);
}

/** The request may be refused, or read as any page that exists. */
function floorProblem(page: Page): Problem | null {
  if (isStatus(page.fetched, 400, 404, 416, 422)) return null;
  if (!page.items) return unreadable(page) ?? null;
  for (const name of ['limit', 'page']) {
    const stated = member(page.envelope?.value, 'meta', name);
    if (typeof stated !== 'number' || stated >= 1) continue;
    const details = { found: String(stated), expected: '1 or more, or status 400' };
    return fault(
      'below-one',
      `"meta.${name}" is ${stated}, on a page of ${plural(page.items.length, 'item')}`,
      details,
    );
  }
  const isOverfull = page.items.length > (page.limit ?? LARGEST_PAGE);
  return isOverfull ? fault('over-limit', `the page has ${page.items.length} items, which is past its limit`) : null;
}

/** SQLite reads a negative limit as none, so a long list is narrowed first, lest the node load all of it. */
function belowOne({ endpoint, resources, gap }: List, observer: Observer): Promise<Page[]> {
  const narrowed = gap || resources.length > LARGEST_PAGE ? { search: NONSENSE_SEARCH } : undefined;
  return Promise.all(BELOW_ONE.map((parameters) => readPage(endpoint, { ...parameters, ...narrowed }, observer)));
}

/** One subject for a list: its first page whose `meta.total` is not the number of items that all pages hold. */
function totalOf(list: List, pages: Page[]): Subject[] {
  const counted = list.resources.length;
  const stating = pages.filter(({ total }) => total !== undefined);
  const page = stating.find(({ total }) => total !== counted) ?? stating[0];
  if (!page?.envelope || list.gap) return [];
  const message = `"meta.total" is ${page.total}, but the pages hold ${plural(counted, 'item')} in all`;
  const details = { pointer: '/meta/total', found: String(page.total), expected: String(counted) };
  const total = page.total === counted ? null : fault('wrong-total', message, details);
  return [{ ...page.envelope, parent: page.envelope, value: { stages: { total } } }];
}

export async function examinePaging(list: List, observer: Observer): Promise<Facts> {
  const { endpoint, front, resources, gap } = list;
  if (!front.envelope || !front.items) return {};
  if (list.isStatic) return { totals: { subjects: totalOf(list, list.pages), gap } };

  const count = resources.length;
  const limit = count > 2 ? 2 : 1;
  const numbers = count > limit ? [1, 2] : [1];
  const small = await Promise.all(numbers.map((page) => readPage(endpoint, { limit, page }, observer)));
  const tooLarge = await readPage(endpoint, { limit: LARGEST_PAGE + 1 }, observer);
  const tooSmall = await belowOne(list, observer);
  const probe = ({ fetched }: Page, stages: Record<string, Problem | null | undefined>): Subject =>
    probeSubject(fetched, front.envelope as Subject, { stages });
  const paged = small.map((page, index) => {
    const overlap = index > 0 ? overlapProblem(small[0] as Page, page) : null;
    return probe(page, { pages: sizeProblem(page, index + 1, limit, count) ?? overlap });
  });
  return {
    totals: { subjects: totalOf(list, [...list.pages, ...small]), gap },
    paging: {
      subjects: [
        ...(count > 0 ? paged : []),
        probe(front, { defaults: defaultsProblem(front) }),
        probe(tooLarge, { ceiling: ceilingProblem(tooLarge) }),
        ...tooSmall.map((page) => probe(page, { floor: floorProblem(page) })),
      ],
    },
  };
}
