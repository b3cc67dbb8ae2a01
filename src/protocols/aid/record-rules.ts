import { parseHttpsUrl } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { formatTime, parseTime } from '../../base/time.js';
import type { PredicateContext, Ruling } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Reason } from '../../model/reasons.js';
import { type AidRecord, ALIASES, type Field } from './record.js';

/** The preferred one first. */
export const VERSIONS = ['aid2', 'aid1'];

const AUTH_TOKENS = ['none', 'pat', 'apikey', 'basic', 'oauth2_device', 'oauth2_code', 'mtls', 'custom'];
const LONGEST_DESC_BYTES = 60;

interface Form {
  expected: string;
  fits(value: string): unknown;
  reason?: Reason;
}

const HTTPS: Form = { expected: 'an absolute https:// URL', fits: parseHttpsUrl };

const URI_FORMS = new Map<string, Form>([
  ...['mcp', 'a2a', 'openapi', 'grpc', 'graphql', 'ucp'].map((proto) => [proto, HTTPS] as const),
  [
    'websocket',
    { expected: 'an absolute wss:// URL', fits: (uri) => /^wss:/i.test(uri) && parseHttpsUrl(`https${uri.slice(3)}`) },
  ],
  ['local', { expected: 'a docker:, npx: or pip: locator', fits: (uri) => /^(?:docker|npx|pip):./.test(uri) }],
  ['zeroconf', { expected: 'zeroconf: and a service type', fits: (uri) => /^zeroconf:./.test(uri) }],
]);

export const isKnownProto = (proto: string): boolean => URI_FORMS.has(proto);

function faultAt({ pairs }: AidRecord, field: Field, reason: Reason, what: string, expected?: string): Problem {
  const { key = ALIASES[field], value, pointer } = pairs.find((pair) => pair.field === field) ?? {};
  return fault(reason, `${quote(key)} ${what}`, { pointer, found: value && quote(value), expected });
}

/** Undefined when the field is left out. */
function inForm(
  record: AidRecord,
  field: Field,
  { expected, fits, reason = 'bad-format' }: Form,
): Problem | null | undefined {
  const value = record[field];
  if (value === undefined) return undefined;
  return fits(value) ? null : faultAt(record, field, reason, `is not ${expected}`, expected);
}

function oneOf(record: AidRecord, field: Field, tokens: string[]): Problem | null | undefined {
  const lowered = record[field]?.toLowerCase() ?? '';
  const expected = tokens.includes(lowered) ? `${lowered} in lower case` : `one of ${tokens.join(', ')}`;
  return inForm(record, field, { expected, fits: (value) => tokens.includes(value), reason: 'wrong-value' });
}

function missing(record: AidRecord, field: Field): Problem | undefined {
  return record[field] ? undefined : fault('missing', `there is no "${ALIASES[field]}" or "${field}"`);
}

function pairs(record: AidRecord): Ruling {
  const firsts = new Map<Field, string>();
  return record.pairs.flatMap(({ key, value, field, pointer }) => {
    if (!key || !value) {
      const written = quote(value === undefined ? key : `${key}=${value}`);
      return fault('stray-word', `${written} is not a key=value pair`, { found: written });
    }
    const first = field && firsts.get(field);
    if (first) return fault('duplicate-key', `${quote(key)} repeats ${quote(first)}`, { pointer });
    if (field) firsts.set(field, key);
    return [];
  });
}

function version(record: AidRecord): Ruling {
  if (record.version?.includes('=')) {
    return faultAt(record, 'version', 'wrong-separator', 'runs into the next pair, as no semicolon ends it');
  }
  return missing(record, 'version') ?? oneOf(record, 'version', VERSIONS);
}

function uri(record: AidRecord): Ruling {
  const form = URI_FORMS.get(record.proto ?? '');
  return missing(record, 'uri') ?? (form && inForm(record, 'uri', form));
}

/** ISO 8601 may leave out the seconds, which RFC 3339 may not. */
export function endOf({ dep }: Pick<AidRecord, 'dep'>): number | undefined {
  return dep?.endsWith('Z') ? parseTime(dep.replace(/(?<=T\d\d:\d\d)Z$/, ':00Z')) : undefined;
}

function key(record: AidRecord): Ruling {
  if (record.version === 'aid1') {
    const multibase = { expected: 'a multibase key, which starts with z', fits: (pka: string) => pka.startsWith('z') };
    return (record.pka ? missing(record, 'kid') : undefined) ?? inForm(record, 'pka', multibase);
  }
  if (record.kid) return faultAt(record, 'kid', 'not-allowed', 'belongs to aid1, and is not allowed in aid2');
  return inForm(record, 'pka', { expected: '32 bytes in unpadded base64url', fits: (pka) => /^[\w-]{43}$/.test(pka) });
}

/** Together they say whether a record is valid, and so whether a client can select it. */
export const VALIDITY_RULES: Record<string, (record: AidRecord) => Ruling> = {
  pairs,
  version,
  proto: (record) => missing(record, 'proto') ?? oneOf(record, 'proto', [...URI_FORMS.keys()]),
  uri,
  auth: (record) => oneOf(record, 'auth', AUTH_TOKENS),
  desc: (record) =>
    inForm(record, 'desc', {
      expected: `at most ${LONGEST_DESC_BYTES} bytes of UTF-8`,
      fits: (desc) => Buffer.byteLength(desc) <= LONGEST_DESC_BYTES,
      reason: 'out-of-range',
    }),
  docs: (record) => inForm(record, 'docs', HTTPS),
  dep: (record) =>
    inForm(record, 'dep', {
      expected: 'a time in UTC, such as 2030-01-31T00:00:00Z',
      fits: (dep) => endOf({ dep }) !== undefined,
    }),
  key,
};

/** The first thing that makes a record invalid. */
export function flawIn(record: AidRecord): Problem | undefined {
  return Object.values(VALIDITY_RULES).flatMap((rule) => rule(record) ?? [])[0];
}

export function notDeprecated(record: AidRecord, { now }: Pick<PredicateContext, 'now'>): Problem | null {
  const end = endOf(record);
  if (end === undefined) return null;
  return end <= now
    ? faultAt(record, 'dep', 'expired', `ended the record on ${formatTime(end)}, so clients stop here`)
    : faultAt(record, 'dep', 'expires-soon', `ends the record on ${formatTime(end)}`);
}
