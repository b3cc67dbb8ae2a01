import { codeOf } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { hostOf } from '../base/names.js';
import {
  type AskDns,
  type ConnectionFacts,
  type HttpOutcome,
  type HttpRequest,
  type HttpResponse,
  NetworkFailure,
  NO_STREAM,
  type Stopwatch,
} from '../model/exchange.js';
import { type DialRules, firstAddresses, isPlain, vettedAddresses } from './addresses.js';
import type { ConnectionPool } from './connection-pool.js';
import { describeHttpError, HttpConnection, STOPPED } from './http-connection.js';
import { formatHostPort, type HostPort } from './options.js';
import type { Politeness } from './pacer.js';
import type { HttpProxy } from './proxy.js';
import { type Dial, type Handshake, NoIpv6Route, ProtocolRefused, shakeHands } from './tls-connection.js';
import { machineRootsName, type TrustStores } from './trust-stores.js';

export interface ChannelSettings extends DialRules {
  trustStores: TrustStores;
  proxy?: HttpProxy;
  /** Milliseconds. */
  timeout: number;
  politeness: Politeness;
  pool?: ConnectionPool;
  /** A certificate that is out of date passes, whatever else is wrong with it. Only for asking a server the time. */
  ignoresDates?: boolean;
}

/** A request, with what it needs on its way. */
export interface PendingRequest {
  request: HttpRequest;
  ask: AskDns;
  stopwatch: Stopwatch;
}

/** Many runs never speak HTTP, and it is slow to load. */
let undici: typeof import('undici') | undefined;

/** We may not dial now, so no other address is tried either. Its `cause` says why. */
class TurnRefused extends Error {}

/** "Upgrade Required" and "HTTP Version Not Supported". */
const WRONG_VERSION = new Set([426, 505]);

/** Whether a first request went as it would at a server that speaks only HTTP/2, and can safely be sent again. */
function mayWantHttp2({ response, failure }: HttpOutcome, { method }: HttpRequest, agreed?: string): boolean {
  if (response) return WRONG_VERSION.has(response.status) || (!agreed && /^40[03]$/.test(`${response.status}`));
  return (failure?.code === 'bad-http' || failure?.code === 'connection-lost') && (method === 'GET' || !agreed);
}

/** One connection to an origin, dialled again as needed. Requests take turns, and their deadlines start after the wait. */
export class HttpChannel {
  private lastTurn: Promise<unknown> = Promise.resolve();
  private turns = 0;
  private readonly stopped = new AbortController();
  private readonly host: string;
  private connection?: HttpConnection;
  /**
   * HTTP/2 is offered only to a server that has refused HTTP/1.1. Most servers would pick it, and undici then drops a
   * reply that is under way when the server retires the connection.
   */
  private protocol: Dial['protocol'] = 'http/1.1';
  /** The latest connection, if its first request went as `mayWantHttp2` says. */
  private doubted?: HttpConnection;
  private hasOfferedHttp2 = false;
  private choices: Pick<ConnectionFacts, 'addresses' | 'omittedAddresses'> = {};
  /** Once an origin cannot be reached, the rest of the audit does not wait for it again. */
  private unreachable?: HttpOutcome;

  constructor(
    private readonly origin: URL,
    private readonly settings: ChannelSettings,
    /** Throws when the audit may send no more. */
    private readonly admit: (request: HttpRequest) => void,
  ) {
    this.host = hostOf(origin);
  }

  private inTurn(work: () => Promise<HttpOutcome>): Promise<HttpOutcome> {
    this.turns++;
    const turn = this.lastTurn.then(work, work).finally(() => this.turns--);
    this.lastTurn = turn;
    return turn;
  }

  send(pending: PendingRequest): Promise<HttpOutcome> {
    return this.inTurn(async () => {
      if (pending.request.address === undefined) this.connection ??= this.settings.pool?.take(this.origin.origin);
      const wasOpen = this.connection?.used && this.connection.isOpen;
      const outcome = await this.attempt(pending);
      // A server may close an idle connection just as we reuse it.
      const stale = wasOpen && outcome.failure?.code === 'connection-lost' && pending.request.method === 'GET';
      const settled = stale ? await this.attempt(pending) : outcome;
      return (await this.againOverHttp2(pending)) ?? settled;
    });
  }

