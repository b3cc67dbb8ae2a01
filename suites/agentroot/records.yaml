- id: agentroot.record.base-fields
  title: A record has a type, an id, a name and a description
  level: must
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema:
    type: object
    required: [type, id, name, description]
    properties:
      type: { type: string, minLength: 1, description: a type such as "agent" or "mcp" }
      id: { type: string }
      name: { type: string }
      description: { type: string }
  note: This is all that a record of a custom type needs.
  fix: Give each record "type", "id", "name" and "description" as strings.

- id: agentroot.record.id-format
  title: An id uses lower-case letters, digits and hyphens
  level: must
  basis: stated
  cite: agentroot#zone-file
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema: { properties: { id: { pattern: "^[a-z0-9-]+$", description: 'made of a-z, 0-9 and "-"' } } }
  fix: Write the id as, for example, "db-tools".

- id: agentroot.record.id-unique
  title: No two records share an id
  level: must
  basis: stated
  cite: agentroot#zone-file
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  predicate: unique
  options: { field: id }
  fix: Give one of them another id.

- id: agentroot.record.described
  title: A record's name and description say something
  level: should
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema:
    properties:
      name: { pattern: \S, description: a name }
      description: { pattern: \S, description: a sentence or two }
  reason: blank
  fix: Name the record, and say in a sentence or two what it offers.

- id: agentroot.record.type-spelling
  title: A built-in type is spelt exactly
  level: should
  basis: implied
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema:
    properties:
      type:
        if:
          {
            type: string,
            pattern: &built-in '^\s*([Aa][Gg][Ee][Nn][Tt]|[Mm][Cc][Pp]|[Ss][Kk][Ii][Ll][Ll]|[Aa]2[Aa]|[Pp][Aa][Yy][Mm][Ee][Nn][Tt])\s*$',
          }
        then: { enum: [agent, mcp, skill, a2a, payment] }
  note: Any other spelling is a custom type, which conforms, but which no client treats as the built-in one.
  fix: Write the type in lower case, with no spaces.

- id: agentroot.record.built-in-type
  title: A record has a built-in type
  level: may
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema:
    properties:
      type:
        if: { type: string, minLength: 1 }
        then: { pattern: *built-in, description: 'one of "agent", "mcp", "skill", "a2a", "payment"' }
  reason: custom-type
  message: "{found} is a custom type, which conforms, but which the hosted registry refuses today"
  note: The overview and Doma's guide allow custom types. The registry's validator has a closed list.
  fix: To be listed in the hosted registry, use one of the built-in types.

- id: agentroot.record.urls-https
  title: URLs in a record use TLS
  level: should
  basis: implied
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema:
    properties:
      endpoint:
        &secure {
          not: { type: string, pattern: "^([hH][tT][tT][pP]|[wW][sS]):" },
          description: an https:// or wss:// URL,
        }
      card: *secure
      index: *secure
      skill_md: *secure
      skill_md_url: *secure
      docs: *secure
      source: *secure
      skills: { items: { properties: { skill_md: *secure } } }
  reason: plain-http
  fix: Serve it over HTTPS, and give that URL.

- id: agentroot.record.hints
  title: Optional hints have their documented values
  level: may
  basis: stated
  cite: doma#zone-file
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema:
    properties:
      auth: { enum: [none, api-key, bearer, oauth2] }
      pricing: { enum: [free, freemium, paid] }
      payments: &strings { type: array, items: { type: string } }
      capabilities: *strings
      docs: &url { type: string, format: uri }
      source: *url
      card: *url
      category: { type: string }
  fix: Use the expected value, or leave the hint out.

- id: agentroot.record.agent-endpoint
  title: An agent record has an endpoint
  level: must
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  where: { type: agent }
  ifNone: not-applicable
  schema: &endpoint
    required: [endpoint]
    properties: { endpoint: { type: string, format: uri, description: an absolute URL } }
  fix: Set "endpoint" to the absolute URL at which the agent takes tasks.

- id: agentroot.record.agent-protocol
  include: agentroot-agent-protocol
  level: may
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]

- id: agentroot.record.mcp-transport
  include: agentroot-mcp-transport
  level: must
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]

