import { Client as ModernClient, StreamableHTTPClientTransport as ModernTransport } from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test, vi } from 'vitest';
import { judgeCases, mcpRecord } from '../../../testing/endpoints.js';
import { changed, mutationsOf } from '../../../testing/mutations.js';

const MODERN = '2026-07-28';
const COMPLETE = { resultType: 'complete', ttlMs: 0, cacheScope: 'public' };
const INFO = { name: 'judge', version: '1' };
const DIALECT = 'https://json-schema.org/draft/2020-12/schema';

const TOOL = {
  name: 'departures',
  title: 'Departures',
  description: 'Lists trains.',
  inputSchema: { $schema: DIALECT, type: 'object', properties: { from: { type: 'string' } }, required: ['from'] },
  outputSchema: {
    $schema: DIALECT,
    type: 'object',
    properties: {
      next: { $ref: '#/$defs/time' },
      stops: { type: 'array', items: { enum: ['a'] }, minItems: 1 },
      fare: { anyOf: [{ type: 'number', minimum: 0 }] },
    },
    required: ['next'],
    additionalProperties: false,
    $defs: { time: { type: 'string', pattern: '^\\d+$', format: 'time' } },
  },
  annotations: { title: 'D', readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  icons: [{ src: 'https://probed.test/a.png', mimeType: 'image/png', sizes: ['48x48'], theme: 'dark' }],
  execution: { taskSupport: 'optional' },
  _meta: { note: 1 },
};

const at = (path) => `result/tools/0/${path}`.split('/');

const SLIPS = [
  [['error'], null],
  [['trace'], 'abc'],
  ...[null, 7, [], {}].map((put) => [['result', 'nextCursor'], put]),
  [at('vendor'), { any: ['thing'] }],
  [at('outputSchema/properties/next/$ref'), 'https://probed.test/time.json'],
  [at('outputSchema/properties/next'), { type: 'string', required: true }],
  [at('outputSchema/properties/next'), { nullable: true }],
  [at('outputSchema/properties/next'), { type: 'int' }],
  [at('outputSchema/$defs/time/pattern'), '(?P<hour>\\d+)'],
  [at('outputSchema/$defs/time/pattern'), '^a\\-b$'],
  [at('outputSchema/$defs/time'), { $ref: '#/$defs/time' }],
  [at('outputSchema/$id'), 'https://probed.test/output'],
  [at('outputSchema/id'), 'output'],
  [at('outputSchema'), { type: 'array' }],
];

const header = (name, type = 'string') => ({ type, 'x-mcp-header': name });
const HEADERS = [
  ...['From', 'a b', '', 7, 'é'].map((name) => ({ properties: { a: header(name) } })),
  ...['integer', 'boolean', 'number', 'object', ['string']].map((type) => ({ properties: { a: header('A', type) } })),
  { properties: { a: header('Via'), b: header('via') } },
  { properties: { a: { type: 'object', properties: { b: header('B') } } } },
  { properties: { a: { type: 'array', items: header('A') } } },
  { properties: { a: { anyOf: [header('A')] } } },
  { properties: { a: { default: header('not a schema') } } },
  { properties: { 'x-mcp-header': { type: 'string' } } },
  { $defs: { a: header('A') } },
  { 'x-mcp-header': 'Top' },
].map((schema) => [at('inputSchema'), { type: 'object', ...schema }]);

const ERAS = {
  '2025-11-25': {
    page: {
      result: { tools: [TOOL], _meta: { progressToken: 1, 'io.modelcontextprotocol/related-task': { taskId: 't' } } },
    },
    slips: SLIPS,
    greeting: { initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: INFO } },
    connect: (url, fetch) => [new Client(INFO), new StreamableHTTPClientTransport(url, { fetch })],
    // JSON Schema forbids these, though this client does not look.
    unsound: /Schema\/\$schema = /,
  },
  [MODERN]: {
    page: { result: { tools: [TOOL], ...COMPLETE, _meta: {} } },
    slips: [...SLIPS, ...HEADERS, [['result', 'ttlMs'], -1], [['result', 'ttlMs'], 0.5]],
    greeting: { 'server/discover': { supportedVersions: [MODERN], capabilities: { tools: {} }, ...COMPLETE } },
    connect: (url, fetch) => [
      new ModernClient(INFO, { versionNegotiation: { mode: { pin: MODERN } } }),
      new ModernTransport(url, { fetch }),
    ],
    unsound: /inputSchema\/(?:properties|required|required\/0) = /,
  },
};

/** The one server that both the SDK and the audit talk to. */
function replyTo(body, greeting, page) {
  if (!body?.length) return { status: 405 };
  const { id, method } = JSON.parse(body.toString());
  if (id === undefined) return { status: 202 };
  const known = method === 'tools/list' ? page : greeting[method] && { result: greeting[method] };
  return { status: 200, json: { jsonrpc: '2.0', id, ...(known ?? { error: { code: -32601, message: 'Unknown' } }) } };
}

/** Whether the client throws, or drops a tool. */
async function isRefused({ connect, greeting }, page) {
  const [client, transport] = connect(new URL('https://probed.test/mcp'), async (_, { body }) => {
    const { status, json } = replyTo(body, greeting, page);
    return json ? Response.json(json) : new Response(null, { status });
  });
  await client.connect(transport);
  // A reply that is not JSON-RPC to the client is reported here, and the request is left waiting.
  const unread = new Promise((resolve) => {
    client.onerror = () => resolve(true);
  });
  const listed = client.listTools().then(
    ({ tools }) => tools.length !== page.result.tools.length,
    () => true,
  );
  return Promise.race([listed, unread]).finally(() => client.close());
}

test.each(Object.entries(ERAS))(
  'in %s, a tool list draws a warning exactly when the official client refuses it',
  async (_, era) => {
    vi.spyOn(console, 'warn').mockImplementation(() => {});
    const cases = [
      { name: 'as it is', value: era.page },
      ...mutationsOf(era.page),
      ...era.slips.map(([path, put]) => changed(era.page, path, put)),
    ];
    const reply = (page, body) => replyTo(body, era.greeting, page);
    const judged = await judgeCases(cases, mcpRecord(), reply, (page) => isRefused(era, page));
    const refused = judged.filter((one) => one.refused);
    const accepted = judged.filter((one) => !one.refused && !era.unsound.test(one.name));
    expect.soft(refused.filter((one) => one.warnings.length === 0)).toEqual([]);
    expect(accepted.filter((one) => one.warnings.length > 0)).toEqual([]);
    expect(Math.min(refused.length, accepted.length)).toBeGreaterThan(100);
  },
  600_000,
);
