- id: duadp.agent.fields
  title: An agent has a name, capabilities and protocols
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  schema:
    type: object
    required: [name, capabilities, protocols]
    properties:
      name: { type: string, pattern: \S, description: a name }
      capabilities: &strings { type: array, items: { type: string } }
      protocols: *strings
  fix: Give each agent a "name", and "capabilities" and "protocols" as arrays of strings.

- id: duadp.agent.did
  title: An agent has a DID
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  schema: { required: [did], properties: { did: { type: string, format: did } } }
  note: Only the syntax is checked, since no way to resolve did:ossa is published.
  fix: Set "did" to a DID, such as did:web:<domain>:agents:<name>.

- id: duadp.agent.endpoint
  title: An agent has an HTTPS endpoint
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  schema: { required: [endpoint], properties: { endpoint: { type: string, format: https-url } } }
  fix: Set "endpoint" to the absolute https:// URL of the agent.

- id: duadp.agent.name-unique
  title: No two agents share a name
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  predicate: unique
  options: { field: name }
  fix: Rename or remove one of them.

- id: duadp.agent.did-unique
  title: No two agents share a DID
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  predicate: unique
  options: { field: did }
  fix: Give each agent a DID of its own.

- id: duadp.agent.rate-limit
  title: An agent's rate limits are positive integers
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  schema:
    properties:
      rate_limit:
        type: object
        additionalProperties: { type: integer, minimum: 1, description: a positive integer }
  fix: 'Write "rate_limit" as, for example, { "requests_per_minute": 60, "concurrent_sessions": 10 }.'

- id: duadp.agent.version
  title: An agent has a semantic version
  level: should
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  schema: { required: [version], properties: { version: { type: string, format: semver } } }
  fix: Set "version" to a string such as "2.1.0".

- id: duadp.agent.status
  title: An agent gives its status
  level: should
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: agents
  ifNone: not-applicable
  schema: { required: [status], properties: { status: { type: string } } }
  note: The whitepaper shows only "active", so any string is accepted.
  fix: 'Add "status": "active".'

- id: duadp.agent.known-protocols
  title: An agent's protocols are known ones
  level: should
  basis: stated
  cite: duadp#well-known
  needs: [duadp.agent.fields]
  each: agents
  ifNone: not-applicable
  schema: { properties: { protocols: { items: { enum: [mcp, a2a] } } } }
  fix: Use "mcp" and "a2a", in lower case. Queries by protocol will not find other names.
