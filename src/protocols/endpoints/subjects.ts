import { LIMITS } from '../../base/limits.js';
import type { Collection, CollectionSpec, EntryName, Facts, FactsOf, Subject } from '../../engine/facts.js';
import { type Problem, pastLimit } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import type { Addressed } from '../kit/address.js';
import type { Collecting, DeclaredEndpoint, Given } from '../kit/protocol.js';

/** One kind of thing that is probed, with what its checks may name. */
export interface Area {
  kinds: DeclaredEndpoint['kind'][];
  collections: Record<string, CollectionSpec>;
  collect(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<Facts>;
  /** In `lint`: the facts of a file of one of its kinds. */
  collectFile?(context: Collecting, file: GivenFile): Promise<Facts>;
}

export type GivenFile = Extract<Given, { kind: 'endpoint' }>;

/** The subjects that one probe gives, by collection. */
export type SubjectsOf<Specs> = { [Name in keyof Specs]?: NonNullable<FactsOf<Specs>[Name]>['subjects'] };

/** A finding spells out the path to its value, so under very long names a value counts as several. */
export function countValues(value: unknown, pathLength = 0): number {
  const own = 1 + Math.floor(pathLength / 500);
  if (typeof value !== 'object' || value === null) return own;
  return Object.entries(value).reduce(
    (count, [name, item]) => count + countValues(item, pathLength + name.length),
    own,
  );
}

/** Each value can give several findings, so a small body of empty objects could fill the memory. */
export function excessIn(value: unknown): Problem | undefined {
  return countValues(value) > LIMITS.endpointValues ? pastLimit('endpointValues', 'the document') : undefined;
}

/** The names of the entries that declare one endpoint. */
export function declarersOf(endpoints: DeclaredEndpoint[]): EntryName[] {
  return endpoints.flatMap(({ declaredBy }) => declaredBy.entries ?? []);
}

/** The JSON that a fetch gave, if it gave any. */
export function publishedIn(fetched: Fetched | undefined, parent: Subject): Subject[] {
  if (!fetched?.document) return [];
  const { url, document, evidence } = fetched;
  return [{ label: url, value: document.value, parent, evidence, source: { document, pointer: '' } }];
}

/** A local file, in the place of the subject that its URL would be. */
export function localSubject<Seen>({ target }: Collecting, { url }: Fetched, seen: Seen): Subject<Addressed & Seen> {
  return { label: url, value: { url, auditedHost: target.host, isLocalFile: true, ...seen } };
}

/** Gathers the subjects of several probes by collection. */
export function factsFrom<Specs>(parts: SubjectsOf<Specs>[], gapIn: keyof Specs, gap?: Problem): FactsOf<Specs> {
  const facts: Record<PropertyKey, Collection> = { [gapIn]: { subjects: [], gap } };
  for (const [name, subjects = []] of parts.flatMap(Object.entries<Subject[] | undefined>)) {
    facts[name] = { ...facts[name], subjects: (facts[name]?.subjects ?? []).concat(subjects) };
  }
  return facts as FactsOf<Specs>;
}
