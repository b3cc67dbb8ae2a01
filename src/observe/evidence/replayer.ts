import { type CanaryIo, replayedCanary } from '../../model/canary.js';
import {
  type DnsExchange,
  deriveNonce,
  type Evidence,
  type HttpExchange,
  type Io,
  occurrenceCounter,
  questionId,
  requestId,
} from '../../model/evidence.js';
import type { DnsOutcome, DnsQuestion, HttpOutcome, HttpRequest } from '../../model/exchange.js';
import { malformationOf } from '../../net/dns-wire.js';
import { standInsAmong } from './stand-ins.js';

export const NOT_RECORDED = 'the evidence has no exchange for';

export class MissingExchange extends Error {
  override name = 'MissingExchange';
}

/** The `Io` that answers from a report's evidence. It has no way to reach the network. */
export class Replayer implements Io {
  readonly canary: CanaryIo;
  /** The ids of all that was asked for and is not in the evidence. */
  readonly lacking = new Set<string>();
  private readonly standIn?: ReturnType<typeof standInsAmong>;
  private readonly questions: Map<string, DnsExchange>;
  private readonly requests: Map<string, HttpExchange>;
  private readonly occurrenceOf = occurrenceCounter();

  constructor(
    private readonly evidence: Evidence,
    readonly observedAt: number,
    /** Another build may have worded its requests otherwise, or not made them. What it lacks counts as inconclusive. */
    private readonly whenMissing: 'stop' | 'inconclusive' = 'stop',
  ) {
    this.canary = replayedCanary(evidence.canary ?? [], (id, what) => this.missing(id, what));
    if (whenMissing === 'inconclusive') this.standIn = standInsAmong(evidence.http);
    // Ids are worked out again, so that an exchange cannot pose as the answer to another request.
    this.questions = new Map(evidence.dns.map((exchange) => [questionId(exchange.question), exchange]));
    this.requests = new Map(
      evidence.http.map((exchange) => [requestId(exchange.request, exchange.occurrence), exchange]),
    );
  }

  nonce(label: string): string {
    return deriveNonce(this.evidence.seed, label);
  }

  readonly dns = async (question: DnsQuestion): Promise<DnsOutcome> => {
    const [id, asked] = [questionId(question), `${question.type} ${question.name || '.'}`];
    const exchange = this.questions.get(id);
    if (!exchange) return this.missing(id, asked);
    const { resolver, wire, failure } = exchange;
    if (wire === undefined) return { resolver, failure };
    const bytes = Buffer.from(wire, 'base64');
    // The client records only replies that decode, and what reads them relies on that.
    if (malformationOf(bytes)) return this.missing(id, `${asked} that can be decoded`);
    return { resolver, wire: bytes };
  };

  async http(request: HttpRequest): Promise<HttpOutcome & { id: string }> {
    const occurrence = this.occurrenceOf(request);
    const id = requestId(request, occurrence);
    const exchange = this.requests.get(id) ?? this.standIn?.(request, occurrence);
    if (!exchange) return { id, ...this.missing(id, `${request.method} ${request.url}`) };
    const { peer, addresses, omittedAddresses, noIpv6Route, source, failure, response } = exchange;
    const connection = { peer, addresses, omittedAddresses, noIpv6Route, source };
    const certificates = exchange.certificates?.map((digest) => {
      const der = this.evidence.certificates[digest];
      if (typeof der !== 'string') throw new MissingExchange(`the evidence lacks certificate ${digest}`);
      return Buffer.from(der, 'base64');
    });
    if (!response) return { id, ...connection, certificates, failure };
    const { encoding, body, ...head } = response;
    return { id, ...connection, certificates, response: { ...head, body: Buffer.from(body, encoding) } };
  }

  private missing(id: string, what: string): Pick<HttpOutcome, 'failure'> {
    const message = `${NOT_RECORDED} ${what}`;
    this.lacking.add(id);
    if (this.whenMissing === 'stop') throw new MissingExchange(message);
    return { failure: { code: 'not-recorded', message } };
  }
}
