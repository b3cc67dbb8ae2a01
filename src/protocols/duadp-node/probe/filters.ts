import { distinct } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Observer } from '../../../observe/observer.js';
import type { NodeFacts, Subjects } from '../collections.js';
import type { List } from '../node.js';
import { readPage } from '../read/walk.js';
import { probeSubject } from '../replies.js';
import { FILTERS, type FilterFact, filterIsHeeded, type ListFilter } from '../rules/lists.js';

const VALUES_TRIED = 2;

/** A comma would make two values of one. */
function usableValues({ valuesOf }: ListFilter, resource: unknown): string[] {
  return valuesOf(resource).flatMap((value) => (value?.isWellFormed() && /^[^,]{1,100}$/.test(value) ? value : []));
}

/** Tries each filter with a value that nothing has and, if it heeds that, with values that a listed resource has. */
export async function probeFilters({ type, endpoint, front, resources }: List, observer: Observer): Promise<NodeFacts> {
  const subjects: Subjects<'filters'> = [];
  for (const filter of resources.length > 0 ? (Object.keys(FILTERS) as FilterFact['filter'][]) : []) {
    const isHeeded = async (values: string[], holder?: unknown): Promise<boolean> => {
      const page = await readPage(endpoint, { [filter]: values.join() }, observer);
      const fact = { filter, values, holder, page };
      subjects.push(probeSubject(page.fetched, front.envelope as Subject, fact));
      return !filterIsHeeded(fact);
    };
    if ((filter === 'protocol' && type !== 'tools') || !(await isHeeded([FILTERS[filter].nonsense]))) continue;
    const valuesOf = (resource: unknown): string[] => usableValues(FILTERS[filter], resource);
    const holderOf = (count: number): unknown =>
      resources.find(({ subject }) => distinct(valuesOf(subject.value)).length >= count)?.subject.value;
    const holder = holderOf(1);
    let findsEach = true;
    for (const value of distinct(valuesOf(holder).slice(0, VALUES_TRIED)))
      if (!(await isHeeded([value], holder))) findsEach = false;
    const tagged = filter === 'tag' && findsEach && holderOf(2);
    if (tagged) await isHeeded(distinct(valuesOf(tagged)).slice(0, 2), tagged);
  }
  return { filters: { subjects } };
}
