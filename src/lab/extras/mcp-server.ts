import type { ServerResponse } from 'node:http';
import { type JsonObject, member, textAt } from '../../base/values.js';
import { messageIn, type RpcOutcome, responseTo, rpcError, UNKNOWN_METHOD } from '../json-rpc.js';
import type { LabRequest } from '../routes.js';
import type { Reply } from '../scenario.js';
import type { Site } from '../site.js';

interface McpSettings {
  /** Any of `discover` (2026-07-28), `initialize` (Streamable HTTP before it) and `sse`. Default: the first two. */
  speaks?: ('discover' | 'initialize' | 'sse')[];
  /** A name stands for a sound tool. Anything else is listed as it is. */
  tools?: unknown[];
  pageSize?: number;
  /** Streamable HTTP answers come on an event stream, after other messages, and the stream stays open. */
  streams?: boolean;
  /** It issues no session, and answers GET with a stream that stays silent. */
  stateless?: boolean;

  /** In place of its own result for a method. */
  results?: Record<string, unknown>;
  /** In place of its own HTTP reply to a method, or to `DELETE`. */
  replies?: Record<string, Reply>;
  sessionId?: string;
  /** What the legacy stream gives as the place for messages. */
  messageUrl?: string;
}

const MODERN = '2026-07-28';
const EARLIER = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const ACCEPTED: Reply = { status: 202 };

function openStream(res: ServerResponse): ServerResponse {
  res.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  return res;
}

function emit(stream: ServerResponse, message: JsonObject): void {
  stream.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
}

function refuse(status: number, message: JsonObject, outcome: RpcOutcome): Reply {
  return { status, json: responseTo(message, outcome) };
}

/** A small MCP server that lists tools, and is strict about what clients owe it. */
class McpServer {
  private readonly sessions = new Set<string>();
  private readonly legacyStreams = new Map<string, ServerResponse>();
  private opened = 0;

  constructor(private readonly settings: McpSettings) {}

  handle(request: LabRequest): Reply | 'handled' {
    const message = messageIn(request);
    const fixed = member(this.settings.replies, textAt(message, 'method') ?? request.method);
    if (fixed) return fixed as Reply;
    if (request.url.searchParams.has('stream')) return this.postToLegacy(request, message);
    if (request.method === 'GET') return this.get(request);
    if (!this.speaks('discover') && !this.speaks('initialize')) return { status: 405 };
    if (request.method === 'DELETE')
      return { status: this.sessions.delete(String(request.headers['mcp-session-id'])) ? 204 : 404 };
    const accept = request.headers.accept ?? '';
    if (!accept.includes('application/json') || !accept.includes('text/event-stream')) return { status: 406 };
    const isModern =
      this.speaks('discover') &&
      (message.method !== 'initialize' || !this.speaks('initialize')) &&
      !EARLIER.includes(String(request.headers['mcp-protocol-version']));
    return isModern ? this.postModern(request, message) : this.postEarlier(request, message);
  }

  private speaks(way: NonNullable<McpSettings['speaks']>[number]): boolean {
    return (this.settings.speaks ?? ['discover', 'initialize']).includes(way);
  }

  private get({ url, headers, res }: LabRequest): Reply | 'handled' {
    if (!headers.accept?.includes('text/event-stream')) return { status: 406 };
    if (this.speaks('sse')) {
      const name = String(++this.opened);
      this.legacyStreams.set(name, openStream(res));
      res.on('close', () => this.legacyStreams.delete(name));
      res.write(`event: endpoint\ndata: ${this.settings.messageUrl ?? `${url.pathname}?stream=${name}`}\n\n`);
      return 'handled';
    }
    if (!this.settings.stateless) return { status: 405 };
    if (!EARLIER.includes(String(headers['mcp-protocol-version'] ?? EARLIER[0]))) return { status: 400 };
    openStream(res);
    return 'handled';
  }

