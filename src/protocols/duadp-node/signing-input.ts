import { canonicalJson } from '../../base/canonical.js';
import { isObject, type JsonObject } from '../../base/values.js';
import { without } from '../kit/entries.js';

/** One reading of "the resource as canonical JSON". Each covers every member that it does not name as left out. */
export interface SigningInput {
  variant: string;
  text: string;
}

/** What the TypeScript SDK signs and hashes. */
export function signedPart(resource: unknown): string | undefined {
  return isObject(resource) ? canonicalJson(without(resource, ['signature', 'content_hash'])) : undefined;
}

/** Python writes a float below 1e-4 with an exponent, of two digits or more. */
function pythonNumber(number: number): string {
  const isSmall = number !== 0 && Math.abs(number) < 1e-4;
  return isSmall ? number.toExponential().replace(/e-(\d)$/, 'e-0$1') : JSON.stringify(number);
}

/** `json.dumps` with sorted keys, which go by code point where RFC 8785 goes by UTF-16 unit. */
function pythonJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(pythonJson).join()}]`;
  if (!isObject(value)) return typeof value === 'number' ? pythonNumber(value) : JSON.stringify(value);
  const names = Object.keys(value).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  return `{${names.map((name) => `${JSON.stringify(name)}:${pythonJson(value[name])}`).join()}}`;
}

function escapedAsGoDoes(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The distinct texts that a signer may have signed, the likeliest first. None for a value with no canonical form. */
export function* signingInputs(resource: JsonObject): Generator<SigningInput> {
  const seen = new Set<string>();
  const scopes = Object.hasOwn(resource, 'content_hash')
    ? [['signature', 'content_hash'], ['signature']]
    : [['signature']];
  for (const omitted of scopes) {
    const covered = without(resource, omitted);
    const canonical = canonicalJson(covered);
    if (canonical === undefined) continue;
    const forms: [string, () => string][] = [
      ['RFC 8785', () => canonical],
      ["Python's sorted JSON", () => pythonJson(covered)],
      ["RFC 8785 with Go's HTML escapes", () => escapedAsGoDoes(canonical)],
    ];
    for (const [form, write] of forms) {
      const text = write();
      if (seen.size < seen.add(text).size) yield { variant: `${form}, without ${omitted.join(' and ')}`, text };
    }
  }
}
