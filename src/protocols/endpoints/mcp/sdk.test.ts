import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mcpRecord, outcomesOf, publish } from '../../../testing/endpoints.js';
import { expectReplays, reasonsByCheck } from '../../../testing/scenarios.js';

const TOOLS = ['arrivals', 'delays', 'departures'];

/** Lists one tool on each page. */
function sdkServer(called) {
  const server = new Server({ name: 'timetables', version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    const index = Number(params?.cursor ?? 0);
    const nextCursor = index + 1 < TOOLS.length ? String(index + 1) : undefined;
    return { tools: [{ name: TOOLS[index], inputSchema: { type: 'object' } }], nextCursor };
  });
  server.setRequestHandler(CallToolRequestSchema, called);
  return server;
}

const parsed = (body) => (body.length > 0 ? JSON.parse(body.toString()) : undefined);

function streamable(site, { open, opened, called }, options) {
  site.handle('/mcp', async ({ req, res, headers, body }) => {
    let transport = open.get(headers['mcp-session-id']);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        ...options,
        onsessioninitialized: (id) => void opened(open.set(id, transport)),
        onsessionclosed: (id) => void open.delete(id),
      });
      await sdkServer(called).connect(transport);
    }
    await transport.handleRequest(req, res, parsed(body));
    return 'handled';
  });
}

function legacy(site, { open, opened, called }) {
  site.handle('GET /mcp', async ({ res }) => {
    const transport = new SSEServerTransport('/messages', res);
    opened(open.set(transport.sessionId, transport));
    res.on('close', () => open.delete(transport.sessionId));
    await sdkServer(called).connect(transport);
    return 'handled';
  });
  site.handle('POST /messages', async ({ url, req, res, body }) => {
    await open.get(url.searchParams.get('sessionId')).handlePostMessage(req, res, parsed(body));
    return 'handled';
  });
}

const SERVERS = {
  'sessions and streams': (site, state) => streamable(site, state, { sessionIdGenerator: randomUUID }),
  'sessions and JSON': (site, state) =>
    streamable(site, state, { sessionIdGenerator: randomUUID, enableJsonResponse: true }),
  'no sessions': (site, state) => streamable(site, state, {}),
  'legacy SSE': legacy,
};

async function probe(kind, transport, tools = TOOLS, options = {}) {
  const { site, audit } = await publish([mcpRecord('/mcp', tools, transport)]);
  const state = { open: new Map(), opened: vi.fn(), called: vi.fn() };
  SERVERS[kind](site, state);
  return { report: await audit(options), ...state };
}

test.each([
  ['sessions and streams', 'streamable-http', 1, {}],
  ['sessions and JSON', 'streamable-http', 1, {}],
  ['no sessions', 'streamable-http', 0, {}],
  ['legacy SSE', 'sse', 1, { 'endpoints.mcp.current-transport': ['legacy-transport'] }],
])('an SDK server with %s is confirmed, and left as it was found', async (kind, transport, sessions, findings) => {
  const { report, open, opened, called } = await probe(kind, transport);
  expect(reasonsByCheck(report, 'fail')).toEqual(findings);
  expect(reasonsByCheck(report, 'inconclusive')).toEqual({});
  expect(outcomesOf(report)).toMatchObject({
    'endpoints.mcp.initialize-result': 'pass',
    'endpoints.mcp.declared-transport': 'pass',
    'endpoints.mcp.declared-tools': 'pass',
  });
  expect(called).not.toHaveBeenCalled();
  expect(opened).toHaveBeenCalledTimes(sessions);
  await expect.poll(() => open.size, { timeout: 20_000 }).toBe(0);
  await expectReplays(report);
});

test.each([
  ['sessions and streams', 'sse', {}],
  ['no sessions', 'sse', { timeout: 3 }],
  ['legacy SSE', 'streamable-http', {}],
])(
  'an SDK server with %s is not the %s server that is declared, and lacks a tool',
  async (kind, transport, options) => {
    const { report } = await probe(kind, transport, ['departures', 'fares'], options);
    expect(reasonsByCheck(report, 'fail')).toMatchObject({
      'endpoints.mcp.declared-transport': ['wrong-transport'],
      'endpoints.mcp.declared-tools': ['tool-not-served'],
    });
    expect(report.verdict).toBe('pass');
  },
);

test.each([
  ['reject', 'json', 'discover-result'],
  ['reject', 'sse', 'discover-result'],
  ['stateless', 'auto', 'initialize-result'],
])('an SDK server of 2026-07-28 (legacy: %s, responses: %s) passes %s', async (legacy, responseMode, greeting) => {
  const called = vi.fn();
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'timetables', version: '1.0.0' });
      server.registerTool('departures', { description: 'Lists trains.' }, called);
      return server;
    },
    { legacy, responseMode },
  );
  onTestFinished(() => handler.close());
  const { site, audit } = await publish([mcpRecord('/mcp', ['departures'])]);
  site.handle('POST /mcp', async ({ url, method, headers, body }) => {
    const response = await handler.fetch(new Request(url, { method, headers, body }));
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  });

  const report = await audit();
  expect([reasonsByCheck(report, 'fail'), reasonsByCheck(report, 'inconclusive')]).toEqual([{}, {}]);
  expect(outcomesOf(report)).toMatchObject({
    [`endpoints.mcp.${greeting}`]: 'pass',
    'endpoints.mcp.declared-tools': 'pass',
  });
  expect(called).not.toHaveBeenCalled();
});
