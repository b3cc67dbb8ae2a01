/** What crosses the line between an audit and the network. Everything here is plain data that can be recorded. */

import type { ReasonOf } from './reasons.js';

export interface DnsQuestion {
  name: string;
  type: 'A' | 'AAAA' | 'TXT' | 'SRV' | 'TLSA' | 'DNSKEY' | 'DS';
}

/** Why there is no reply. */
export type FailureCode = ReasonOf<'failure'>;

export interface Failure {
  code: FailureCode;
  message: string;
}

export class NetworkFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }

  get failure(): Failure {
    return { code: this.code, message: this.message };
  }
}

export function stoppedFailure(): NetworkFailure {
  return new NetworkFailure('network-error', 'the run was stopped');
}

export const NO_STREAM: Failure = { code: 'connection-lost', message: 'the event stream is not open' };

export interface DnsOutcome {
  resolver?: string;
  wire?: Buffer;
  failure?: Failure;
}

/** Picks out an event of a `text/event-stream`. All that is given must hold, so `{}` is the first event. */
export interface EventMatch {
  /** `message` stands for an event with no type. */
  type?: string;
  /** Its data is a JSON object with these members. */
  has?: Record<string, string | number | boolean>;
  /** Its data is a JSON object with none of these members. */
  lacks?: string[];
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  url: string;
  headers?: Record<string, string>;
  body?: string;
  maxBytes?: number;
  /** A body past `maxBytes` is cut there, where it would otherwise be dropped. */
  keepsStart?: boolean;
  /** It only looks for whether anything is published, so it needs no more than the start of a page. Never recorded. */
  skims?: boolean;
  /** Never sent. It tells apart requests that look alike but are made for different purposes. */
  label?: string;
  /** The name of one of `NetworkOptions.credentials`, sent as a bearer token. Only the name is recorded. */
  credential?: string;
  /** Seconds, in place of `--timeout`. */
  timeout?: number;
  /** It neither waits for the origin's other requests nor holds them up. */
  ownConnection?: boolean;
  /** One of the `addresses` of an earlier outcome from this origin. The request goes there and nowhere else. */
  address?: string;
  /** It ignores the rate limits. For small bursts that the owner has agreed to. */
  unpaced?: boolean;
  /** It undoes one of our writes, and so goes out even after the audit was stopped or reached a limit. */
  cleansUp?: boolean;
  /**
   * When the reply is a 200 `text/event-stream`, its body ends with the first event that matches, or with the stream.
   * A stream that does neither in time is a `timeout`. Any other reply is read whole.
   */
  until?: EventMatch;
  /** With `until`: the stream stays open under this name, on its own connection, until the audit ends. */
  hold?: string;
  /**
   * Nothing is sent. The body is the next piece of the stream held under this name, up to `until`; events wait there
   * until they are read. Each piece is recorded as an exchange of its own, so a replay needs no notion of streams.
   */
  resume?: string;
}

export interface HttpResponse {
  status: number;
  /** Lower-case names. Repeated fields are joined with commas. */
  headers: Record<string, string>;
  /** After decompression. Empty when `oversized`, unless the request `keepsStart`. */
  body: Buffer;
  oversized?: true;
  /** The request `skims`, and something was left out that an audit would have read. */
  skimmed?: true;
  summaryOf?: string;
}

/** What answers for a domain in a preview. */
export type Source = 'folder' | 'server';

/** How the connection behind an exchange came about. */
export interface ConnectionFacts {
  peer?: string;
  /** Set when the origin can be dialled in several places: those, up to a limit, in the form of `peer`. */
  addresses?: string[];
  omittedAddresses?: number;
  /** Nothing was dialled, as this machine has no route to an IPv6 address. */
  noIpv6Route?: true;
  /** Set when the chain rests on roots that only this machine has: what to call those. */
  trustedBy?: string;
  /** Set when the certificate is what a network that inspects TLS would show. */
  unknownIssuer?: string;
  /** In a preview: what answered in place of the host. */
  source?: Source;
}

export interface HttpOutcome extends ConnectionFacts {
  /** DER, leaf first. */
  certificates?: Buffer[];
  response?: HttpResponse;
  failure?: Failure;
}

/** Network time already used on the way to this request, so that a chain of redirects shares one deadline. */
export interface Stopwatch {
  elapsed: number;
}

export type AskDns = (question: DnsQuestion) => Promise<DnsOutcome>;

/** The network as one audit sees it. */
export interface Transport {
  dns: AskDns;
  /** Addresses are looked up through `ask`, so that those questions are recorded too. */
  http(request: HttpRequest, ask: AskDns, stopwatch?: Stopwatch): Promise<HttpOutcome>;
  close(): Promise<void>;
}
