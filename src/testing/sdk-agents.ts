import { createServer } from 'node:https';
import { AgentCard, Message } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import express from 'express';
import { z } from 'zod';
import type { Lab } from '../lab/lab.js';
import type { Site } from '../lab/site.js';
import { closedAfterUse, stoppedAfterUse } from './lifetime.js';
import { listen } from './servers/scripted.js';

/** A server of the official MCP SDK at a route, with one tool, `review`. Gives the headers of each request to it. */
export function serveMcp(
  site: Site,
  route: string,
  legacy: 'stateless' | 'reject' = 'stateless',
): Record<string, unknown>[] {
  const handler = closedAfterUse(
    createMcpHandler(
      () => {
        const server = new McpServer({ name: site.name, version: '1.0.0' });
        server.registerTool('review', { inputSchema: z.object({ code: z.string() }) }, ({ code }) => ({
          content: [{ type: 'text', text: `${site.name} read ${code}` }],
        }));
        return server;
      },
      { legacy },
    ),
  );
  const seen: Record<string, unknown>[] = [];
  site.handle(`POST ${route}`, async ({ url, method, headers, body }) => {
    seen.push(headers);
    const response = await handler.fetch(new Request(url, { method, headers, body }));
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  });
  return seen;
}

/** An agent of the official A2A SDK at `a2a.<domain>`, which greets. Gives the `connectTo` rule that leads to it. */
export async function serveA2a(lab: Lab, site: Site): Promise<string> {
  const host = `a2a.${site.domain}`;
  const card = AgentCard.fromJSON({
    name: 'Greeter',
    description: 'Greets.',
    version: '1.0.0',
    supportedInterfaces: [{ url: `https://${host}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    skills: [{ id: 'greet', name: 'Greet', description: 'Greets.', tags: [] }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
    async execute(_, bus) {
      const parts = [{ text: `hello from ${site.name}` }];
      bus.publish(AgentEvent.message(Message.fromJSON({ messageId: 'reply', role: 'ROLE_AGENT', parts })));
      bus.finished();
    },
    async cancelTask() {},
  });
  const app = express()
    .use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
    .use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  const { port } = stoppedAfterUse(await listen(createServer(await lab.certificateFor(host), app)));
  site.setRecords('a2a A', '127.0.0.1');
  return `${host}:::${port}`;
}
