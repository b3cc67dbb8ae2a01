mcp:
  title: Model Context Protocol
  url: https://modelcontextprotocol.io/specification/2025-11-25
  sections:
    transports: ["2025-11-25, Transports", "https://modelcontextprotocol.io/specification/2025-11-25/basic/transports"]
    lifecycle: ["2025-11-25, Lifecycle", "https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle"]
    authorization:
      ["2025-11-25, Authorization", "https://modelcontextprotocol.io/specification/2025-11-25/basic/authorization"]
    tools: ["2025-11-25, Tools", "https://modelcontextprotocol.io/specification/2025-11-25/server/tools"]
    headers:
      - 2026-07-28, Streamable HTTP
      - https://modelcontextprotocol.io/specification/2026-07-28/basic/transports/streamable-http
    versioning: ["2026-07-28, Versioning", "https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning"]
rfc9728:
  title: RFC 9728, OAuth 2.0 Protected Resource Metadata
  url: https://www.rfc-editor.org/rfc/rfc9728
  sections:
    validation: ["3.3, Protected Resource Metadata Validation", "https://www.rfc-editor.org/rfc/rfc9728#section-3.3"]