  /** Undefined when there is no cause to try, or HTTP/2 does no better. The request goes out only if it is agreed on. */
  private async againOverHttp2(pending: PendingRequest): Promise<HttpOutcome | undefined> {
    const address = this.doubted?.address;
    if (!address || this.hasOfferedHttp2) return undefined;
    this.hasOfferedHttp2 = true;
    this.hangUp();
    this.connection = await this.connect(address, 'h2', pending, 1).catch(() => undefined);
    if (this.connection?.protocol === 'h2') {
      this.protocol = 'h2';
      const outcome = await this.attempt(pending);
      if (outcome.response && !WRONG_VERSION.has(outcome.response.status)) return outcome;
    }
    this.protocol = 'http/1.1';
    this.hangUp();
    return undefined;
  }

  /** Sends nothing: it reads on in the event stream that the last request left open. */
  resume(pending: PendingRequest): Promise<HttpOutcome> {
    return this.inTurn(async () => {
      const { connection } = this;
      const { until = {} } = pending.request;
      if (!connection?.isStreaming) return { failure: NO_STREAM };
      try {
        this.admit(pending.request);
        const response = await this.inTime(connection, pending, () => connection.readOn(until));
        if (response.oversized) this.hangUp();
        return { peer: formatHostPort(connection.address), response };
      } catch (error) {
        this.hangUp();
        return { failure: describeHttpError(error, this.host).failure };
      }
    });
  }

  private async attempt(pending: PendingRequest): Promise<HttpOutcome> {
    if (this.unreachable) return this.unreachable;
    const { request, stopwatch } = pending;
    const outcome: HttpOutcome = {};
    const hadFullTime = stopwatch.elapsed === 0 && this.timeoutOf(request) >= this.settings.timeout;
    let firstUsed: HttpConnection | undefined;
    try {
      this.admit(request);
      let connection = await this.open(pending)
        .catch((error) => {
          if (hadFullTime) this.unreachable = outcome;
          if (error instanceof NoIpv6Route) outcome.noIpv6Route = true;
          throw error;
        })
        .finally(() => Object.assign(outcome, this.choices));
      if (!connection.handshake.rejection && !request.unpaced) {
        await this.settings.politeness.beforeRequest(this.host, connection.address.host);
        // The server may have hung up while we waited.
        connection = await this.open(pending);
      }
      outcome.peer = formatHostPort(connection.address);
      const { certificates, rejection, trustedBy } = connection.handshake;
      outcome.certificates = certificates;
      if (trustedBy) outcome.trustedBy = trustedBy;
      if (rejection) {
        if (rejection.unknownIssuer) outcome.unknownIssuer = rejection.unknownIssuer;
        this.unreachable = outcome;
        throw rejection.failure;
      }
      if (!connection.used && connection.protocol !== 'h2') firstUsed = connection;
      outcome.response = await this.inTime(connection, pending, () => connection.request(request));
    } catch (error) {
      outcome.failure = describeHttpError(error, this.host).failure;
    }
    this.doubted = firstUsed && mayWantHttp2(outcome, request, firstUsed.protocol) ? firstUsed : undefined;
    const leftUnread = outcome.response?.oversized || (this.connection?.isStreaming && request.hold === undefined);
    if (outcome.failure || leftUnread) this.hangUp();
    return outcome;
  }

  private timeoutOf({ timeout }: HttpRequest): number {
    return timeout === undefined ? this.settings.timeout : timeout * 1000;
  }

  private async timed<T>({ request, stopwatch }: PendingRequest, work: (left: number) => Promise<T>): Promise<T> {
    const start = performance.now();
    try {
      return await work(Math.max(1, this.timeoutOf(request) - stopwatch.elapsed));
    } finally {
      stopwatch.elapsed += performance.now() - start;
    }
  }

