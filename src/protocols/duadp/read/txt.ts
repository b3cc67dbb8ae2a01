import { distinct } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { TIERS, type Tier } from '../../../model/tiers.js';
import type { TxtRecord } from '../../kit/dns.js';
import { derivedFrom } from '../../kit/documents.js';
import type { Entry } from '../../kit/protocol.js';

export interface TxtFact {
  /** The record's strings, with a space between them. */
  text: string;
  firstField: string;
  fields: Record<string, string>;
  /** The name that a zone file gives the record, in lower case. */
  owner?: string;
}

export interface HintFact {
  hints?: string[];
  capabilities: string[];
  trust?: string;
  /** The highest tier that any agent proves. */
  proven: Tier;
}

export function isMeantAsOssa(text: string): boolean {
  return /v\s*=\s*ossa/i.test(text);
}

/** Each character-string is one field, and so is each word inside a string. */
export function readTxt({ strings, text, ...place }: TxtRecord, owner?: string): Subject<TxtFact> {
  const words = strings.flatMap((string) => string.split(/(?<!,)\s+/)).filter((word) => word !== '');
  const pairs = words.map((word) => word.split(/=(.*)/s, 2));
  const fields = Object.fromEntries(pairs.toReversed().map(([key = '', value = '']) => [key.toLowerCase(), value]));
  const value = { text: strings.join(' '), firstField: words[0] ?? '', fields, owner: owner?.toLowerCase() };
  return { ...place, value };
}

/** What each record promises, beside what the document bears out. */
export function hintsOf(records: Subject<TxtFact>[], entries: Entry[]): Subject<HintFact>[] {
  const capabilities = distinct(entries.flatMap(({ agent }) => agent.capabilities));
  const proven = TIERS.findLast((tier) => entries.some(({ agent }) => agent.provenTier === tier)) ?? 'self-declared';
  return records.map((record) => {
    const { cap, trust } = record.value.fields;
    const hints = cap?.split(',').flatMap((hint) => hint.trim() || []);
    return derivedFrom(record, { hints, capabilities, trust, proven });
  });
}
