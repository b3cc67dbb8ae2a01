import { collection, type Subject } from '../../engine/facts.js';
import type { DnssecStatus } from '../../model/dnssec.js';
import { questionId } from '../../model/evidence.js';
import { fault, type Problem, problemOf } from '../../model/problems.js';
import { stringsOf } from '../../net/dns-wire.js';
import type { Lookup } from '../../net/lookup.js';
import type { Observer } from '../../observe/observer.js';
import { leaksIn } from './leaks.js';
import { notBogus, secure } from './rules/dnssec.js';

export interface AnswerFact {
  name: string;
  type: string;
  dnssec?: DnssecStatus['status'];
  /** The same status, with where and why the chain of trust ends. */
  chain?: DnssecStatus;
  /** The zone's own NSEC or NSEC3 record that denies the answer, or null. Not set when that was not seen. */
  deniedBy?: string | null;
}

export const ANSWERS = collection<AnswerFact>({
  about: 'Each DNS answer that discovery rests on, with its DNSSEC status.',
  fields: ['name', 'type', 'dnssec', 'deniedBy'],
  rules: { 'not-bogus': notBogus, secure },
});

export interface DnsAnswer {
  lookup: Lookup;
  dnssec?: DnssecStatus;
  subject: Subject<AnswerFact>;
  /** False when the answer is bogus: nothing in it may be followed. */
  usable: boolean;
}

/** A look-up with its DNSSEC status. */
export async function validated(observer: Observer, lookup: Lookup): Promise<DnsAnswer> {
  const { name, type } = lookup.question;
  const dnssec = lookup.failure ? undefined : await observer.dnssec(lookup);
  const deniedBy = dnssec?.status === 'secure' ? await observer.denialOf(lookup) : undefined;
  const subject = {
    label: `${name} ${type}`,
    value: { name, type, dnssec: dnssec?.status, chain: dnssec, deniedBy },
    evidence: [questionId(lookup.question)],
    unseen: lookup.failure && problemOf(lookup.failure),
  };
  return { lookup, dnssec, subject, usable: dnssec?.status !== 'bogus' };
}

/** For a collection's `whenEmpty`: the answer lacks the record that `message` names. */
export function noRecord(answer: DnsAnswer | undefined, message: string): Problem {
  return fault('no-record', message, { evidence: answer?.subject.evidence });
}

/** Each record's strings joined, as bytes, since one character can straddle two strings. */
export function joinedTexts({ records }: Lookup): string[] {
  return records.map((record) => Buffer.concat(stringsOf(record)).toString());
}

/** For a protocol's collection `txt`. */
export const TXT_RULES = { 'no-secrets': ({ text }: { text: string }) => leaksIn(text) };

export interface TxtRecord extends Omit<Subject, 'value'> {
  strings: string[];
  text: string;
  ttl?: number;
}

export function repeatedKeyIn(text: string): string | undefined {
  const seen = new Set<string>();
  return text
    .toLowerCase()
    .match(/(?<=^|\s)\w+(?==)/g)
    ?.find((key) => seen.size === seen.add(key).size);
}

/** The TXT records in an answer. Each carries what a subject needs to place it. */
export function txtRecordsOf({ lookup, subject, usable }: DnsAnswer): TxtRecord[] {
  return (usable ? lookup.records : []).map((record) => {
    const strings = stringsOf(record);
    const text = Buffer.concat(strings).toString();
    const repeatedKey = repeatedKeyIn(text);
    return { label: subject.label, parent: subject, strings: strings.map(String), text, ttl: record.ttl, repeatedKey };
  });
}
