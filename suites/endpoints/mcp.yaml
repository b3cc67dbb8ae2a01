- id: endpoints.mcp.address
  title: The MCP endpoint is an HTTPS URL that other hosts can reach
  level: should
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  each: mcpServers
  ifNone: not-applicable
  predicate: public-address
  note: Judged from the text alone. An address that fails is never contacted.
  fix: Declare the public https:// URL of the server, not the address that it listens on.

- id: endpoints.mcp.reachable
  title: The MCP endpoint's host answers over HTTPS
  revision: 2
  level: should
  basis: implied
  cite: mcp#transports
  optIn: endpoints
  needs: [endpoints.mcp.address]
  each: mcpServers
  ifNone: not-applicable
  predicate: reaches-server
  fix: >-
    Serve the endpoint with a valid certificate. Behind a proxy, have the server honour X-Forwarded-Proto and
    X-Forwarded-Host, or declare the URL that needs no redirect. If the server has a list of allowed hosts, put its
    public name there.

- id: endpoints.mcp.protocol
  title: The endpoint speaks MCP
  revision: 2
  level: should
  basis: implied
  cite: mcp#versioning
  optIn: endpoints
  needs: [endpoints.mcp.reachable]
  each: mcpServers
  ifNone: not-applicable
  predicate: speaks-mcp
  note: Any of initialize, server/discover and the legacy SSE transport will do.
  fix: >-
    Declare the exact URL at which the server answers MCP requests. A server that answers 401 may be sound; it is
    listed as "needs authorisation, unconfirmed", as this tool does not sign in.

- id: endpoints.mcp.discover-result
  title: The result of server/discover gives versions and capabilities
  revision: 2
  level: should
  basis: stated
  cite: mcp#versioning
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpDiscoveries
  ifNone: not-applicable
  schema:
    required: [supportedVersions, capabilities]
    properties:
      supportedVersions:
        { type: array, minItems: 1, items: { type: string }, description: a list of one or more versions }
      capabilities: { type: object }
  note: It is asked only of a server that refuses initialize, or that settles on 2026-07-28 or later.
  fix: Return "supportedVersions" and a "capabilities" object from server/discover.

- id: endpoints.mcp.initialize-result
  title: The result of initialize gives a version, capabilities and the name of the server
  revision: 2
  level: should
  basis: stated
  cite: mcp#lifecycle
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpInitializations
  ifNone: not-applicable
  schema:
    required: [protocolVersion, capabilities, serverInfo]
    properties:
      protocolVersion:
        { type: string, pattern: '^\d{4}-\d\d-\d\d$', description: "a revision of MCP, such as 2025-11-25" }
      capabilities:
        type: object
        properties:
          tools: &offer { type: object, properties: { listChanged: { type: boolean } } }
          prompts: *offer
          resources: *offer
      instructions: { type: string }
      serverInfo:
        type: object
        required: [name, version]
        properties: { name: { type: string }, version: { type: string } }
  fix: Return "protocolVersion", "capabilities", and "serverInfo" with a "name" and a "version".

- id: endpoints.mcp.initialized
  title: The server accepts notifications/initialized
  level: should
  basis: stated
  cite: mcp#transports
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpServers
  ifNone: not-applicable
  predicate: accepts-initialized
  note: On the legacy transport, which names no status, any 2xx will do.
  fix: Answer a notification with status 202 and no body.

- id: endpoints.mcp.session-id
  title: A session id is visible ASCII
  level: should
  basis: stated
  cite: mcp#transports
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpSessions
  ifNone: not-applicable
  schema:
    properties:
      sessionId: { type: string, pattern: "^[!-~]+$", description: "visible ASCII, with no spaces" }
  message: the Mcp-Session-Id header holds a space, or a character that is not visible ASCII
  fix: Use only the characters 0x21 to 0x7E in MCP-Session-Id.

- id: endpoints.mcp.session-end
  title: The server ends a session on DELETE, or says that it does not
  level: may
  basis: implied
  cite: mcp#transports
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpServers
  ifNone: not-applicable
  predicate: ends-session
  fix: Answer a DELETE that carries MCP-Session-Id with success, or with 405.

