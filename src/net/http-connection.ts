import type { Readable } from 'node:stream';
import type { Client } from 'undici';
import { codeOf } from '../base/errors.js';
import { describeLimit, LIMITS } from '../base/limits.js';
import {
  type EventMatch,
  type HttpRequest,
  type HttpResponse,
  NetworkFailure,
  stoppedFailure,
} from '../model/exchange.js';
import { EventStream } from './event-stream.js';
import { type Body, bodyOf, decodedChunks, mediaTypeOf, Oversized } from './http-body.js';
import type { HostPort } from './options.js';
import { describeSocketError, type Handshake } from './tls-connection.js';

type Head = Pick<HttpResponse, 'status' | 'headers'>;

const lost = (): Error => Object.assign(new Error('closed'), { code: 'ECONNRESET' });

/** One for all connections, as an error with its stack is slow to make. */
export const STOPPED = stoppedFailure();

/** HTTP/1.1 or HTTP/2, as the handshake agreed, on one socket that is already dialled and vetted. undici never gets to open another. */
export class HttpConnection {
  /** Whether a request has gone out on it. */
  used = false;
  /** What the handshake agreed on. A server need not say. */
  readonly protocol?: string;
  private readonly client: Client;
  private closedBy?: NetworkFailure;
  private stream?: { head: Head; events: EventStream };

  constructor(
    origin: URL,
    readonly address: HostPort,
    readonly handshake: Handshake,
    ClientClass: typeof Client,
  ) {
    const { socket } = handshake;
    this.protocol = socket.alpnProtocol || undefined;
    this.client = new ClientClass(origin.origin, {
      allowH2: true,
      pingInterval: 0,
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: LIMITS.headerBytes,
      // Not the socket's own error: for some of those undici asks again at once, for ever.
      connect: (_, done) => queueMicrotask(() => (socket.destroyed ? done(lost(), null) : done(null, socket))),
    });
  }

  get isOpen(): boolean {
    return !this.handshake.socket.destroyed;
  }

  /** Whether it carries an event stream, and so can carry nothing else. */
  get isStreaming(): boolean {
    return this.stream !== undefined;
  }

  async request(request: HttpRequest): Promise<HttpResponse> {
    const { url, method, headers, body, maxBytes = LIMITS.bodyBytes, until } = request;
    this.used = true;
    const { pathname, search } = new URL(url);
    const reply = await this.client.request({ path: pathname + search, method, headers, body }).catch((error) => {
      throw this.closedBy ?? error;
    });
    const fields = Object.entries(reply.headers).map(([name, value]) => [name, this.fieldOf(value)]);
    const head: Head = { status: reply.statusCode, headers: Object.fromEntries(fields) };
    // Most replies are a short "not found" that came whole with its head, and need no stream.
    const { readableLength } = reply.body;
    const isWhole = this.protocol !== 'h2' && `${readableLength}` === head.headers['content-length'];
    if (isWhole && readableLength <= maxBytes && !until && !head.headers['content-encoding']) {
      return { ...head, body: reply.body.read() ?? Buffer.alloc(0) };
    }
    const chunks = this.chunksOf(reply.body, head, maxBytes);
    if (!until || head.status !== 200 || mediaTypeOf(head) !== 'text/event-stream')
      return withBody(head, this.readBody(chunks, request, head));
    this.stream = { head, events: new EventStream(chunks) };
    return this.readOn(until);
  }

  private async readBody(chunks: AsyncIterable<Buffer>, request: HttpRequest, { headers }: Head): Promise<Body> {
    const { isAbandoned, ...body } = await bodyOf(chunks, request, Number(headers['content-length']) || 0);
    if (isAbandoned) this.close();
    return body;
  }

  /** One character for each byte. Over HTTP/2, undici gives the UTF-8 of those characters instead. */
  private fieldOf(value: string | string[] | undefined): string {
    const joined = Array.isArray(value) ? value.join(', ') : (value ?? '');
    return this.protocol === 'h2' ? Buffer.from(joined, 'latin1').toString() : joined;
  }

  /** Over HTTP/2, undici ends a body that was cut short as though it were whole. */
  private async *chunksOf(raw: Readable, { status, headers }: Head, maxBytes: number): AsyncGenerator<Buffer> {
    const promised = status === 204 || status === 304 ? 0 : Number(headers['content-length'] ?? 0);
    const received = { bytes: 0 };
    try {
      yield* decodedChunks(raw, headers['content-encoding'] ?? '', maxBytes, received);
    } catch (error) {
      const wasCutShort = codeOf(error) === 'bad-compression' && raw.readableEnded && received.bytes < promised;
      if (!wasCutShort) throw this.closedBy ?? error;
    }
    if (this.closedBy) throw this.closedBy;
    if (received.bytes < promised) throw lost();
  }

  async readOn(until: EventMatch): Promise<HttpResponse> {
    if (!this.stream) throw new Error('no event stream is open');
    const { head, events } = this.stream;
    return withBody(
      head,
      events.readUntil(until).then((body) => ({ body })),
    );
  }

  /** Whatever is being read fails with `why`. */
  close(why = STOPPED): void {
    this.closedBy ??= why;
    this.handshake.socket.destroy(why);
    this.client.destroy(why, () => {});
  }
}

async function withBody(head: Head, body: Promise<Body>): Promise<HttpResponse> {
  try {
    return { ...head, ...(await body) };
  } catch (error) {
    if (error instanceof Oversized) return { ...head, body: error.start, oversized: true };
    // The status of an error page says more than a fault in its body.
    if (head.status >= 300 && codeOf(error) === 'bad-compression') return { ...head, body: Buffer.alloc(0) };
    throw error;
  }
}

export function describeHttpError(error: unknown, host: string): NetworkFailure {
  if (codeOf(error) === 'UND_ERR_HEADERS_OVERFLOW') {
    return new NetworkFailure('limit-exceeded', `the headers from ${host} are past ${describeLimit('headerBytes')}`);
  }
  // undici meets some nonsense, such as a 101 that upgrades to nothing, with an assertion.
  const unparsed = error instanceof Error && /^(?:HTTPParser|Assertion)Error$/.test(error.name);
  if (!unparsed) return describeSocketError(error, host);
  return /EOF/.test(`${codeOf(error)} ${error.message}`)
    ? describeSocketError(Object.assign(error, { code: 'ECONNRESET' }), host)
    : new NetworkFailure('bad-http', `the reply from ${host} is not valid HTTP/1.1`);
}
