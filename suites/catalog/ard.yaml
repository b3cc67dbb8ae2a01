# What ARD asks of ard.json.
- id: catalog.ard.identifier
  title: An ARD entry's identifier is a urn:air with a domain
  level: must
  basis: stated
  cite: ard#urn
  needs: [catalog.file.entries]
  each: ardEntries
  ifNone: not-applicable
  predicate: air-urn
  fix: Write urn:air:, your domain, and then names of letters, digits, ".", "_" and "-", with a colon before each.

- id: catalog.ard.display-name
  title: An ARD entry has a displayName
  level: must
  basis: stated
  cite: ard#terms
  needs: [catalog.file.entries]
  each: ardEntries
  ifNone: not-applicable
  when: { type: object }
  schema: { required: [displayName] }
  note: AI Catalog advises leaving it out for a card, so a sound ai-catalog.json may fail here when it is copied.
  fix: Add a "displayName".

- id: catalog.ard.content
  title: An ARD entry's url is absolute, and its data an object
  level: must
  basis: stated
  cite: ard#schema
  needs: [catalog.file.entries]
  each: ardEntries
  ifNone: not-applicable
  when: { type: object }
  schema: { properties: { url: { type: string, format: uri }, data: { type: object } } }
  fix: Give the whole URL, with its scheme and host, or the artifact as a JSON object.

- id: catalog.ard.terms
  title: The terms that ARD adds have the right types
  level: must
  basis: stated
  cite: ard#schema
  needs: [catalog.file.entries]
  each: ardEntries
  ifNone: not-applicable
  when: { type: object }
  schema:
    properties:
      "@id": { type: string }
      "@context": { type: [string, object, array], format: uri }
      capabilities: { type: array, items: { type: string } }
      representativeQueries: { type: array, items: { type: string } }
      metadata: { type: object, additionalProperties: { type: [string, number, boolean, "null"] } }
      trustManifest: { properties: { signature: { type: string } } }
  fix: Correct the member. A value in "metadata" cannot be a list or an object.

- id: catalog.ard.node-id
  title: An ARD entry's @id and identifier name one resource
  level: must
  basis: stated
  cite: ard#urn
  needs: [catalog.file.entries]
  each: ardEntries
  ifNone: not-applicable
  predicate: same-node-id
  note: Only an @id that is a urn:air can be compared.
  fix: Set "@id" to the identifier, or leave it out.

- id: catalog.ard.media-type
  title: An ARD entry's type is a media type
  level: should
  basis: stated
  cite: ard#terms
  needs: [catalog.file.entries]
  each: ardEntries
  ifNone: not-applicable
  when: { type: object, required: [type], properties: { type: { type: string } } }
  schema:
    properties:
      type:
        description: a media type, such as application/mcp-server-card+json
        pattern: '^[\w!#$&^.+-]+/[\w!#$&^.+-]+([ \t]*;[ \t]*[\w!#$&^.+-]+=([\w!#$%&''*^.+|~-]+|"([^"\\]|\\.)*"))*$'
  note: ARD's text requires it, but its schema and its own checker accept any string, so this is a warning.
  fix: Write the type as type/subtype, with no spaces.

- id: catalog.ard.discovery-type
  title: An ARD entry's type is an application type, or that of a skill
  level: may
  basis: convention
  cite: ard#checker
  needs: [catalog.ard.media-type]
  each: ardEntries
  ifNone: not-applicable
  when: { type: object, required: [type], properties: { type: { type: string } } }
  schema:
    properties:
      type:
        description: a type that ARD's own checker accepts without a warning
        pattern: '^[Aa]pplication/|^[Tt]ext/[Mm]arkdown.*"urn:air:agent-skills"'
  fix: Nothing, if the type is right. Registries may not know what to do with it.

- id: catalog.ard.queries
  title: An ARD entry has 2 to 5 representative queries
  level: should
  basis: stated
  cite: ard#terms
  needs: [catalog.file.entries]
  each: ardEntries
  ifNone: not-applicable
  when: { type: object }
  schema:
    required: [representativeQueries]
    properties: { representativeQueries: { minItems: 2, maxItems: 5, description: a list of 2 to 5 queries } }
  fix: List a few requests that the artifact can serve, in a user's words. Registries search by them.
