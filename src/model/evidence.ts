import { compareText, countUp, isObject, sha256 } from '../base/values.js';
import type { CanaryIo, Sighting } from './canary.js';
import type { AskDns, ConnectionFacts, DnsQuestion, Failure, HttpOutcome, HttpRequest, Stopwatch } from './exchange.js';

/** All that a collector may know of the world. Live, it records; in replay, it reads the recording. */
export interface Io {
  /** The one reading of the clock, in milliseconds. */
  readonly observedAt: number;
  /** The same for one label throughout an audit, and unpredictable before it. */
  nonce(label: string): string;
  /** A question is asked once in an audit. */
  dns: AskDns;
  http(request: HttpRequest, handling?: Handling): Promise<HttpOutcome & { id: string }>;
  readonly canary?: CanaryIo;
}

/** Turns a body that is too large to keep into the small JSON value that is recorded, and read, in its place. */
export type Summarise = (body: Buffer) => Promise<unknown>;

export interface Handling {
  stopwatch?: Stopwatch;
  summarise?: Summarise;
}

export interface DnsExchange {
  id: string;
  question: DnsQuestion;
  resolver?: string;
  /** The reply's wire form, in base64. */
  wire?: string;
  failure?: Failure;
}

export interface RecordedResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
  encoding: 'utf8' | 'base64';
  oversized?: true;
  /** The SHA-256 of the real body, when `body` holds our summary of it. */
  summaryOf?: string;
}

export interface HttpExchange extends ConnectionFacts {
  id: string;
  request: HttpRequest;
  /** Counts from 1 among requests with the same meaning. */
  occurrence: number;
  /** Keys of `Evidence.certificates`, leaf first. */
  certificates?: string[];
  response?: RecordedResponse;
  failure?: Failure;
}

export interface Evidence {
  /** The source of every nonce. */
  seed: string;
  dns: DnsExchange[];
  http: HttpExchange[];
  /** Base64 DER by SHA-256. */
  certificates: Record<string, string>;
  /** What the canary peer saw of each probe. */
  canary?: Sighting[];
}

export function questionId({ name, type }: DnsQuestion): string {
  return `dns-${sha256(`${type} ${name}`).slice(0, 16)}`;
}

/** What a request means, whatever the order in which it was built or sent. */
export function requestMeaning({ url, method, headers = {}, body = '', ...rest }: HttpRequest): string {
  const inOrder = (fields: object): [string, unknown][] =>
    Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .sort(([left], [right]) => compareText(left, right))
      .map(([name, value]) => [name, isObject(value) ? inOrder(value) : value]);
  return JSON.stringify([url, method, inOrder(headers), body, inOrder(rest)]);
}

export function requestId(request: HttpRequest, occurrence: number): string {
  return `http-${sha256(`${occurrence} ${requestMeaning(request)}`).slice(0, 16)}`;
}

/** Numbers the requests of one meaning in the order in which they are made. */
export function occurrenceCounter(): (request: HttpRequest) => number {
  const counts = new Map<string, number>();
  return (request) => countUp(counts, requestMeaning(request));
}

export function deriveNonce(seed: string, label: string): string {
  return sha256(`${seed} ${label}`).slice(0, 16);
}
