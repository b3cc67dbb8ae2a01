import type { Document } from '../model/document.js';
import type { Problem } from '../model/problems.js';

/** An entry's name. Where the entries of several profiles meet, as at an endpoint, its profile comes with it. */
export type EntryName = string | { profile: string; name: string };

/** One thing that a check examines. */
export interface Subject<T = unknown> {
  /** Where it is: a URL, or a DNS name and type. */
  label: string;
  value: T;
  /** What it was found in. A prerequisite that fails there withholds it. */
  parent?: Subject;
  /** Its place in a document, so that findings can give a pointer, line and column. */
  source?: { document: Pick<Document, 'locate'> & Partial<Document>; pointer: string };
  /** The names of the entries that it is about, where neither its place nor its parent tells. Several may share an endpoint. */
  entries?: EntryName[];
  evidence?: string[];
  /** In a TXT record: a key that it gives twice. */
  repeatedKey?: string;
  /** Set when the subject could not be seen. Checks report this in place of examining it. */
  unseen?: Problem;
}

export interface Collection<T = unknown> {
  subjects: Subject<T>[];
  /** Why some subjects may be missing. A violation among the rest still fails, but a clean sample does not pass. */
  gap?: Problem;
  /** What to say when a check requires a subject and there is none. */
  whenEmpty?: Pick<Problem, 'reason' | 'message' | 'position' | 'evidence'>;
}

export type Facts = Record<string, Collection | undefined>;

/** For each stage that was reached: what went wrong there, or null. */
export interface Staged {
  stages: Record<string, Problem | Problem[] | null | undefined>;
}

/** What a rule says of a subject: its problems, null for none, or undefined when the rule does not apply to it. */
export type Ruling = Problem | Problem[] | null | undefined;

/** A pure test of one subject of a collection. */
export type Rule<T> = (fact: T, context: PredicateContext) => Ruling;

export interface CollectionSpec<T = never> {
  about: string;
  /** The members that a check may name. */
  fields?: readonly string[];
  /** True for a publisher's own JSON, whose other members a schema may name too. */
  published?: true;
  /** For `Staged` subjects. */
  stages?: readonly string[];
  /** By the name that a check gives as its `predicate`. */
  rules?: Record<string, Rule<T>>;
}

/** Ties a collection's fields and rules to the type of its subjects. */
export function collection<T>(spec: CollectionSpec<T> & { fields?: readonly (keyof T & string)[] }): CollectionSpec<T> {
  return spec;
}

/** A collection of a publisher's own JSON, of which nothing can be assumed. */
export function published(
  about: string,
  fields: string[],
  rules?: Record<string, Rule<unknown>>,
): CollectionSpec<unknown> {
  return { about, fields, published: true, rules };
}

/** What a collector may record, given its collections. */
export type FactsOf<Specs> = {
  [Name in keyof Specs]?: Collection<
    Specs[Name] extends CollectionSpec<infer T> ? ([T] extends [never] ? unknown : T) : never
  >;
};

export interface PredicateContext {
  now: number;
  subject: Subject;
  /** Empty at the start of each check, for predicates that compare a subject with earlier ones. */
  memory: Map<unknown, unknown>;
}

/** A rule that takes options, and fits any collection with the fields that it reads. */
export interface Predicate<Value = never, Options = never> {
  about: string;
  /** Fields that the collection must have. */
  reads?: readonly string[];
  /** A `field` or `stage` option is checked against the collection at load. A final `?` makes an option optional. */
  options?: Record<string, `${'field' | 'stage' | 'text' | 'number'}${'' | '?'}`>;
  test(value: Value, options: Options, context: PredicateContext): Ruling;
}

/** What a profile's suite may name. */
export interface Vocabulary {
  id: string;
  /** Its rows count towards no verdict, so none may be a `must`. */
  advisory?: true;
  collections: Record<string, CollectionSpec>;
  predicates: Record<string, Predicate>;
  /** What each `reason` of its suite means, where the table in model/reasons.ts lacks it. */
  reasons?: Record<string, string>;
  /** The name of the entry in which a place in a document lies. Empty if it has none; undefined outside any entry. */
  entryAt?(document: unknown, steps: string[]): string[] | undefined;
}
