import type { SecureContext } from 'node:tls';
import PQueue from 'p-queue';
import { hostOf } from '../names.js';
import { type DialRules, vettedAddresses } from './addresses.js';
import { describeHttpError, HttpConnection } from './http-connection.js';
import { formatHostPort } from './options.js';
import type { Politeness } from './pacer.js';
import { shakeHands } from './tls-connection.js';
import {
  type AskDns,
  type HttpOutcome,
  type HttpRequest,
  type HttpResponse,
  NetworkFailure,
  NO_STREAM,
  type Stopwatch,
  stoppedFailure,
} from './transport.js';
import { clientClass } from './undici.js';

export interface ChannelSettings extends DialRules {
  trustStore(): SecureContext;
  /** Milliseconds. */
  timeout: number;
  politeness: Politeness;
}

/** A request, with what it needs on its way. */
export interface Errand {
  request: HttpRequest;
  ask: AskDns;
  stopwatch: Stopwatch;
}

/** One connection to an origin, dialled again as needed. Requests take turns, and their deadlines start after the wait. */
export class HttpChannel {
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly stopped = new AbortController();
  private readonly host: string;
  private connection?: HttpConnection;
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

  send(errand: Errand): Promise<HttpOutcome> {
    return this.queue.add(async () => {
      const wasOpen = this.connection?.used && this.connection.isOpen;
      const outcome = await this.attempt(errand);
      // A server may close an idle connection just as we reuse it.
      const stale = wasOpen && outcome.failure?.code === 'connection-lost' && errand.request.method === 'GET';
      return stale ? this.attempt(errand) : outcome;
    });
  }

  /** Sends nothing: it reads on in the event stream that the last request left open. */
  resume(errand: Errand): Promise<HttpOutcome> {
    return this.queue.add(async () => {
      const { connection } = this;
      const { until = {} } = errand.request;
      if (!connection?.isStreaming) return { failure: NO_STREAM };
      try {
        this.admit(errand.request);
        const response = await this.inTime(connection, errand, () => connection.readOn(until));
        if (response.oversized) this.hangUp();
        return { peer: formatHostPort(connection.address), response };
      } catch (error) {
        this.hangUp();
        return { failure: describeHttpError(error, this.host).failure };
      }
    });
  }

  private async attempt(errand: Errand): Promise<HttpOutcome> {
    if (this.unreachable) return this.unreachable;
    const { request, stopwatch } = errand;
    const outcome: HttpOutcome = {};
    const hadFullTime = stopwatch.elapsed === 0 && this.timeoutOf(request) >= this.settings.timeout;
    try {
      this.admit(request);
      let connection = await this.open(errand).catch((error) => {
        if (hadFullTime) this.unreachable = outcome;
        throw error;
      });
      if (!connection.handshake.rejection && !request.unpaced) {
        await this.settings.politeness.beforeRequest(this.host, connection.address.host);
        // The server may have hung up while we waited.
        connection = await this.open(errand);
      }
      outcome.peer = formatHostPort(connection.address);
      outcome.certificates = connection.handshake.certificates;
      if (connection.handshake.rejection) {
        this.unreachable = outcome;
        throw connection.handshake.rejection;
      }
      outcome.response = await this.inTime(connection, errand, () => connection.request(request));
    } catch (error) {
      outcome.failure = describeHttpError(error, this.host).failure;
    }
    const leftUnread = outcome.response?.oversized || (this.connection?.isStreaming && request.hold === undefined);
    if (outcome.failure || leftUnread) this.hangUp();
    return outcome;
  }

  private timeoutOf({ timeout }: HttpRequest): number {
    return timeout === undefined ? this.settings.timeout : timeout * 1000;
  }

  private async timed<T>({ request, stopwatch }: Errand, work: (left: number) => Promise<T>): Promise<T> {
    const start = performance.now();
    try {
      return await work(Math.max(1, this.timeoutOf(request) - stopwatch.elapsed));
    } finally {
      stopwatch.elapsed += performance.now() - start;
    }
  }

  /** undici's own timeouts are coarse, and start again with each chunk. */
  private inTime(connection: HttpConnection, errand: Errand, read: () => Promise<HttpResponse>): Promise<HttpResponse> {
    return this.timed(errand, (left) => {
      const allowed = `${this.timeoutOf(errand.request) / 1000} s${errand.request.timeout ? '' : ' (--timeout)'}`;
      const timer = setTimeout(() => {
        connection.close(new NetworkFailure('timeout', `${this.host} did not finish its reply in ${allowed}`));
      }, left);
      return read().finally(() => clearTimeout(timer));
    });
  }

  private async open(errand: Errand): Promise<HttpConnection> {
    if (this.connection?.isOpen) return this.connection;
    this.hangUp();
    const addresses = await vettedAddresses(this.origin, this.settings, errand.ask);
    const Client = clientClass();
    let firstError: unknown;
    for (const [index, address] of addresses.entries()) {
      if (!errand.request.unpaced) await this.settings.politeness.beforeConnecting(address.host);
      this.stopped.signal.throwIfAborted();
      const share = index === addresses.length - 1 ? 1 : 0.5;
      try {
        const handshake = await this.timed(errand, (left) =>
          shakeHands(this.host, address, this.settings.trustStore(), left * share, this.stopped.signal),
        );
        this.connection = new HttpConnection(this.origin, address, handshake, Client);
        return this.connection;
      } catch (error) {
        firstError ??= error;
      }
    }
    throw firstError;
  }

  private hangUp(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  close(): void {
    this.stopped.abort(stoppedFailure());
    this.hangUp();
  }
}
