# What both specifications ask of an entry.
- id: catalog.entry.members
  title: An entry has an identifier and a type
  level: must
  basis: stated
  cite: ard#terms
  needs: [catalog.file.entries]
  each: entries
  ifNone: not-applicable
  schema:
    type: object
    required: [identifier]
    properties: { identifier: { type: string }, type: { type: string } }
    if: { required: [mediaType] }
    then:
      { required: [type], reason: former-name, message: '"mediaType" has been renamed; write "type": {"mediaType"}' }
    else: { required: [type] }
  fix: Give the entry an "identifier", such as urn:air:example.com:mcp:weather, and its artifact's media type as "type".

- id: catalog.entry.content
  title: An entry has exactly one of url and data
  level: must
  basis: stated
  cite: ard#value-or-reference
  needs: [catalog.file.entries]
  each: entries
  ifNone: not-applicable
  when: { type: object }
  schema:
    if: { required: [url] }
    then: { not: { required: [data] }, message: the entry has both "url" and "data" }
    else: { required: [data], message: the entry has neither "url" nor "data" }
  pointer: ""
  fix: Link to the artifact in "url", or put it in "data".

- id: catalog.entry.descriptions
  title: An entry's descriptive members have the right types
  level: must
  basis: stated
  cite: ard#schema
  needs: [catalog.file.entries]
  each: entries
  ifNone: not-applicable
  when: { type: object }
  schema:
    properties:
      displayName: { type: string }
      description: { type: string }
      version: { type: string }
      tags: { type: array, items: { type: string } }
      updatedAt: { type: string, format: date-time }
  fix: Correct the member, or leave it out.

- id: catalog.entry.unique
  title: No two entries of a catalog have the same identifier and version
  level: must
  basis: stated
  cite: ai-catalog#versions
  needs: [catalog.file.entries]
  each: entries
  ifNone: not-applicable
  predicate: unique-release
  note: ARD asks for a globally unique identifier, and is silent on versions. We allow them there too.
  fix: Give each artifact its own identifier, and each release of one artifact its own "version".

- id: catalog.entry.current-type
  title: An entry's type is not one that was renamed
  level: should
  basis: stated
  cite: ard#media-types
  needs: [catalog.file.entries]
  each: entries
  ifNone: not-applicable
  when: { type: object, required: [type], properties: { type: { type: string } } }
  schema: { properties: { type: { not: { pattern: '^application/mcp-server\+json\s*(;|$)' } } } }
  reason: former-name
  message: application/mcp-server+json has been renamed; write application/mcp-server-card+json
  fix: Use the current name.

- id: catalog.entry.own-publisher
  title: An entry's identifier names the domain that lists it
  level: may
  basis: convention
  cite: ard#urn
  needs: [catalog.file.entries]
  each: publishers
  ifNone: not-applicable
  predicate: own-publisher
  note: A catalog may list what others publish. Nothing shows that they agree, so such an entry earns no badge.
  fix: If the artifact is yours, put your own domain in its identifier.

- id: catalog.artifact.card-served
  title: An A2A or MCP card that an entry links to is served as JSON
  level: should
  basis: stated
  cite: ai-catalog#entry
  needs: [catalog.file.entries]
  each: linkedCards
  ifNone: not-applicable
  predicate: card-served
  fix: Set "url" to the HTTPS URL of the card, and not to that of the server.

- id: catalog.artifact.version
  title: An entry's version is that of its card
  level: should
  basis: stated
  cite: ai-catalog#entry
  needs: [catalog.artifact.card-served]
  each: linkedCards
  ifNone: not-applicable
  predicate: same-version
  fix: Leave "version" out of the entry, or keep it in step with the card.
