import { quote } from '../../base/secrets.js';
import { distinct, member, plural, textAt, textsAt } from '../../base/values.js';
import type { Facts, Subject } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Observer } from '../../observe/observer.js';
import { type List, NONSENSE_SEARCH } from './lists.js';
import { unreadable } from './paging.js';
import { isStatus, probeSubject } from './replies.js';
import { keyOf, type Page, readPage } from './walk.js';

interface Filter {
  /** The values by which a resource must be found. */
  valuesOf(resource: unknown): (string | undefined)[];
  /** Whether a resource without the value must be left out. A search may look further than we do. */
  isExact?: true;
  nonsense: string;
}

function longestWord(text = ''): string | undefined {
  return text.match(/[a-z]{4,40}/gi)?.reduce((longest, word) => (word.length > longest.length ? word : longest));
}

const TAG: Filter = {
  valuesOf: (resource) => textsAt(resource, 'metadata', 'tags'),
  isExact: true,
  nonsense: 'no-such-tag',
};

const FILTERS: Record<string, Filter> = {
  search: {
    valuesOf: (resource) => ['name', 'description'].map((name) => longestWord(textAt(resource, 'metadata', name))),
    nonsense: NONSENSE_SEARCH,
  },
  category: {
    valuesOf: (resource) => [textAt(resource, 'metadata', 'category')],
    isExact: true,
    nonsense: 'no-such-category',
  },
  tag: TAG,
  trust_tier: {
    valuesOf: (resource) => [textAt(resource, 'metadata', 'trust_tier')],
    isExact: true,
    nonsense: 'no-such-tier',
  },
  capability: { valuesOf: (resource) => textsAt(resource, 'spec', 'capabilities'), nonsense: 'no-such-capability' },
  protocol: {
    valuesOf: (resource) => [textAt(resource, 'spec', 'protocol')],
    isExact: true,
    nonsense: 'no-such-protocol',
  },
};

const VALUES_TRIED = 2;

/** A comma would make two values of one. */
function usableValues(filter: Filter, resource: unknown): string[] {
  return filter
    .valuesOf(resource)
    .flatMap((value) => (value?.isWellFormed() && /^[^,]{1,100}$/.test(value) ? value : []));
}

const nameOf = (resource: unknown): string => quote(member(resource, 'metadata', 'name'));

/** `holder` has all of the values, so it is due whether all or any must match. */
function matchProblem(page: Page, filter: Filter, values: string[], holder: unknown): Problem | null {
  const value = values.join();
  const { items = [], limit = 0, total = 0 } = page;
  const has = (item: unknown): boolean =>
    filter.valuesOf(item).some((own) => values.some((one) => own?.toLowerCase().includes(one.toLowerCase())));
  const stray = filter.isExact && items.find((item) => !has(item) && filter.valuesOf(item).some(Boolean));
  if (stray) return fault('filter-ignored', `${nameOf(stray)} is returned, though it does not have ${quote(value)}`);
  const mayBeOnLaterPage = items.length > 0 && (items.length >= limit || total > items.length);
  if (mayBeOnLaterPage || items.some((item) => keyOf(item) === keyOf(holder))) return null;
  return unreadable(page) ?? fault('match-missing', `${nameOf(holder)} has ${quote(value)}, but is not returned`);
}

function nonsenseProblem(page: Page): Problem | null {
  if (isStatus(page.fetched, 400, 422) || page.items?.length === 0) return null;
  const returned = plural(page.items?.length ?? 0, 'resource');
  return unreadable(page) ?? fault('filter-ignored', `a value that nothing has still returns ${returned}`);
}

/** Tries each filter with a value that nothing has and, if it heeds that, with values that a listed resource has. */
export async function examineFilters(list: List, observer: Observer): Promise<Facts> {
  const { type, endpoint, front, resources } = list;
  const filters = Object.entries(FILTERS).filter(([name]) => name !== 'protocol' || type === 'tools');
  const subjects: Subject[] = [];
  for (const [name, filter] of resources.length > 0 ? filters : []) {
    const ask = async (value: string, judge: (page: Page) => Problem | null, stage = 'filters'): Promise<boolean> => {
      const page = await readPage(endpoint, { [name]: value }, observer);
      const stages = { [stage]: judge(page) };
      subjects.push(probeSubject(page.fetched, front.envelope as Subject, { filter: name, stages }));
      return stages[stage] === null;
    };
    if (!(await ask(filter.nonsense, nonsenseProblem))) continue;
    const holderOf = (count: number): unknown =>
      resources.find(({ subject }) => distinct(usableValues(filter, subject.value)).length >= count)?.subject.value;
    const holder = holderOf(1);
    let findsEach = true;
    for (const value of new Set(usableValues(filter, holder).slice(0, VALUES_TRIED))) {
      if (!(await ask(value, (page) => matchProblem(page, filter, [value], holder)))) findsEach = false;
    }
    const tagged = filter === TAG && findsEach && holderOf(2);
    if (!tagged) continue;
    const tags = distinct(usableValues(filter, tagged)).slice(0, 2);
    await ask(tags.join(), (page) => matchProblem(page, filter, tags, tagged), 'several');
  }
  return { filters: { subjects } };
}
