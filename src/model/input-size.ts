import { UsageError } from '../base/errors.js';
import { describeLimit, LIMITS, type LimitName } from '../base/limits.js';
import { measure, type Parsed, parseJson } from './document.js';
import { pastLimit } from './problems.js';

export function tooLarge(name: string, limit: LimitName): UsageError {
  return new UsageError(`cannot read ${name}: the document is past ${describeLimit(limit)}`);
}

/**
 * For a user's own JSON, before it is parsed. A value costs far more memory than its bytes, and a process that runs
 * out of memory ends with no message of ours.
 */
export function requireParsable(name: string, text: string, mostValues = LIMITS.signedValues): void {
  const { values, deepest } = measure(text);
  if (values > mostValues) throw tooLarge(name, 'signedValues');
  // A report holds published documents, which may be as deep as the limit themselves.
  if (deepest > 2 * LIMITS.jsonDepth) throw tooLarge(name, 'jsonDepth');
}

/** A signed document may be far larger than a published one, and looking for duplicate keys costs memory for each value. */
export function parseSigned(bytes: Buffer): Parsed {
  const isTooFull = measure(bytes.toString()).values > LIMITS.signedValues;
  return isTooFull ? { problem: pastLimit('signedValues', 'the document') } : parseJson(bytes);
}
