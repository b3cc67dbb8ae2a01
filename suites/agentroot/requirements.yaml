- requirement: A TXT record at _agentroot.<domain> announces the domain.
  cite: agentroot#dns-record
  level: must
  checks: [agentroot.txt.present]

- requirement: Entries that no DNS record leads to are unverified.
  cite: agentroot#verification
  level: should
  checks: [agentroot.txt.backs-url]

- requirement: The record begins with the whole token v=ar1, once its strings are joined.
  cite: agentroot#versions
  level: must
  checks: [agentroot.txt.version]

- requirement: Fields are key=value, divided by spaces, and a space in a name is written as a plus.
  cite: agentroot#dns-record
  level: must
  checks: [agentroot.txt.fields]

- requirement: A record has a pointer, a skill or a type.
  cite: agentroot#dns-record
  level: must
  checks: [agentroot.txt.mode]

- requirement: New publishers write manifest=, and zone= means the same.
  cite: agentroot#versions
  level: may
  checks: [agentroot.txt.manifest-key]

- requirement: The pointer leads to the well-known path of the domain.
  cite: agentroot#zone-file
  level: should
  checks: [agentroot.txt.pointer-location]

- requirement: Several pointers, repeated keys and the case of keys have no rule.
  cite: agentroot#dns-record
  level: may
  checks: [agentroot.txt.one-source, agentroot.txt.plain-spelling]

- requirement: One string of a TXT record holds at most 255 bytes, and the whole set about 64 KB.
  cite: agentroot#limits
  level: must
  unchecked: DNS cannot carry more, so no published record can break it.

- requirement: A client skips records whose version it does not know, and prefers manifest= to zone=.
  cite: agentroot#versions
  level: must
  unchecked: It binds clients. This tool follows it when it reads records.

- requirement: The DNS answer is not bogus. Signing it is optional.
  cite: rfc4035#status
  level: must
  checks: [agentroot.dnssec.not-bogus, agentroot.dnssec.secure]

- requirement: In a signed zone, the chain of denials has every name and type that the zone serves.
  cite: rfc4035#nsec
  level: should
  checks: [agentroot.dnssec.not-denied]

- requirement: An inline record has the fields of its type.
  cite: agentroot#inline
  level: must
  checks:
    - agentroot.inline.endpoint
    - agentroot.inline.mcp-transport
    - agentroot.inline.skill-source
    - agentroot.inline.skill-member
    - agentroot.inline.name
    - agentroot.inline.agent-protocol

- requirement: An inline record of a remote MCP server has an endpoint.
  cite: agentroot#inline
  level: should
  checks: [agentroot.inline.mcp-endpoint]

- requirement: The zone file is served over HTTPS, with no credentials.
  cite: agentroot#security
  level: must
  checks: [agentroot.zone.https, agentroot.zone.reachable, agentroot.zone.certificate-lifetime]

- requirement: It is served as application/json.
  cite: doma#publish
  level: should
  checks: [agentroot.zone.media-type]

- requirement: It is served with status 200.
  cite: doma#publish
  level: must
  checks: [agentroot.zone.status]

- requirement: It is JSON.
  cite: agentroot#zone-file
  level: must
  checks: [agentroot.zone.parses, agentroot.zone.no-bom, agentroot.zone.unique-keys]

- requirement: It is at most 1 MB.
  cite: agentroot#limits
  level: must
  checks: [agentroot.zone.size]

- requirement: It has about 100 records at most.
  cite: agentroot#limits
  level: should
  checks: [agentroot.zone.record-count]

- requirement: It is an object with a domain and an array of records.
  cite: agentroot#zone-file
  level: must
  checks: [agentroot.zone.shape, agentroot.zone.not-empty]

- requirement: Its domain is the one that was looked up.
  cite: agentroot#zone-file
  level: must
  checks: [agentroot.zone.domain-matches]

- requirement: Its domain is the host that serves it.
  cite: doma#zone-file
  level: should
  checks: [agentroot.zone.served-by-domain]

- requirement: Its domain is an apex.
  cite: doma#zone-file
  level: should
  unchecked: It would rule out the subdomain zone files that AgentRoot's own documentation provides for.

- requirement: What is published is public, so it holds no secret.
  cite: agentroot#security
  level: should
  checks: [agentroot.txt.no-secrets, agentroot.zone.no-secrets]

- requirement: Subdomain hints are strings, each a label.
  cite: agentroot#zone-file
  level: must
  checks: [agentroot.subdomain.list, agentroot.subdomain.label]

- requirement: A subdomain counts only through its own TXT record.
  cite: agentroot#dns-record
  level: must
  checks: [agentroot.subdomain.announced]

- requirement: Every record, of a built-in or a custom type, has a type, an id, a name and a description.
  cite: agentroot#record-types
  level: must
  checks: [agentroot.record.base-fields, agentroot.record.described, agentroot.record.type-spelling]

- requirement: The hosted registry takes only the built-in types.
  cite: agentroot#record-types
  level: may
  checks: [agentroot.record.built-in-type, agentroot.inline.built-in-type]

- requirement: Ids are unique, and made of lower-case letters, digits and hyphens.
  cite: agentroot#zone-file
  level: must
  checks: [agentroot.record.id-unique, agentroot.record.id-format]

- requirement: URLs in records use HTTPS.
  cite: agentroot#record-types
  level: should
  checks: [agentroot.record.urls-https, agentroot.inline.urls-https]

- requirement: Hints on authentication, price and documentation take the listed values.
  cite: doma#zone-file
  level: may
  checks: [agentroot.record.hints]

- requirement: An agent has an endpoint, and may name its protocol.
  cite: agentroot#record-types
  level: must
  checks: [agentroot.record.agent-endpoint, agentroot.record.agent-protocol]

- requirement: An MCP server has a transport and, if it is remote, an endpoint.
  cite: agentroot#record-types
  level: must
  checks: [agentroot.record.mcp-transport, agentroot.record.mcp-endpoint]

- requirement: A local MCP server says how it is installed.
  cite: agentroot#record-types
  level: should
  checks: [agentroot.record.mcp-install]

- requirement: Listed tools have a name and a description.
  cite: agentroot#record-types
  level: may
  checks: [agentroot.record.mcp-tools]

- requirement: A skill record has an index, a SKILL.md or a list of complete skills.
  cite: agentroot#record-types
  level: must
  checks: [agentroot.record.skill-source, agentroot.record.skill-member, agentroot.record.skill-items]

- requirement: A2A and payment records have an endpoint.
  cite: agentroot#record-types
  level: must
  checks: [agentroot.record.a2a-endpoint, agentroot.record.payment-endpoint]

- requirement: A payment record gives its protocols, methods and assets.
  cite: agentroot#record-types
  level: may
  unchecked: No source that we could read gives their shapes, or says which are required.

- requirement: Records list their capabilities or tools.
  cite: doma#overview
  level: may
  checks: [agentroot.record.searchable]

- requirement: The registry verifies again periodically, and drops what DNS no longer backs.
  cite: agentroot#verification
  level: must
  unchecked: It binds the registry, which is optional. A repeated crawl applies the same states.
