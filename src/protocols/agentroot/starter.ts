import type { JsonObject } from '../../base/values.js';
import type { StarterAgent } from '../kit/protocol.js';

/** A record has one type, so an agent that speaks both MCP and A2A gets two. */
function recordsOf({ id, name, description, endpoint, capabilities, protocols }: StarterAgent): JsonObject[] {
  const spoken = ['mcp', 'a2a'].filter((type) => protocols.includes(type));
  return (spoken.length > 0 ? spoken : ['agent']).map((type, index) => ({
    type,
    id: index === 0 ? id : `${id}-${type}`,
    name,
    description,
    endpoint,
    capabilities,
    ...(type === 'mcp' && { transport: 'streamable-http', tools: [] }),
    // With no `protocol`, a client takes an agent to speak A2A.
    ...(type === 'agent' && { protocol: protocols.find((one) => one === 'graphql' || one === 'websocket') ?? 'rest' }),
  }));
}

export function starter(domain: string, agents: StarterAgent[]): JsonObject {
  return { domain, records: agents.flatMap(recordsOf) };
}