- id: endpoints.mcp.declared-transport
  title: The server speaks the transport that its entry declares
  level: should
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpClaims
  ifNone: not-applicable
  predicate: transport-spoken
  note: A DUADP agent declares no transport, so either will do.
  fix: >-
    Set "transport" to what the server speaks. A server that answers POSTs at this URL is streamable-http, even when
    its answers are event streams.

- id: endpoints.mcp.current-transport
  title: The server speaks Streamable HTTP
  level: may
  basis: stated
  cite: mcp#transports
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpTransports
  ifNone: not-applicable
  schema:
    properties:
      transports:
        contains: { const: streamable-http }
        description: a list that has streamable-http
  reason: legacy-transport
  message: the server speaks only the legacy SSE transport, which is deprecated
  fix: Offer Streamable HTTP. The SSE endpoint can stay beside it for older clients.

- id: endpoints.mcp.tool-list
  title: The tools can be listed, to the last page
  revision: 2
  level: should
  basis: stated
  cite: mcp#tools
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpServers
  ifNone: not-applicable
  predicate: lists-tools
  note: Asked when the server offers tools, or an entry declares some.
  fix: Answer tools/list with a "tools" array, and leave out "nextCursor" on the last page.

- id: endpoints.mcp.tool-pages
  title: Each page of tools is a reply that clients accept
  level: should
  basis: stated
  cite: mcp#tools
  optIn: endpoints
  needs: [endpoints.mcp.protocol]
  each: mcpToolPages
  ifNone: not-applicable
  schema:
    properties:
      reply:
        additionalProperties: false
        properties:
          jsonrpc: true
          id: true
          result:
            properties:
              nextCursor: { type: string, description: "a string; the last page leaves it out" }
              _meta: { type: object }
    if: { properties: { isModern: { const: true } } }
    then:
      properties:
        reply:
          properties:
            result:
              required: [resultType, ttlMs, cacheScope]
              properties:
                resultType: { const: complete }
                ttlMs: { type: integer, minimum: 0, description: "a whole number of milliseconds, 0 or more" }
                cacheScope: { enum: [public, private] }
    else:
      properties:
        reply:
          properties:
            result:
              properties:
                _meta:
                  properties:
                    progressToken: { anyOf: [{ type: string }, { type: integer }], description: a string or an integer }
                    io.modelcontextprotocol/related-task:
                      { type: object, required: [taskId], properties: { taskId: { type: string } } }
  note: The official client refuses the whole list for any of these.
  fix: >-
    Leave out members that have no value, such as "nextCursor" or "error", rather than sending null. From 2026-07-28,
    give "resultType", "ttlMs" and "cacheScope".

- id: endpoints.mcp.tool-fields
  title: Each tool has a name and an input schema, and its members have their specified types
  level: should
  basis: stated
  cite: mcp#tools
  optIn: endpoints
  needs: [endpoints.mcp.tool-list]
  each: mcpTools
  ifNone: not-applicable
  schema:
    type: object
    required: [name, inputSchema]
    properties:
      name: &text { type: string }
      title: *text
      description: *text
      inputSchema:
        type: object
        required: [type]
        properties:
          $schema: *text
          type: { const: object }
          properties: &properties { type: object, description: "an object, which is {} when there are none" }
          required: &texts { type: array, items: *text }
      outputSchema: { type: object, properties: { $schema: *text } }
      annotations:
        type: object
        properties:
          title: *text
          readOnlyHint: &flag { type: boolean }
          destructiveHint: *flag
          idempotentHint: *flag
          openWorldHint: *flag
      icons:
        type: array
        items:
          type: object
          required: [src]
          properties: { src: *text, mimeType: *text, sizes: *texts, theme: { enum: [light, dark] } }
      _meta: { type: object }
  note: One such fault makes the official client refuse every tool of the server.
  fix: >-
    Give each tool a "name" and an "inputSchema" of type object, even when it takes no arguments. Leave out a member
    that has no value, rather than sending null. In PHP, write an empty object as new stdClass, since [] is a list.

