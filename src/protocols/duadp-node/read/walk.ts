import { LIMITS } from '../../../base/limits.js';
import { listAt, member, plural } from '../../../base/values.js';
import { inconclusive, type Problem, pastLimit } from '../../../model/problems.js';
import type { Observer } from '../../../observe/observer.js';
import { contentOf, subjectAt } from '../../kit/documents.js';
import type { Collecting } from '../../kit/protocol.js';
import { type Endpoint, type Item, keyOf, LARGEST_PAGE, type List, type Page } from '../node.js';
import { isStatus, type Params, replySubject, withQuery } from '../replies.js';
import { signedPart } from '../signing-input.js';

export const PAGE_UNREAD = 'page-unread';

export type Walking = Pick<Collecting, 'observer' | 'isClient'>;
type Walk = Pick<List, 'front' | 'pages' | 'gap'> & { items: Item[] };

export async function readPage(endpoint: Endpoint, parameters: Params, observer: Observer): Promise<Page> {
  const fetched = await observer.fetchJson(withQuery(endpoint.url, parameters));
  const reply = replySubject(fetched, endpoint.subject);
  const envelope = contentOf(reply);
  const data = member(envelope?.value, 'data');
  const [total, limit] = ['total', 'limit'].map((name) => {
    const count = member(envelope?.value, 'meta', name);
    return Number.isInteger(count) ? (count as number) : undefined;
  });
  return { fetched, reply, envelope, items: Array.isArray(data) ? data : undefined, total, limit };
}

/** All of an item that trust rests on. Two copies that differ in it are both examined. */
function essenceOf(item: unknown): string {
  const signature = member(item, 'signature', 'value');
  const standing = [member(item, 'metadata', 'trust_tier'), member(item, 'identity', 'lifecycle', 'status')];
  return JSON.stringify([keyOf(item), standing, signature, signature && signedPart(item)]);
}

const contentsOf = ({ items = [] }: Page): string => items.map(essenceOf).join();

const isFull = ({ items = [], limit = 0 }: Page): boolean => items.length >= limit;

function itemsOn(page: Page): Item[] {
  const { envelope } = page;
  if (!envelope) return [];
  return listAt(envelope.value, 'data').map((_, index) => ({ subject: subjectAt(envelope, 'data', index), page }));
}

/** What a page past the end gives is not specified, so a failure there is no fault. */
function isPastTheEnd(failed: Page, last: Page, count: number): boolean {
  const isRefused = isStatus(failed.fetched, 400, 403, 404, 416, 422);
  return count >= (last.total ?? 0) ? isRefused || !isFull(last) : isRefused && !isFull(last);
}

/** It has room left, and its total is its own length. Two counts must be wrong together for more to follow. */
function isWholeList(page: Page): boolean {
  return !isFull(page) && page.total === page.items?.length;
}

/** Reads pages until one is empty or has nothing new. `meta.total` never ends an audit's walk, as nodes get it wrong. */
export async function walk(endpoint: Endpoint, { observer, isClient }: Walking): Promise<Walk> {
  const front = await readPage(endpoint, {}, observer);
  if (!front.items) return { front, pages: [front], items: [] };
  if (isClient && isWholeList(front)) return { front, pages: [front], items: itemsOn(front).slice(0, LIMITS.entries) };
  const large = await readPage(endpoint, { limit: LARGEST_PAGE }, observer);
  const takesLimit = !!large.items && large.items.length >= Math.min(front.items.length, LARGEST_PAGE);
  const size: Record<string, number> = takesLimit ? { limit: LARGEST_PAGE } : {};

  const firstNumber = member(front.envelope?.value, 'meta', 'page') === 0 ? 0 : 1;

  const pages = new Set([front]);
  const items: Item[] = [];
  const seen = new Set<string>();
  let gap: Problem | undefined;
  let hasRepeats = false;
  let last = takesLimit ? large : front;
  for (let page = last, number = 1; page.items?.length; number++) {
    const fresh = itemsOn(page).filter(({ subject }) => !seen.has(JSON.stringify(subject.value)));
    const isSameAgain = page !== last && contentsOf(page) === contentsOf(last);
    hasRepeats ||= (isSameAgain || fresh.length < page.items.length) && isFull(last);
    if (isSameAgain || fresh.length === 0) break;
    if (number > LIMITS.listPages) {
      gap = pastLimit('listPages', endpoint.url);
      break;
    }
    pages.add(page);
    last = page;
    for (const item of fresh.slice(0, LIMITS.entries + 1 - items.length)) {
      items.push(item);
      seen.add(JSON.stringify(item.subject.value));
    }
    if (items.length > LIMITS.entries || (isClient && number === 1 && isWholeList(page))) break;
    page = await readPage(endpoint, { ...size, page: firstNumber + number }, observer);
    if (!page.items && !isPastTheEnd(page, last, items.length)) {
      pages.add(page);
      gap = inconclusive(PAGE_UNREAD, `${page.fetched.url} could not be read`);
    }
  }
  const walked = new Set(items.map(({ subject }) => essenceOf(subject.value)));
  const onlyInFront = itemsOn(front).filter(({ subject }) => !walked.has(essenceOf(subject.value)));
  const all = items.concat(onlyInFront);
  if ((last.total ?? 0) > all.length) {
    const reached = `${plural(all.length, 'item')} of the ${last.total} that it reports`;
    if (hasRepeats) {
      gap ??= inconclusive('pages-repeat', `the pages of ${endpoint.url} repeat items, and lead to only ${reached}`);
    } else if (last.limit && isFull(last) && all.length <= LIMITS.entries) {
      // A short last page shows that the total is wrong. After a full one, more may lie beyond a hole.
      gap ??= inconclusive('pages-end-early', `the pages of ${endpoint.url} end after only ${reached}`);
    }
  }
  if (all.length > LIMITS.entries) gap ??= pastLimit('entries', endpoint.url);
  return { front, pages: [...pages], items: all.slice(0, LIMITS.entries), gap };
}
