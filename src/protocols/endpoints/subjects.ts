import { remember } from '../../base/values.js';
import type { Collection, Facts, Subject, Vocabulary } from '../../engine/facts.js';
import type { Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import type { Collecting, DeclaredEndpoint } from '../kit/protocol.js';

/** One kind of thing that is probed, with what its checks may name. */
export interface Area extends Omit<Vocabulary, 'id'> {
  kinds: DeclaredEndpoint['kind'][];
  collect(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<Facts>;
}

/** The names of the entries that declare one endpoint. */
export function declarersOf(endpoints: DeclaredEndpoint[]): string[] {
  return endpoints.flatMap(({ declaredBy }) => declaredBy.entries ?? []);
}

/** The JSON that a fetch gave, if it gave any. */
export function publishedIn(fetched: Fetched | undefined, parent: Subject): Subject[] {
  if (!fetched?.document) return [];
  const { url, document, evidence } = fetched;
  return [{ label: url, value: document.value, parent, evidence, source: { document, pointer: '' } }];
}

/** Gathers the subjects of several probes by collection. */
export function factsFrom(parts: Record<string, Subject[]>[], gaps: Record<string, Problem | undefined>): Facts {
  const collections = new Map<string, Collection>(
    Object.entries(gaps).map(([name, gap]) => [name, { subjects: [], gap }]),
  );
  for (const [name, subjects] of parts.flatMap(Object.entries<Subject[]>)) {
    const collection = remember(collections, name, () => ({ subjects: [] }));
    collection.subjects = collection.subjects.concat(subjects);
  }
  return Object.fromEntries(collections);
}