- id: endpoints.mcp.tool-schemas
  title: Up to 2025-11-25, each tool's schemas describe objects, property by property
  level: should
  basis: stated
  cite: mcp#tools
  optIn: endpoints
  needs: [endpoints.mcp.tool-fields]
  each: mcpHandshakeTools
  ifNone: not-applicable
  schema:
    properties:
      inputSchema:
        properties:
          properties: &each-a-schema # The official client lets an array through.
            additionalProperties:
              anyOf: [{ type: object }, { type: array }]
              description: 'a schema object, such as {"type":"string"}, or {} for any value'
      outputSchema:
        required: [type]
        properties:
          type: { const: object }
          properties: { <<: [*properties, *each-a-schema] }
          required: *texts
      execution: { type: object, properties: { taskSupport: { enum: [forbidden, optional, required] } } }
  note: One such fault makes the official client refuse every tool of the server. 2026-07-28 allows any schema here.
  fix: Give each property a schema that is an object, and give "outputSchema" the type object.

- id: endpoints.mcp.output-schema
  title: Each tool's output schema compiles
  level: should
  basis: stated
  cite: mcp#tools
  optIn: endpoints
  needs: [endpoints.mcp.tool-fields]
  each: mcpHandshakeTools
  ifNone: not-applicable
  predicate: output-schema-compiles
  note: The official client of the revisions up to 2025-11-25 compiles each one as it lists the tools.
  fix: >-
    Put the target of each "$ref" inside the schema, use only the types of JSON Schema, and write each "pattern" as
    JavaScript reads it with the u flag.

- id: endpoints.mcp.header-parameters
  title: Each argument that a tool wants as a header can be sent as one
  level: should
  basis: stated
  cite: mcp#headers
  optIn: endpoints
  needs: [endpoints.mcp.tool-fields]
  each: mcpTools
  ifNone: not-applicable
  predicate: header-parameters
  fix: Put "x-mcp-header" only on string, integer or boolean arguments, each with a header name of its own.

- id: endpoints.mcp.declared-tools
  title: The server lists every tool that its entry declares
  level: should
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  needs: [endpoints.mcp.tool-list]
  each: mcpClaims
  ifNone: not-applicable
  predicate: subset
  options: { field: declaredTools, of: servedTools }
  reason: tool-not-served
  message: the entry declares {found}, which the server does not list
  note: The server may list more. The list is the one that a client without credentials gets.
  fix: Bring the entry's "tools" up to date with the names that tools/list gives.

- id: endpoints.mcp.auth-metadata
  title: A server that uses OAuth serves its protected resource metadata
  level: should
  basis: stated
  cite: mcp#authorization
  optIn: endpoints
  needs: [endpoints.mcp.reachable]
  each: mcpServers
  ifNone: not-applicable
  predicate: serves-metadata
  note: >-
    Applies when the challenge names metadata, when some is at a well-known path, or when the entry declares oauth2.
    An API key or a fixed token needs none.
  fix: Serve RFC 9728 metadata, and name its URL as resource_metadata in the WWW-Authenticate header of the 401.

- id: endpoints.mcp.auth-servers
  title: The metadata names the resource and an authorisation server
  level: should
  basis: stated
  cite: mcp#authorization
  optIn: endpoints
  needs: [endpoints.mcp.auth-metadata]
  each: mcpResources
  ifNone: not-applicable
  schema:
    type: object
    required: [resource, authorization_servers]
    properties:
      resource: { type: string, format: https-url }
      authorization_servers:
        type: array
        minItems: 1
        items: { type: string, format: https-url }
        description: a list of one or more issuers
  fix: Give "resource", and list the issuer's HTTPS URL in "authorization_servers".

- id: endpoints.mcp.auth-resource
  title: The metadata is for this endpoint
  level: should
  basis: stated
  cite: rfc9728#validation
  optIn: endpoints
  needs: [endpoints.mcp.auth-servers]
  each: mcpResourceNames
  ifNone: not-applicable
  predicate: resource-covers
  note: A path above the endpoint at the same origin also passes, as it does in the official client.
  fix: Set "resource" to the URL that the entry declares.
