import { UsageError } from '../base/errors.js';
import { type JsonObject, stepsOf } from '../base/values.js';
import { problemsIn } from '../engine/validators.js';
import type { Path } from '../engine/yaml-file.js';
import { DELIVERIES } from './http-reply.js';

const DNSSEC_MODES = ['signed', 'unsigned', 'expired', 'altered', 'stripped', 'wrong-ds'] as const;
const DNS_FAULTS = ['servfail', 'refused', 'formerr', 'silent', 'malformed', 'mismatched', 'truncated'] as const;
export const HTTP_FAULTS = Object.keys(DELIVERIES);
const TLS_FAULTS = [
  'expired',
  'expiring',
  'not-yet-valid',
  'self-signed',
  'wrong-name',
  'incomplete-chain',
  'old-tls',
  'plain-http',
  'stall',
  'reset',
  'refused',
] as const;

export type DnssecMode = (typeof DNSSEC_MODES)[number];
export type DnsFault = (typeof DNS_FAULTS)[number];
export type TlsFault = (typeof TLS_FAULTS)[number];

/** Records in zone-file form, a fault, or the answers to successive questions (the last one stays). */
export type Records = string | string[] | { fault: DnsFault } | { turns: (string | string[])[] };

export interface Reply {
  status?: number;
  /** Null takes away a header that would be sent by default. */
  headers?: Record<string, string | number | string[] | null>;
  json?: unknown;
  body?: string | Uint8Array;
  base64?: string;
  redirect?: string;
  padTo?: number;
  bom?: boolean;
  gzip?: boolean;
  /** Milliseconds to wait before replying. */
  delay?: number;
  fault?: keyof typeof DELIVERIES;
}

/** What differs from the route that is already there. Null removes a member, except that `json: null` is a document. */
export type RouteChange = { [Key in keyof Reply]?: Reply[Key] | null } & { set?: JsonObject; remove?: string[] };

export interface Expectation {
  verdict?: string;
  findings?: Record<string, string | string[]>;
  inconclusive?: Record<string, string | string[]>;
  [further: string]: unknown;
}

/** A scenario as it is written: placeholders are not filled in, and only what differs from `base` is there. */
export interface Scenario {
  name: string;
  about?: string;
  domain?: string;
  base?: string | Scenario;
  target?: string | null;
  options?: JsonObject;
  dnssec?: DnssecMode;
  dns?: Record<string, Records | null>;
  http?: Record<string, RouteChange | null>;
  tls?: Record<string, TlsFault | null>;
  with?: JsonObject;
  expect?: Expectation;
  /** Set on a scenario that was read from a file. */
  origin?: { file: string; refuse(path: Path, cause: string): never };
}

const text = { type: 'string' };
const orNull = (type: string, rest: object = {}): object => ({ type: [type, 'null'], ...rest });
const mapOf = (values: object): object => ({ type: 'object', additionalProperties: values });
const closed = (properties: object): object => ({ properties, additionalProperties: false });

const RECORDS_SCHEMA = {
  if: { type: 'object' },
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  then: {
    ...closed({
      fault: { enum: DNS_FAULTS },
      turns: { type: 'array', minItems: 1, items: { anyOf: [text, { type: 'array', items: text }] } },
    }),
    minProperties: 1,
    maxProperties: 1,
  },
  else: { description: 'a record in quotes, or a list of them', anyOf: [text, orNull('array', { items: text })] },
};

const ROUTE_SCHEMA = orNull(
  'object',
  closed({
    status: orNull('integer', { minimum: 200, maximum: 599 }),
    headers: orNull('object', {
      additionalProperties: {
        description: 'text, a number or a list of texts',
        anyOf: [text, { type: 'number' }, orNull('array', { items: text })],
      },
    }),
    json: true,
    body: orNull('string'),
    base64: orNull('string', { description: 'base64', pattern: '^[A-Za-z0-9+/=\\s]*$' }),
    redirect: orNull('string'),
    padTo: orNull('integer', { minimum: 0, maximum: 2 ** 28 }),
    bom: orNull('boolean'),
    gzip: orNull('boolean'),
    delay: orNull('number', { minimum: 0 }),
    fault: { enum: [...HTTP_FAULTS, null] },
    set: { type: 'object' },
    remove: { type: 'array', items: text },
  }),
);

const PROPERTIES = {
  name: { ...text, description: 'a name of lower-case letters, digits and hyphens', pattern: '^[a-z0-9][a-z0-9-]*$' },
  about: text,
  domain: text,
  base: text,
  target: orNull('string'),
  options: { type: 'object' },
  dnssec: { enum: DNSSEC_MODES },
  dns: mapOf(RECORDS_SCHEMA),
  http: mapOf(ROUTE_SCHEMA),
  tls: mapOf({ enum: [...TLS_FAULTS, null] }),
  with: { type: 'object' },
  expect: { type: 'object', properties: { verdict: { enum: ['pass', 'fail', 'inconclusive', 'absent'] } } },
};

export const FILE_SCHEMA = { type: 'array', items: { type: 'object', required: ['name'], ...closed(PROPERTIES) } };

const INLINE_SCHEMA = { type: 'object', required: ['name'], ...closed({ ...PROPERTIES, base: true, origin: true }) };

/** Throws with the file and line, or with the scenario's name when it has no file. */
export function refuse(scenario: Scenario, path: Path, cause: string): never {
  scenario.origin?.refuse(path, cause);
  throw new UsageError(`scenario ${scenario.name}${path.length > 0 ? `, at ${path.join(' > ')}` : ''}: ${cause}`);
}

/** Holds a scenario that a program made to the rules of one in a file. */
export function checkShape(scenario: Scenario): void {
  const [problem] = problemsIn(scenario, INLINE_SCHEMA);
  if (problem) refuse(scenario, stepsOf(problem.pointer ?? ''), problem.message);
}
