import { TOOL } from '../../../../base/package.js';
import type { EventMatch } from '../../../../model/exchange.js';
import { inconclusive } from '../../../../model/problems.js';
import type { Fetched } from '../../../../observe/fetch.js';
import type { HeldStream } from '../../../../observe/observer.js';
import { type Answer, answerTo, rpcBody } from '../../json-rpc.js';
import type { Prober } from '../../prober.js';
import { isSuccess } from '../../said.js';

export const MODERN_VERSION = '2026-07-28';

/** The revisions that open with `initialize`, newest first. */
export const HANDSHAKE_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;

/** Constant, so that a report made by one release of this tool replays in another. */
export const CLIENT_INFO = { name: TOOL.name, version: '1' };

/** A way to exchange messages with a server. */
export interface Channel {
  request(method: string, params?: object): Promise<Answer>;
}

export interface SessionChannel extends Channel {
  notify(method: string): Promise<Fetched>;
  /** Takes up what the answer to `initialize` settles for later requests. */
  adopt(version: string, fetched: Fetched): void;
}

const JSON_BODY = { 'content-type': 'application/json' };
const POST_HEADERS = { ...JSON_BODY, accept: 'application/json, text/event-stream' };

/** A server's own requests share the stream, and may reuse our ids. */
const replyTo = (id: number): EventMatch => ({ has: { id }, lacks: ['method'] });

const VISIBLE_ASCII = /^[!-~]+$/;

const SUSPENDED = inconclusive(
  'stream-suspended',
  'the server closes its stream to be resumed later, which this tool does not do',
);

/** From 2025-11-25, a server that has given an event id may close the stream before it answers. */
function isSuspended({ fetched: { events, response, problem }, result, error }: Answer): boolean {
  return !!events && !problem && !error && result === undefined && /^id:/m.test(String(response?.body));
}

/** Streamable HTTP: one POST for each message. */
export class StreamableChannel implements SessionChannel {
  sessionId?: string;
  private version?: string;
  private lastId = 0;

  constructor(
    private readonly prober: Prober,
    private readonly url: string,
  ) {}

  async request(method: string, params?: object, extraHeaders?: Record<string, string>): Promise<Answer> {
    const id = ++this.lastId;
    const headers = { ...POST_HEADERS, ...this.sessionHeaders, ...extraHeaders };
    const body = rpcBody(method, params, id);
    const fetched = await this.prober.send(this.url, { method: 'POST', headers, body, until: replyTo(id) });
    const answer = answerTo(id, fetched);
    return isSuspended(answer) ? { fetched: { ...fetched, problem: SUSPENDED } } : answer;
  }

  notify(method: string): Promise<Fetched> {
    const headers = { ...POST_HEADERS, ...this.sessionHeaders };
    return this.prober.send(this.url, { method: 'POST', headers, body: rpcBody(method), until: {} });
  }

  adopt(version: string, { response }: Fetched): void {
    this.version = VISIBLE_ASCII.test(version) ? version : undefined;
    this.sessionId = response?.headers['mcp-session-id'];
  }

  async end(): Promise<Fetched | undefined> {
    return this.sessionId ? this.prober.endSession(this.url, this.sessionId, this.sessionHeaders) : undefined;
  }

  private get sessionHeaders(): Record<string, string> {
    return {
      ...(this.version && { 'mcp-protocol-version': this.version }),
      ...(this.sessionId && { 'mcp-session-id': this.sessionId }),
    };
  }
}

/** From 2026-07-28 there is no handshake: each request says who asks, in its body and again in its headers. */
export function modernChannel(prober: Prober, url: string): Channel {
  const http = new StreamableChannel(prober, url);
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN_VERSION,
    'io.modelcontextprotocol/clientCapabilities': {},
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  };
  return {
    request: (method, params) =>
      http.request(method, { ...params, _meta }, { 'mcp-protocol-version': MODERN_VERSION, 'mcp-method': method }),
  };
}

/** HTTP+SSE of 2024-11-05: messages are POSTed to the URL that the stream has named, and answered on the stream. */
export function legacyChannel(prober: Prober, messageUrl: string, { next }: HeldStream): SessionChannel {
  const post = (body: string): Promise<Fetched> =>
    prober.send(messageUrl, { method: 'POST', headers: JSON_BODY, body });
  let lastId = 0;
  return {
    async request(method, params) {
      const id = ++lastId;
      const posted = await post(rpcBody(method, params, id));
      return answerTo(id, isSuccess(posted) ? await next(replyTo(id)) : posted);
    },
    notify: (method) => post(rpcBody(method)),
    adopt() {},
  };
}
