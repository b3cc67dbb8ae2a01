import { isIP } from 'node:net';
import type { SecureContext } from 'node:tls';
import PQueue from 'p-queue';
import { Client } from 'undici';
import { codeOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import { hostOf } from '../names.js';
import { nonPublicKind } from './address-guard.js';
import { decodedChunks, Oversized } from './http-body.js';
import { lookUpAddresses } from './lookup.js';
import { applyConnectRules, type ConnectRule, formatHostPort, type HostPort } from './options.js';
import type { Politeness } from './pacer.js';
import { describeSocketError, type Handshake, shakeHands } from './tls-connection.js';
import {
  type AskDns,
  type HttpOutcome,
  type HttpRequest,
  type HttpResponse,
  NetworkFailure,
  type Stopwatch,
} from './transport.js';

export interface ChannelSettings {
  trustStore(): SecureContext;
  connectRules: ConnectRule[];
  allowPrivate: boolean;
  /** Milliseconds. */
  timeout: number;
  politeness: Politeness;
}

interface Connection extends Handshake {
  address: HostPort;
  client: Client;
  used: boolean;
}

/** The one connection that an audit keeps to an origin. Requests take turns, and their deadlines start after the wait. */
export class HttpChannel {
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly host: string;
  private connection?: Connection;
  /** Once an origin cannot be reached, the rest of the audit does not wait for it again. */
  private unreachable?: HttpOutcome;

  constructor(
    private readonly origin: URL,
    private readonly settings: ChannelSettings,
    /** Throws when the audit may send no more. */
    private readonly admit: () => void,
  ) {
    this.host = hostOf(origin);
  }

  send(request: HttpRequest, ask: AskDns, stopwatch: Stopwatch): Promise<HttpOutcome> {
    return this.queue.add(async () => {
      const wasOpen = this.connection?.used && !this.connection.socket.destroyed;
      const outcome = await this.attempt(request, ask, stopwatch);
      // A server may close an idle connection just as we reuse it.
      const stale = wasOpen && outcome.failure?.code === 'connection-lost' && request.method === 'GET';
      return stale ? this.attempt(request, ask, stopwatch) : outcome;
    });
  }

  private async attempt(request: HttpRequest, ask: AskDns, stopwatch: Stopwatch): Promise<HttpOutcome> {
    if (this.unreachable) return this.unreachable;
    const outcome: HttpOutcome = {};
    const hadTime = stopwatch.elapsed === 0;
    let connection: Connection | undefined;
    try {
      this.admit();
      connection = await this.open(ask, stopwatch);
      if (!connection.rejection) {
        await this.settings.politeness.beforeRequest(this.host, connection.address.host);
        if (connection.used) connection = await this.open(ask, stopwatch);
      }
      outcome.peer = formatHostPort(connection.address);
      outcome.certificates = connection.certificates;
      if (connection.rejection) throw connection.rejection;
      const open = connection;
      outcome.response = await this.timed(stopwatch, (left) => this.exchange(open, request, left));
    } catch (error) {
      outcome.failure = this.describe(error).failure;
      if ((!connection && hadTime) || connection?.rejection) this.unreachable = outcome;
    }
    if (outcome.failure || outcome.response?.oversized) await this.close();
    return outcome;
  }

  private async timed<T>(stopwatch: Stopwatch, work: (left: number) => Promise<T>): Promise<T> {
    const start = performance.now();
    try {
      return await work(Math.max(1, this.settings.timeout - stopwatch.elapsed));
    } finally {
      stopwatch.elapsed += performance.now() - start;
    }
  }

  /** Names and literals alike end here, so the guard sees every address that is dialled. */
  private async vettedAddresses(ask: AskDns): Promise<HostPort[]> {
    const wanted = { host: this.host, port: Number(this.origin.port || 443) };
    const { host, port } = applyConnectRules(this.settings.connectRules, wanted);
    const { addresses, failure } = isIP(host) ? { addresses: [host] } : await lookUpAddresses(ask, host);
    if (failure) throw new NetworkFailure(failure.code, failure.message);
    const allowed = addresses.filter((address) => this.settings.allowPrivate || !nonPublicKind(address));
    if (allowed.length === 0) {
      const [first = ''] = addresses;
      const where = first === this.host ? `${first} is` : `${this.host} is at ${first},`;
      const message = `${where} a ${nonPublicKind(first)} address; give --allow-private to connect to it`;
      throw new NetworkFailure('private-address', message);
    }
    // One address of the other family is always among those tried.
    const family = isIP(allowed[0] as string);
    const other = allowed.filter((address) => isIP(address) !== family).slice(0, 1);
    const same = allowed.filter((address) => isIP(address) === family).slice(0, LIMITS.addressesTried - other.length);
    return [...same, ...other].map((address) => ({ host: address, port }));
  }

  private async open(ask: AskDns, stopwatch: Stopwatch): Promise<Connection> {
    if (this.connection && !this.connection.socket.destroyed) return this.connection;
    await this.close();
    const addresses = await this.vettedAddresses(ask);
    let firstError: unknown;
    for (const [index, address] of addresses.entries()) {
      await this.settings.politeness.beforeConnecting(address.host);
      const share = index === addresses.length - 1 ? 1 : 0.5;
      try {
        const handshake = await this.timed(stopwatch, (left) =>
          shakeHands(this.host, address, this.settings.trustStore(), left * share),
        );
        this.connection = { ...handshake, address, client: this.clientOn(handshake), used: false };
        return this.connection;
      } catch (error) {
        firstError ??= error;
      }
    }
    throw firstError;
  }

  private clientOn({ socket }: Handshake): Client {
    return new Client(this.origin.origin, {
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: 2 ** 16,
      connect: (_, done) =>
        queueMicrotask(() => {
          if (socket.destroyed) done(Object.assign(new Error('closed'), { code: 'ECONNRESET' }), null);
          else done(null, socket);
        }),
    });
  }

  private async exchange(connection: Connection, request: HttpRequest, timeout: number): Promise<HttpResponse> {
    const { pathname, search } = new URL(request.url);
    const deadline = new AbortController();
    const seconds = this.settings.timeout / 1000;
    const timer = setTimeout(() => {
      deadline.abort(
        new NetworkFailure('timeout', `${this.host} did not finish its reply in ${seconds} s (--timeout)`),
      );
    }, timeout);
    connection.used = true;
    try {
      const { method, body } = request;
      const path = pathname + search;
      const reply = await connection.client.request({
        path,
        method,
        body,
        headers: request.headers,
        signal: deadline.signal,
      });
      const fields = Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(', ')]);
      const head = { status: reply.statusCode, headers: Object.fromEntries(fields) };
      const chunks: Buffer[] = [];
      try {
        const encoding = head.headers['content-encoding'] ?? '';
        for await (const chunk of decodedChunks(reply.body, encoding, request.maxBytes ?? LIMITS.bodyBytes)) {
          chunks.push(chunk);
        }
      } catch (error) {
        if (error instanceof Oversized) return { ...head, body: Buffer.alloc(0), oversized: true };
        throw error;
      }
      return { ...head, body: Buffer.concat(chunks) };
    } finally {
      clearTimeout(timer);
    }
  }

  private describe(error: unknown): NetworkFailure {
    const unparsed = error instanceof Error && error.name === 'HTTPParserError';
    if (unparsed && !/EOF/.test(`${codeOf(error)} ${error.message}`)) {
      return new NetworkFailure('bad-http', `the reply from ${this.host} is not valid HTTP/1.1`);
    }
    return describeSocketError(unparsed ? Object.assign(error, { code: 'ECONNRESET' }) : error, this.host);
  }

  async close(): Promise<void> {
    const connection = this.connection;
    this.connection = undefined;
    connection?.socket.destroy();
    await connection?.client.destroy();
  }
}
