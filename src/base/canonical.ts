import canonicalize from 'canonicalize';

/** The RFC 8785 form, or undefined for a value that has none: JSON.parse accepts lone surrogates and 1e999. */
export function canonicalJson(value: unknown): string | undefined {
  try {
    return canonicalize(value);
  } catch {
    return undefined;
  }
}
