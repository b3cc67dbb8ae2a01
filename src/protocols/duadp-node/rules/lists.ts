import { quote } from '../../../base/secrets.js';
import { member, plural, textAt, textsAt } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import { keyOf, NONSENSE_SEARCH, type Page, unreadable } from '../node.js';
import { isStatus } from '../replies.js';

export interface PagingFact {
  /** What the request tries. */
  tries: 'pages' | 'defaults' | 'ceiling' | 'floor';
  /** As "meta" gives them. */
  page?: unknown;
  limit?: unknown;
  /** The number of items on the page, and that in words. */
  count: number;
  items: string;
  /** The larger of `limit` and `count`, and how far `count` is past `limit`. */
  size?: number;
  surplus?: number;
  /** For `pages`: what was asked for, the length of the whole list, and the items of this page and of the one before. */
  cut?: { page: number; limit: number; listed: number; items: unknown[]; earlier: unknown[] };
}

export function pageIsAsAsked({ page, limit, count, items, cut }: PagingFact): Ruling {
  if (!cut) return undefined;
  const due = Math.max(0, Math.min(cut.limit, cut.listed - (cut.page - 1) * cut.limit));
  if (count !== due) {
    return fault('wrong-page-size', `the page has ${items}, where ${due} of the ${cut.listed} belong`);
  }
  if (Number.isInteger(page) && Number.isInteger(limit) && (page !== cut.page || limit !== cut.limit)) {
    const details = { found: quote({ page, limit }), expected: quote({ page: cut.page, limit: cut.limit }) };
    return fault('wrong-page-meta', '"meta" does not describe the page that was asked for', details);
  }
  const earlier = new Set(cut.earlier.map(keyOf));
  const isRepeated = cut.items.some((item) => earlier.has(keyOf(item)));
  return isRepeated ? fault('pages-overlap', 'page 2 repeats an item of page 1') : null;
}

export interface ListFilter {
  /** The values by which a resource must be found. */
  valuesOf(resource: unknown): (string | undefined)[];
  /** Whether a resource without the value must be left out. A search may look further than we do. */
  isExact?: true;
  nonsense: string;
}

function longestWord(text = ''): string | undefined {
  return text.match(/[a-z]{4,40}/gi)?.reduce((longest, word) => (word.length > longest.length ? word : longest));
}

function exactly(holder: string, name: string, nonsense: string): ListFilter {
  return { valuesOf: (resource) => [textAt(resource, holder, name)], isExact: true, nonsense };
}

export const FILTERS = {
  search: {
    valuesOf: (resource) => ['name', 'description'].map((name) => longestWord(textAt(resource, 'metadata', name))),
    nonsense: NONSENSE_SEARCH,
  },
  category: exactly('metadata', 'category', 'no-such-category'),
  tag: { valuesOf: (resource) => textsAt(resource, 'metadata', 'tags'), isExact: true, nonsense: 'no-such-tag' },
  trust_tier: exactly('metadata', 'trust_tier', 'no-such-tier'),
  capability: { valuesOf: (resource) => textsAt(resource, 'spec', 'capabilities'), nonsense: 'no-such-capability' },
  protocol: exactly('spec', 'protocol', 'no-such-protocol'),
} satisfies Record<string, ListFilter>;

export interface FilterFact {
  filter: keyof typeof FILTERS;
  values: string[];
  /** A listed resource with all of the values, so it is due whether all or any must match. Not set for nonsense. */
  holder?: unknown;
  page: Page;
}

const nameOf = (resource: unknown): string => quote(member(resource, 'metadata', 'name'));

export function filterIsHeeded({ filter, values, holder, page }: FilterFact): Problem | null {
  const { items, limit = 0, total = 0 } = page;
  if (!items) return !holder && isStatus(page.fetched, 400, 422) ? null : (unreadable(page) ?? null);
  if (!holder) {
    const message = `a value that nothing has still returns ${plural(items.length, 'resource')}`;
    return items.length === 0 ? null : fault('filter-ignored', message);
  }
  const { valuesOf, isExact }: ListFilter = FILTERS[filter];
  const value = quote(values.join());
  const has = (item: unknown): boolean =>
    valuesOf(item).some((own) => values.some((one) => own?.toLowerCase().includes(one.toLowerCase())));
  const stray = isExact && items.find((item) => !has(item) && valuesOf(item).some(Boolean));
  if (stray) return fault('filter-ignored', `${nameOf(stray)} is returned, though it does not have ${value}`);
  const mayBeOnLaterPage = items.length > 0 && (items.length >= limit || total > items.length);
  if (mayBeOnLaterPage || items.some((item) => keyOf(item) === keyOf(holder))) return null;
  return fault('match-missing', `${nameOf(holder)} has ${value}, but is not returned`);
}
