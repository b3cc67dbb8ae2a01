/** What crosses the line between an audit and the network. Everything here is plain data that can be recorded. */

export interface DnsQuestion {
  name: string;
  type: 'A' | 'AAAA' | 'TXT' | 'SRV' | 'TLSA' | 'DNSKEY' | 'DS';
}

/** Why there is no reply. `observe/problems.ts` decides whose fault each is. */
export type FailureCode =
  | 'timeout'
  | 'connection-refused'
  | 'connection-lost'
  | 'network-error'
  | 'dns-unanswered'
  | 'no-address'
  | 'private-address'
  | 'certificate-expired'
  | 'certificate-name-mismatch'
  | 'certificate-chain-incomplete'
  | 'certificate-untrusted'
  | 'tls-handshake'
  | 'bad-http'
  | 'bad-compression'
  | 'limit-exceeded'
  | 'robots-disallow'
  | 'robots-unreachable'
  | 'opted-out'
  | 'offline'
  | 'not-recorded';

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

export interface DnsOutcome {
  resolver?: string;
  wire?: Buffer;
  failure?: Failure;
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  url: string;
  headers?: Record<string, string>;
  body?: string;
  maxBytes?: number;
  /** Never sent. It tells apart requests that look alike but are made for different purposes. */
  label?: string;
}

export interface HttpResponse {
  status: number;
  /** Lower-case names. Repeated fields are joined with commas. */
  headers: Record<string, string>;
  /** After decompression. Empty when `oversized`. */
  body: Buffer;
  oversized?: true;
  summaryOf?: string;
}

export interface HttpOutcome {
  peer?: string;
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
