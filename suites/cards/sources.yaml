mcp-server-card:
  title: MCP Server Cards (experimental, SEP-2127)
  url: https://github.com/modelcontextprotocol/experimental-ext-server-card
  sections:
    schema: schema.ts, ServerCard
    location: Discovery, Server Card Location
    consistency: Discovery, Consistency with Runtime Behavior
    disclosure: Discovery, Information Disclosure
    cors: Discovery, CORS Requirements
    caching: Discovery, Caching
    transport: Discovery, Transport Security