- id: agentroot.record.mcp-endpoint
  title: A remote MCP server has an endpoint
  level: must
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.record.mcp-transport]
  each: records
  where: { type: mcp }
  ifNone: not-applicable
  schema: { if: { properties: { transport: { const: stdio } } }, else: *endpoint }
  fix: Set "endpoint" to the absolute URL of the server.

- id: agentroot.record.mcp-install
  title: A local MCP server says how to run it
  level: should
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  where: { type: mcp, transport: stdio }
  ifNone: not-applicable
  schema:
    required: [install]
    properties:
      install:
        type: object
        properties: { command: { type: string }, package: { type: string }, npm: { type: string } }
        if: { anyOf: [{ required: [package] }, { required: [npm] }] }
        else: { required: [command] }
  note: One source requires "install". The documentation names "npm", and AgentRoot's own client reads "command" or "package".
  fix: 'Add "install", with a "package", a "command" line or both.'

- id: agentroot.record.mcp-tools
  title: Listed MCP tools have a name and a description
  level: may
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  where: { type: mcp }
  ifNone: not-applicable
  schema:
    properties:
      tools:
        type: array
        items:
          type: object
          required: [name, description]
          properties: { name: { type: string }, description: { type: string } }
  fix: 'Write each tool as { "name": …, "description": … }.'

- id: agentroot.record.skill-source
  title: A skill record says where its skills are
  level: must
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  where: { type: skill }
  ifNone: not-applicable
  schema:
    description: a record with "index", "skill_md" or "skills"
    anyOf:
      - &documented { anyOf: [{ required: [index] }, { required: [skill_md] }, { required: [skills] }] }
      - { required: [skill_md_url], properties: { skill_md_url: { type: string, format: uri } } }
    properties:
      index: &location { type: string, format: uri, description: an absolute URL }
      skill_md: *location
      skills: { type: array }
  fix: Add "index" (the URL of a skills index), "skill_md" (the URL of one SKILL.md) or a "skills" list.

- id: agentroot.record.skill-member
  title: A skill record gives its place under a documented member
  level: should
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.record.skill-source]
  each: records
  where: { type: skill }
  ifNone: not-applicable
  schema: *documented
  message: it has only "skill_md_url", which AgentRoot's own client reads, but its documentation does not list
  fix: Rename "skill_md_url" to "skill_md".

- id: agentroot.record.skill-items
  title: Listed skills are complete
  level: should
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  where: { type: skill }
  ifNone: not-applicable
  schema:
    properties:
      skills:
        items:
          type: object
          required: [id, name, description, skill_md]
          properties:
            { id: { type: string }, name: { type: string }, description: { type: string }, skill_md: *location }
  fix: Give each item of "skills" an "id", a "name", a "description" and a "skill_md" URL.

- id: agentroot.record.a2a-endpoint
  title: An A2A record has an endpoint
  level: must
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  where: { type: a2a }
  ifNone: not-applicable
  schema: *endpoint
  fix: Set "endpoint" to the absolute URL of the service or of its agent card.

- id: agentroot.record.payment-endpoint
  title: A payment record has an endpoint
  level: must
  basis: stated
  cite: agentroot#record-types
  needs: [agentroot.zone.parses]
  each: records
  where: { type: payment }
  ifNone: not-applicable
  schema: *endpoint
  fix: Set "endpoint" to the absolute URL that takes payments.

- id: agentroot.record.searchable
  title: A record lists what it can do
  level: may
  basis: stated
  cite: doma#overview
  needs: [agentroot.zone.parses]
  each: records
  ifNone: not-applicable
  schema:
    allOf:
      - if: &typed { required: [type], properties: { type: { const: agent } }, type: object }
        then: { required: [protocol, capabilities] }
      - if: { <<: *typed, properties: { type: { const: a2a } } }
        then: { required: [capabilities] }
      - if: { <<: *typed, properties: { type: { const: mcp } } }
        then: { required: [tools] }
  note: One source requires these members; AgentRoot's own examples leave them out.
  fix: List "capabilities" for an agent or A2A record, "protocol" for an agent, and "tools" for an MCP server.