  private postToLegacy({ url }: LabRequest, message: JsonObject): Reply {
    const stream = this.legacyStreams.get(url.searchParams.get('stream') ?? '');
    if (!stream) return { status: 404 };
    if ('id' in message) emit(stream, responseTo(message, this.outcomeOf(message, false)));
    return ACCEPTED;
  }

  private postModern(request: LabRequest, message: JsonObject): Reply | 'handled' {
    const { headers } = request;
    const meta = (name: string): unknown => member(message, 'params', '_meta', `io.modelcontextprotocol/${name}`);
    if (meta('protocolVersion') !== MODERN) {
      return refuse(400, message, rpcError(-32022, 'Unsupported protocol version', { supported: [MODERN] }));
    }
    if (headers['mcp-protocol-version'] !== MODERN || headers['mcp-method'] !== message.method) {
      return refuse(400, message, rpcError(-32020, 'Header mismatch'));
    }
    if (!meta('clientCapabilities')) return refuse(400, message, rpcError(-32602, 'No client capabilities'));
    const outcome = this.outcomeOf(message, true);
    if ('error' in outcome) return refuse(404, message, outcome);
    const result = { resultType: 'complete', ttlMs: 0, cacheScope: 'public', ...(outcome.result as object) };
    return this.answer(request, message, { result });
  }

  private postEarlier(request: LabRequest, message: JsonObject): Reply | 'handled' {
    const { stateless, sessionId } = this.settings;
    if (message.method === 'initialize' && !stateless) {
      const session = sessionId ?? `session-${++this.opened}`;
      this.sessions.add(session);
      request.res.setHeader('mcp-session-id', session);
    } else if (!stateless && !this.sessions.has(String(request.headers['mcp-session-id']))) {
      return refuse(400, {}, rpcError(-32000, 'No session'));
    }
    return 'id' in message ? this.answer(request, message, this.outcomeOf(message, false)) : ACCEPTED;
  }

  private answer({ res }: LabRequest, message: JsonObject, outcome: RpcOutcome): Reply | 'handled' {
    const response = responseTo(message, outcome);
    if (!this.settings.streams) return { json: response };
    openStream(res).write('id: 0\ndata:\n\n');
    emit(res, { jsonrpc: '2.0', id: message.id, method: 'ping' });
    emit(res, response);
    return 'handled';
  }

  private outcomeOf(message: JsonObject, isModern: boolean): RpcOutcome {
    const { tools, results } = this.settings;
    const fixed = member(results, String(message.method));
    if (fixed !== undefined) return { result: fixed };
    const capabilities = tools ? { tools: {} } : {};
    if (message.method === 'server/discover' && isModern)
      return { result: { supportedVersions: [MODERN], capabilities } };
    if (message.method === 'initialize') {
      const protocolVersion =
        EARLIER.find((version) => version === member(message, 'params', 'protocolVersion')) ?? EARLIER[0];
      return { result: { protocolVersion, capabilities, serverInfo: { name: 'lab', version: '1.0.0' } } };
    }
    return message.method === 'tools/list' && tools
      ? this.pageOf(tools, Number(textAt(message, 'params', 'cursor') ?? 0))
      : UNKNOWN_METHOD;
  }

  private pageOf(all: unknown[], start: number): RpcOutcome {
    const end = start + (this.settings.pageSize ?? all.length);
    const tools = all
      .slice(start, end)
      .map((name) => (typeof name === 'string' ? { name, inputSchema: { type: 'object' } } : name));
    return { result: { tools, nextCursor: end < all.length ? String(end) : undefined } };
  }
}

/** Serves MCP at each route key. `docs/endpoints.md` lists the settings. */
export function mcpServer(servers: Record<string, McpSettings>, site: Site): void {
  for (const [key, settings] of Object.entries(servers)) {
    const server = new McpServer(settings);
    site.handle(key, (request) => server.handle(request));
  }
}
