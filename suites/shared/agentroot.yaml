# What AgentRoot asks alike of a record in a zone file and of an inline one.

agentroot-mcp-transport:
  title: An MCP record names its transport
  basis: stated
  each: records
  where: { type: mcp }
  ifNone: not-applicable
  schema: { required: [transport], properties: { transport: { enum: [sse, streamable-http, stdio] } } }
  fix: Set "transport" to streamable-http, sse or stdio.

agentroot-agent-protocol:
  title: An agent's protocol is a known one
  basis: stated
  each: records
  where: { type: agent }
  ifNone: not-applicable
  schema: { properties: { protocol: { enum: [a2a, rest, graphql, websocket] } } }
  fix: Use a2a, rest, graphql or websocket, or leave "protocol" out for a2a.
