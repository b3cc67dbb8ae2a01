import { LIMITS } from '../base/limits.js';
import { measure, type Parsed, parseJson } from '../model/document.js';
import { pastLimit } from '../model/problems.js';

/** A signed document may be far larger than a published one, and looking for duplicate keys costs memory for each value. */
export function parseSigned(bytes: Buffer): Parsed {
  const isTooFull = measure(bytes.toString()).values > LIMITS.signedValues;
  return isTooFull ? { problem: pastLimit('signedValues', 'the document') } : parseJson(bytes);
}