  /** undici's own timeouts are coarse, and start again with each chunk. */
  private inTime(
    connection: HttpConnection,
    pending: PendingRequest,
    read: () => Promise<HttpResponse>,
  ): Promise<HttpResponse> {
    return this.timed(pending, (left) => {
      const allowed = `${this.timeoutOf(pending.request) / 1000} s${pending.request.timeout ? '' : ' (--timeout)'}`;
      const timer = setTimeout(() => {
        connection.close(new NetworkFailure('timeout', `${this.host} did not finish its reply in ${allowed}`));
      }, left);
      return read().finally(() => clearTimeout(timer));
    });
  }

  private async open(pending: PendingRequest): Promise<HttpConnection> {
    if (this.connection?.isOpen) return this.connection;
    this.hangUp();
    const addresses = await this.addressesFor(pending);
    let firstError: unknown;
    for (const [index, address] of addresses.entries()) {
      const share = index === addresses.length - 1 ? 1 : 0.5;
      try {
        this.connection = await this.connect(address, this.protocol, pending, share).catch((error) => {
          if (!(error instanceof ProtocolRefused)) throw error;
          return this.connect(address, this.protocol === 'h2' ? 'http/1.1' : 'h2', pending, share);
        });
        if (this.connection.protocol === 'h2') this.protocol = 'h2';
        return this.connection;
      } catch (error) {
        if (error instanceof TurnRefused) throw error.cause;
        if (codeOf(error) === 'out-of-files') throw error;
        firstError ??= error;
      }
    }
    throw firstError;
  }

  /** Those to try, in order. One that a request asks for passes the guard like any other. */
  private async addressesFor({ request, ask }: PendingRequest): Promise<HostPort[]> {
    const all = await vettedAddresses(this.origin, this.settings, ask);
    if (request.address !== undefined) {
      const asked = all.find((address) => formatHostPort(address) === request.address);
      if (asked) return [asked];
      throw new NetworkFailure('network-error', `${request.address} is not an address of ${this.host}`);
    }
    if (all.length > 1) {
      const addresses = firstAddresses(all, LIMITS.addressesCompared).map(formatHostPort);
      const omittedAddresses = all.length - addresses.length;
      this.choices = omittedAddresses > 0 ? { addresses, omittedAddresses } : { addresses };
    }
    return firstAddresses(all, LIMITS.addressesTried);
  }

  /** `share` is the part of the time left that one handshake may take. */
  private async connect(
    address: HostPort,
    protocol: Dial['protocol'],
    pending: PendingRequest,
    share: number,
  ): Promise<HttpConnection> {
    undici ??= await import('undici');
    const { Client } = undici;
    const { trustStores, proxy, politeness, isNamed, ignoresDates } = this.settings;
    const { host, stopped } = this;
    const leniency = isNamed ? 'any-on-loopback' : ignoresDates ? 'any-dates' : 'verified';
    const tls = isPlain(this.origin, this.settings) ? 'none' : leniency;
    const dial = { host, address, protocol, trustStores, proxy, tls, stopped: stopped.signal } as const;
    const withRoots = async (roots: Dial['roots']): Promise<Handshake> => {
      try {
        if (!pending.request.unpaced) await politeness.beforeConnecting(address.host);
        this.stopped.signal.throwIfAborted();
      } catch (cause) {
        throw new TurnRefused('', { cause });
      }
      return this.timed(pending, (left) => shakeHands({ ...dial, roots, timeout: left * share }));
    };
    let handshake = await withRoots(trustStores.declared);
    if (handshake.rejection?.lacksRoot) {
      handshake = await withRoots(trustStores.machine);
      if (!handshake.rejection) handshake.trustedBy = machineRootsName();
    }
    return new HttpConnection(this.origin, address, handshake, Client);
  }

  private hangUp(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  close(): void {
    this.stopped.abort(STOPPED);
    const { connection, settings } = this;
    if (settings.pool && this.turns === 0 && connection?.isOpen && !connection.isStreaming) {
      settings.pool.keep(this.origin.origin, connection);
      this.connection = undefined;
    }
    this.hangUp();
  }
}
