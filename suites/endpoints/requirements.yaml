# The levels are the sources' own. No check here is a must, as no discovery protocol requires that an endpoint works.
- requirement: An endpoint or skill file is at a public HTTPS URL.
  cite: agentroot#record-types
  level: should
  checks: [endpoints.mcp.address, endpoints.a2a.address, endpoints.skills.address]
- requirement: What a record calls an MCP server answers as one, in some revision of the protocol.
  cite: mcp#versioning
  level: should
  checks: [endpoints.mcp.reachable, endpoints.mcp.protocol]
- requirement: From 2026-07-28, a server answers server/discover with its versions and capabilities.
  cite: mcp#versioning
  level: must
  checks: [endpoints.mcp.discover-result]
- requirement: Up to 2025-11-25, a server answers initialize with a version, its capabilities and its name.
  cite: mcp#lifecycle
  level: must
  checks: [endpoints.mcp.initialize-result]
- requirement: A server answers a notification that it accepts with 202.
  cite: mcp#transports
  level: must
  checks: [endpoints.mcp.initialized]
- requirement: A session id is visible ASCII.
  cite: mcp#transports
  level: must
  checks: [endpoints.mcp.session-id]
- requirement: A client ends its session with DELETE, which a server may refuse with 405.
  cite: mcp#transports
  level: may
  checks: [endpoints.mcp.session-end]
- requirement: Streamable HTTP replaces the HTTP+SSE transport.
  cite: mcp#transports
  level: may
  checks: [endpoints.mcp.current-transport]
- requirement: A record's transport and tools are those of its server.
  cite: agentroot#record-types
  level: should
  checks: [endpoints.mcp.declared-transport, endpoints.mcp.declared-tools]
- requirement: A server with tools lists them, each with a name and an input schema.
  cite: mcp#tools
  level: must
  checks: [endpoints.mcp.tool-list, endpoints.mcp.tool-pages, endpoints.mcp.tool-fields]
- requirement: A tool's schemas are valid JSON Schema. Up to 2025-11-25 they describe objects.
  cite: mcp#tools
  level: must
  checks: [endpoints.mcp.tool-schemas, endpoints.mcp.output-schema]
- requirement: An x-mcp-header is a unique header name, on a primitive argument that properties alone lead to.
  cite: mcp#headers
  level: must
  checks: [endpoints.mcp.header-parameters]
- requirement: A server that uses OAuth has protected resource metadata that lists an authorisation server.
  cite: mcp#authorization
  level: must
  checks: [endpoints.mcp.auth-metadata, endpoints.mcp.auth-servers]
- requirement: Protected resource metadata names the resource that it was fetched for.
  cite: rfc9728#validation
  level: must
  checks: [endpoints.mcp.auth-resource]
- requirement: A server checks the Origin header, and refuses headers that disagree with the body.
  cite: mcp#transports
  level: must
  unchecked: The probes act as a well-behaved client. MCP has its own conformance suite for the rest.
- requirement: A stdio record's command starts an MCP server.
  cite: agentroot#record-types
  level: should
  unchecked: It would mean running a stranger's program.
- requirement: An agent offers a card, at /.well-known/agent-card.json or at a URL that is given.
  cite: a2a#discovery
  level: must
  checks: [endpoints.a2a.card-found, endpoints.a2a.card-path]
- requirement: A record's endpoint is the agent's card, or the service that the card describes.
  cite: agentroot#record-types
  level: may
  checks: [endpoints.a2a.card-lists-endpoint]
- requirement: JSON that is sent over a network has no byte order mark.
  cite: rfc8259#encoding
  level: must
  checks: [endpoints.a2a.card-no-bom, endpoints.skills.no-bom]
- requirement: A card has a name, description, version, capabilities, default modes and skills.
  cite: a2a#card
  level: must
  checks: [endpoints.a2a.card-fields]
- requirement: A 0.3 card has a URL and a protocol version.
  cite: a2a-0-3#card
  level: must
  checks: [endpoints.a2a.card-v0-3]
- requirement: A 1.0 card lists interfaces with a URL, binding and version, and its required lists are not empty.
  cite: a2a#card
  level: must
  checks: [endpoints.a2a.card-v1]
- requirement: A binding is JSONRPC, GRPC or HTTP+JSON, or else a custom one that is named by a URI.
  cite: a2a#bindings
  level: should
  checks: [endpoints.a2a.binding-name]
- requirement: In a 1.0 card, each security scheme is one of five wrapped kinds, and securityRequirements name them.
  cite: a2a#security
  level: must
  checks: [endpoints.a2a.security-v1]
- requirement: In a 0.3 card, security schemes and requirements are those of OpenAPI.
  cite: a2a-0-3#security
  level: must
  checks: [endpoints.a2a.security-v0-3]
- requirement: Each address in a card uses TLS and serves the binding that is declared for it.
  cite: a2a#interfaces
  level: must
  checks: [endpoints.a2a.interface-address, endpoints.a2a.interface-binding]
- requirement: A gRPC or custom interface serves its binding.
  cite: a2a#interfaces
  level: must
  unchecked: This tool speaks only HTTP/1.1, so it judges the address alone.
- requirement: A card's signature is a JWS whose protected header has alg and kid.
  cite: a2a#signing
  level: must
  checks: [endpoints.a2a.signature-header, endpoints.a2a.signature-verifies]
- requirement: The signed payload is the RFC 8785 form of the card, less its signatures and its fields at their defaults.
  cite: a2a#signing
  level: must
  checks: [endpoints.a2a.signature-form]
- requirement: The protected header's typ is JOSE.
  cite: a2a#signing
  level: should
  unchecked: The text lists it among the required members but words it as advice, and it changes no result.
- requirement: An expired or revoked key is not used.
  cite: a2a#signing
  level: must
  unchecked: A key set has no standard way to say either. A key that was taken out of the set is reported.
- requirement: The index and the files that a skill record leads to are served.
  cite: agentroot#record-types
  level: should
  checks: [endpoints.skills.served]
- requirement: An index has a list of skills, each of which leads to a SKILL.md or an archive.
  cite: skills-discovery#index
  level: must
  checks: [endpoints.skills.index-shape, endpoints.skills.index-entry]
- requirement: The AgentRoot CLI can follow each entry of an index.
  cite: agentroot#record-types
  level: may
  checks: [endpoints.skills.index-urls]
- requirement: A digest in an index is the SHA-256 of the file's bytes.
  cite: skills-discovery#digests
  level: must
  checks: [endpoints.skills.digest]
- requirement: A SKILL.md opens with YAML front matter.
  cite: agent-skills#format
  level: must
  checks: [endpoints.skills.front-matter]
- requirement: A skill has a name, which is that of its folder, and a description.
  cite: agent-skills#front-matter
  level: must
  checks: [endpoints.skills.required-fields, endpoints.skills.name-matches]
- requirement: A skill may give a licence, compatibility, metadata and allowed tools.
  cite: agent-skills#front-matter
  level: may
  checks: [endpoints.skills.optional-fields]
- requirement: A SKILL.md stays within about 500 lines.
  cite: agent-skills#disclosure
  level: should
  checks: [endpoints.skills.length]
- requirement: A skill's supporting files are few, small and linked one level deep.
  cite: agentroot#limits
  level: should
  unchecked: Links in the Markdown are not followed, and archives are not unpacked.
