import { McpServer, type McpSettings } from '../endpoints/mcp.js';
import type { Site } from '../site.js';

/** Serves MCP at each route key. `docs/endpoints.md` lists the settings. */
export function mcpServer(servers: Record<string, McpSettings>, site: Site): void {
  for (const [key, settings] of Object.entries(servers)) {
    const server = new McpServer(settings);
    site.handle(key, (request) => server.handle(request));
  }
}
