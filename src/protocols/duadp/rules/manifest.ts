import { quote } from '../../../base/secrets.js';
import { distinct } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { fault } from '../../../model/problems.js';

const COMPARED = ['did', 'capabilities', 'protocols', 'tier'] as const;

/** What a manifest declares, or what is published, in one shape. A member that is left out is not compared. */
type Description = Partial<Record<'listed' | (typeof COMPARED)[number], unknown>>;

export interface ComparisonFact {
  name?: string;
  declared: Description;
  published: Description;
}

const asSet = (value: unknown): string => JSON.stringify(Array.isArray(value) ? distinct(value).sort() : value);

export function agrees({ name, declared, published }: ComparisonFact): Ruling {
  if (declared.listed === false) {
    return published.listed ? fault('listed-but-disabled', 'the agent is published, though "enabled" is false') : null;
  }
  if (!published.listed) return fault('not-listed', `no published agent has the DID or the name of ${quote(name)}`);
  return COMPARED.flatMap((field) => {
    if (declared[field] === undefined || asSet(declared[field]) === asSet(published[field])) return [];
    const details = { found: quote(published[field]), expected: quote(declared[field]) };
    return fault('differs', `the published entry differs from the manifest in its ${field}`, details);
  });
}
