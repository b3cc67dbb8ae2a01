import canonicalize from 'canonicalize';
import { unlessThrown } from './errors.js';

/** The RFC 8785 form, or undefined for a value that has none: JSON.parse accepts lone surrogates and 1e999. */
export function canonicalJson(value: unknown): string | undefined {
  return unlessThrown(() => canonicalize(value));
}
