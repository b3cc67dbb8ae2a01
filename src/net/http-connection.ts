import type { Client } from 'undici';
import { codeOf } from '../errors.js';
import { describeLimit, LIMITS } from '../limits.js';
import { EventStream } from './event-stream.js';
import { decodedChunks, Oversized } from './http-body.js';
import { mediaTypeOf } from './media-type.js';
import type { HostPort } from './options.js';
import { describeSocketError, type Handshake } from './tls-connection.js';
import { type EventMatch, type HttpRequest, type HttpResponse, NetworkFailure, stoppedFailure } from './transport.js';

type Head = Pick<HttpResponse, 'status' | 'headers'>;

/** HTTP/1.1 on one socket that is already dialled and vetted. undici never gets to open another. */
export class HttpConnection {
  /** Whether a request has gone out on it. */
  used = false;
  private readonly client: Client;
  private stream?: { head: Head; events: EventStream };

  constructor(
    origin: URL,
    readonly address: HostPort,
    readonly handshake: Handshake,
    ClientClass: typeof Client,
  ) {
    const { socket } = handshake;
    // Not the socket's own error: for some of those undici asks again at once, for ever.
    const lost = (): Error => Object.assign(new Error('closed'), { code: 'ECONNRESET' });
    this.client = new ClientClass(origin.origin, {
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: LIMITS.headerBytes,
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

  async request({
    url,
    method,
    headers,
    body,
    maxBytes = LIMITS.bodyBytes,
    keepsStart,
    until,
  }: HttpRequest): Promise<HttpResponse> {
    this.used = true;
    const { pathname, search } = new URL(url);
    const reply = await this.client.request({ path: pathname + search, method, headers, body });
    const fields = Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(', ')]);
    const head: Head = { status: reply.statusCode, headers: Object.fromEntries(fields) };
    const chunks = decodedChunks(reply.body, head.headers['content-encoding'] ?? '', maxBytes);
    if (!until || head.status !== 200 || mediaTypeOf(head) !== 'text/event-stream')
      return withBody(head, whole(chunks, keepsStart));
    this.stream = { head, events: new EventStream(chunks) };
    return this.readOn(until);
  }

  async readOn(until: EventMatch): Promise<HttpResponse> {
    if (!this.stream) throw new Error('no event stream is open');
    return withBody(this.stream.head, this.stream.events.readUntil(until));
  }

  /** Whatever is being read fails with `why`. */
  close(why = stoppedFailure()): void {
    this.handshake.socket.destroy(why);
    this.client.destroy(why, () => {});
  }
}

async function whole(chunks: AsyncIterable<Buffer>, keepsStart = false): Promise<Buffer> {
  const parts: Buffer[] = [];
  try {
    for await (const chunk of chunks) parts.push(chunk);
  } catch (error) {
    if (keepsStart && error instanceof Oversized) error.start = Buffer.concat(parts);
    throw error;
  }
  return Buffer.concat(parts);
}

async function withBody(head: Head, body: Promise<Buffer>): Promise<HttpResponse> {
  try {
    return { ...head, body: await body };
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
