import {
  type CallToolResult,
  createMcpHandler,
  localhostAllowedOrigins,
  McpServer,
  originValidationResponse,
} from '@modelcontextprotocol/server';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { TOOL } from '../../base/package.js';
import { described } from '../descriptions.js';
import { OWN, OWN_PATHS } from '../own.js';
import type { Service } from '../service.js';
import { PUBLISHER_TEXT, runTool, TOOLS } from '../tools.js';

function serverFor(service: Service, visitor: FastifyRequest): McpServer {
  const server = new McpServer(
    { name: TOOL.name, title: OWN.title, version: TOOL.version },
    { instructions: `${OWN.description} ${PUBLISHER_TEXT}`, capabilities: { tools: { listChanged: false } } },
  );
  for (const tool of TOOLS) {
    const { name, title, description, input: inputSchema, audits } = tool;
    const annotations = { readOnlyHint: !audits, destructiveHint: false, openWorldHint: true };
    server.registerTool(name, { title, description, inputSchema, annotations }, async (input) => {
      const { data, isError } = await runTool(tool, input, service, visitor);
      const content: CallToolResult['content'] = [{ type: 'text', text: JSON.stringify(data) }];
      return { content, structuredContent: data, isError };
    });
  }
  return server;
}

/** It keeps no sessions and no streams, so each request has a server of its own, which knows its visitor. */
export function mcpRoutes(app: FastifyInstance, service: Service): void {
  app.route({
    method: ['POST', 'GET', 'DELETE'],
    url: OWN_PATHS.mcp,
    ...described('MCP and A2A', 'MCP over Streamable HTTP, with no sessions: only POST is answered'),
    async handler(visitor) {
      const url = new URL(OWN_PATHS.mcp, service.origin);
      const headers = Object.entries(visitor.headers).map(([name, value]): [string, string] => [name, String(value)]);
      const request = new Request(url, { method: visitor.method, headers });
      // MCP requires this, so that a web page cannot use a registry on its reader's own machine.
      const foreign = originValidationResponse(request, [url.hostname, ...localhostAllowedOrigins()]);
      if (foreign) return foreign;
      const handler = createMcpHandler(() => serverFor(service, visitor), { maxSubscriptions: 0 });
      return handler.fetch(request, { parsedBody: visitor.body });
    },
  });
}
