- id: agentroot.inline.endpoint
  title: An inline agent or A2A record has an endpoint
  level: must
  basis: stated
  cite: agentroot#inline
  needs: [agentroot.txt.mode]
  each: inline
  ifNone: not-applicable
  schema:
    if: { properties: { type: { enum: [agent, a2a] } } }
    then: { required: [endpoint], properties: { endpoint: { format: uri } } }
  fix: Add endpoint=<absolute URL>.

- id: agentroot.inline.mcp-transport
  include: agentroot-mcp-transport
  title: An inline MCP record names its transport
  level: must
  cite: agentroot#inline
  needs: [agentroot.txt.mode]
  each: inline
  fix: Add transport=streamable-http, sse or stdio.

- id: agentroot.inline.mcp-endpoint
  title: An inline record of a remote MCP server has an endpoint
  level: should
  basis: stated
  cite: agentroot#inline
  needs: [agentroot.txt.mode]
  each: inline
  where: { type: mcp }
  ifNone: not-applicable
  schema:
    if: { required: [transport], properties: { transport: { const: stdio } } }
    else: { required: [endpoint], properties: { endpoint: { format: uri } } }
  note: AgentRoot's own publishing form is reported to write such records with no endpoint.
  fix: Add endpoint=<absolute URL of the server>. Without it no client can use the record.

- id: agentroot.inline.skill-source
  title: An inline skill says where it is
  level: must
  basis: stated
  cite: agentroot#inline
  needs: [agentroot.txt.mode]
  each: inline
  where: { type: skill }
  ifNone: not-applicable
  schema:
    description: a record with index= or skill_md=
    anyOf:
      - { required: [index] }
      - { required: [skill_md] }
      - { required: [skill_md_url], properties: { skill_md_url: { format: uri } } }
    properties: { index: { format: uri }, skill_md: { format: uri } }
  fix: Add index=<URL of a skills index> or skill_md=<URL of a SKILL.md>.

- id: agentroot.inline.skill-member
  title: An inline skill gives its place under a documented key
  level: should
  basis: stated
  cite: agentroot#inline
  needs: [agentroot.inline.skill-source]
  each: inline
  where: { type: skill }
  ifNone: not-applicable
  schema: { anyOf: [{ required: [index] }, { required: [skill_md] }] }
  message: it has only skill_md_url=, which the documentation does not list
  fix: Write skill_md= in place of skill_md_url=.

- id: agentroot.inline.built-in-type
  title: An inline record has a built-in type
  level: may
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.txt.mode]
  each: inline
  ifNone: not-applicable
  schema: { properties: { type: { enum: [agent, mcp, skill, a2a, payment] } } }
  reason: custom-type
  message: "{found} is a custom type, which conforms, but which the hosted registry refuses today"
  fix: To be listed in the hosted registry, use one of the built-in types.

- id: agentroot.inline.name
  title: An inline agent, MCP or A2A record has a name
  level: should
  basis: stated
  cite: agentroot#inline
  needs: [agentroot.txt.mode]
  each: inline
  ifNone: not-applicable
  schema:
    if: { properties: { type: { enum: [agent, mcp, a2a] } } }
    then: { required: [name], properties: { name: { minLength: 1, description: a name } } }
  fix: Add name=<name>, with "+" for each space.

- id: agentroot.inline.urls-https
  title: URLs in an inline record use TLS
  level: should
  basis: implied
  cite: agentroot#inline
  needs: [agentroot.txt.mode]
  each: inline
  ifNone: not-applicable
  schema:
    properties:
      endpoint:
        &secure {
          not: { type: string, pattern: "^([hH][tT][tT][pP]|[wW][sS]):" },
          description: an https:// or wss:// URL,
        }
      index: *secure
      skill_md: *secure
      skill_md_url: *secure
  reason: plain-http
  fix: Serve it over HTTPS, and give that URL.

- id: agentroot.inline.agent-protocol
  include: agentroot-agent-protocol
  title: An inline agent's protocol is a known one
  level: may
  cite: agentroot#inline
  needs: [agentroot.txt.mode]
  each: inline
  fix: Use a2a, rest, graphql or websocket, or leave protocol= out for a2a.
