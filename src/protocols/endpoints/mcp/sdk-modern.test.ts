import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { outcomesOf, publish } from '../../../testing/endpoints.js';
import { reasonsByCheck } from '../../../testing/scenarios.js';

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
  const tools = [{ name: 'departures', description: 'Lists trains.' }];
  const { site, audit } = await publish([
    { type: 'mcp', endpoint: 'https://probed.test/mcp', transport: 'streamable-http', tools },
  ]);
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
