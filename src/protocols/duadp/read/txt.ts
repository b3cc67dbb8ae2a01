import { quote } from '../../../base/secrets.js';
import { distinct } from '../../../base/values.js';
import type { Staged, Subject } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import { meetsTier, readTier, TIERS, type Tier } from '../../../model/tiers.js';
import type { TxtRecord } from '../../kit/dns.js';
import { derivedFrom } from '../../kit/documents.js';
import { leaksIn } from '../../kit/leaks.js';
import type { Entry } from '../../kit/protocol.js';

export interface TxtFact extends Staged {
  fields: Record<string, string>;
}

export interface HintFact extends Staged {
  hints?: string[];
  capabilities: string[];
}

const VERSION = 'v=ossa1';

export function isMeantAsOssa(text: string): boolean {
  return /v\s*=\s*ossa/i.test(text);
}

/** Each character-string is one field, and so is each word inside a string. */
export function readTxt({ strings, text, ...place }: TxtRecord, misplaced?: Problem): Subject<TxtFact> {
  const words = strings.flatMap((string) => string.split(/(?<!,)\s+/)).filter((word) => word !== '');
  const pairs = words.map((word) => word.split(/=(.*)/s, 2));
  const fields = Object.fromEntries(pairs.toReversed().map(([key = '', value = '']) => [key.toLowerCase(), value]));
  const details = {
    found: strings.map((string) => quote(string)).join(' '),
    expected: `"${VERSION}" "cap=…" "trust=…"`,
  };
  const version =
    words[0] === VERSION ? (misplaced ?? null) : fault('wrong-version', `the first field is not ${VERSION}`, details);
  return { ...place, value: { fields, stages: { version, secrets: leaksIn(strings.join(' ')) } } };
}

function trustProblem(written: string, proven: Tier[]): Problem | null {
  const claim = readTier(written);
  if (!claim) return fault('unknown-tier', `trust=${quote(written)} is not a tier`, { expected: TIERS.join(', ') });
  const best = TIERS.findLast((tier) => proven.includes(tier)) ?? 'self-declared';
  if (meetsTier(best, claim)) return null;
  return fault('overclaimed', `trust=${written}, but no agent proves more than ${best}`, {
    found: written,
    expected: best,
  });
}

/** What each record promises, beside what the document bears out. */
export function hintsOf(records: Subject<TxtFact>[], entries: Entry[]): Subject<HintFact>[] {
  const capabilities = distinct(entries.flatMap(({ agent }) => agent.capabilities));
  const proven = distinct(entries.map(({ agent }) => agent.provenTier));
  return records.map((record) => {
    const { cap, trust } = record.value.fields;
    const hints = cap?.split(',').flatMap((hint) => hint.trim() || []);
    const stages = { trust: trust === undefined ? undefined : trustProblem(trust, proven) };
    return derivedFrom(record, { hints, capabilities, stages });
  });
}
