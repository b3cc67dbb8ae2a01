import { spellingOf } from '../../base/names.js';
import type { Target } from '../../base/target.js';
import type { Collection, Subject } from '../../engine/facts.js';
import type { DnsQuestion } from '../../model/exchange.js';
import { notAttempted, type Problem, problemOf } from '../../model/problems.js';
import type { Lookup } from '../../net/lookup.js';
import type { Fetched, FetchOptions } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';
import { fetchDeclared } from './declared.js';
import { type DnsAnswer, joinedTexts, noRecord, type TxtRecord, txtRecordsOf, validated } from './dns.js';
import { contentOf, type FetchFact, fetchSubject } from './documents.js';
import type { Announcement, Collecting } from './protocol.js';

/** A DNS question that finds a publisher: `<prefix>.<domain>`. */
export interface RecordLocator {
  prefix: string;
  type: DnsQuestion['type'];
  /** A publisher may do without it. */
  isOptional?: boolean;
  /** Whether the joined text of a TXT record at this name is meant for the protocol, however broken. */
  recognises(text: string): boolean;
  /** Replaces the default, `announcementIn`. In a sweep, a domain that publishes nothing must cost one question. */
  announcement?(domain: string, observer: Observer, isSweep: boolean): Promise<Announcement>;
}

/** A path at which a domain serves a JSON document. */
export interface PathLocator {
  path: string;
  /** How it is fetched, so that locating and reading share one exchange. */
  fetchOptions?: FetchOptions;
  /** Whether a JSON value is recognisably meant as this document. */
  recognises(value: unknown): boolean;
  /** A weaker sign, which a catch-all may give too. It counts only if a made-up name beside the path does not. */
  resembles?(value: unknown): boolean;
  /** Whether a value that it recognises has so little that it only resembles the document, when a site serves it. */
  isBare?(value: unknown): boolean;
  /** Whether text that is not valid JSON is plainly meant as this document all the same. */
  recognisesText?(text: string): boolean;
  /** Unrelated files have its file name, so the name alone shows nothing. */
  hasCommonName?: true;
}

export function holdsRecord({ recognises }: RecordLocator, lookup: Lookup): boolean {
  return lookup.question.type === 'TXT' ? joinedTexts(lookup).some(recognises) : lookup.records.length > 0;
}

export function announcementIn(lookup: Lookup, record: RecordLocator): Announcement {
  if (lookup.failure) return { says: 'unknown', problem: problemOf(lookup.failure) };
  return holdsRecord(record, lookup) ? { says: 'yes' } : { says: 'no', unrelated: lookup.records.length };
}

export async function announcementAt(
  record: RecordLocator,
  domain: string,
  observer: Observer,
  isSweep = false,
): Promise<Announcement> {
  if (record.announcement) return record.announcement(domain, observer, isSweep);
  return announcementIn(await observer.lookUp(`${record.prefix}.${domain}`, record.type), record);
}

/** Where a document is, going by the target alone. A URL with no path names a server. */
export function documentUrl({ host, url }: Target, { path }: Pick<PathLocator, 'path'>): string {
  if (!url) return `https://${host}${path}`;
  return new URL(url).pathname === '/' ? new URL(path, url).href : url;
}

/** The TXT records at one name. */
export interface TxtAnswer {
  answer: DnsAnswer;
  /** Those that are meant for the protocol. */
  records: TxtRecord[];
  ignored: TxtRecord[];
  /** In `lint`: the file puts them under a name where no client looks. */
  misplaced?: Problem;
}

/** Asks for the TXT records at a locator's name, and validates them. In `lint`, they are those of the file. */
export async function findTxt(
  { prefix, recognises }: RecordLocator,
  domain: string,
  { observer, given }: Pick<Collecting, 'observer' | 'given'>,
): Promise<TxtAnswer> {
  const answer = await validated(observer, await observer.lookUp(`${prefix}.${domain}`, 'TXT'));
  const local = given?.kind === 'txt' && given.prefix === prefix ? given : undefined;
  const all = local?.records ?? txtRecordsOf(answer);
  return {
    answer,
    records: all.filter(({ text }) => recognises(text)),
    ignored: all.filter(({ text }) => !recognises(text)),
    misplaced: local?.misplaced,
  };
}

/** The records as subjects. A check with `ifNone: fail` fails when there is none where clients look. */
export function txtCollection<T>({ answer, records, misplaced }: TxtAnswer, read: (text: string) => T): Collection<T> {
  if (misplaced) return { subjects: [], whenEmpty: misplaced };
  const subjects = records.map(({ text, strings: _, ...place }) => ({ ...place, value: read(text) }));
  const whenEmpty = noRecord(answer, `${answer.subject.label} has no record`);
  return { subjects, whenEmpty, gap: subjects.length === 0 ? answer.subject.unseen : undefined };
}

/** Each distinct URL that records give, with the first record that gives it. */
export function pointersIn<T>(records: Subject<T>[], urlOf: (fact: T) => string | undefined): Map<string, Subject<T>> {
  const pointers = new Map<string, Subject<T>>();
  for (const record of records) {
    const written = urlOf(record.value);
    const url = written && spellingOf(written);
    if (url && !pointers.has(url)) pointers.set(url, record);
  }
  return pointers;
}

export interface FoundDocument {
  fetched: Fetched[];
  /** For the shared checks of a fetch. */
  fetches: Collection<FetchFact>;
  /** Its JSON, if it gave any. */
  contents: Collection;
}

/** Fetches the document at a locator's path. In `lint`, it is the file, if the file is that document. */
export async function findDocument(
  locator: PathLocator,
  { target, observer, given }: Collecting,
): Promise<FoundDocument> {
  const local: Fetched[] = given?.kind === 'document' && given.path === locator.path ? [given.fetched] : [];
  const fetched = given ? local : [await fetchDeclared(observer, documentUrl(target, locator), locator.fetchOptions)];
  const fetches = fetched.map((one) => fetchSubject(one));
  const contents = fetches.flatMap((fetch) => contentOf(fetch) ?? []);
  const gap = fetched.length === 0 ? notAttempted('offline', 'no document was given') : undefined;
  return { fetched, fetches: { subjects: fetches, gap }, contents: { subjects: contents, gap } };
}
