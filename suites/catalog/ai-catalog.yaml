# What AI Catalog asks of ai-catalog.json, and of nested catalogs.
- id: catalog.ai.spec-version
  title: An AI Catalog states its specVersion, as Major.Minor
  level: must
  basis: stated
  cite: ai-catalog#top-level
  needs: [catalog.file.parses]
  each: aiCatalogs
  ifNone: not-applicable
  when: { type: object }
  schema:
    required: [specVersion]
    properties: { specVersion: { type: string, pattern: '^\d+\.\d+$', description: 'a string such as "1.0"' } }
  fix: 'Add "specVersion": "1.0".'

- id: catalog.ai.host
  title: An AI Catalog's host has a displayName
  level: must
  basis: stated
  cite: ai-catalog#host
  needs: [catalog.file.parses]
  each: aiCatalogs
  ifNone: not-applicable
  when: { type: object, required: [host] }
  schema:
    properties:
      host:
        type: object
        required: [displayName]
        properties:
          displayName: { type: string }
          identifier: { type: string }
          documentationUrl: { type: string }
          logoUrl: { type: string }
  fix: 'Write it as "host": { "displayName": "…" }.'

- id: catalog.ai.content
  title: An AI Catalog entry's url is a URL
  level: must
  basis: stated
  cite: ai-catalog#entry
  needs: [catalog.file.entries]
  each: aiEntries
  ifNone: not-applicable
  when: { type: object, required: [url] }
  schema:
    properties:
      url: { type: string, description: a URL, anyOf: [{ format: uri }, { pattern: '^\.{0,2}/\S*$' }] }
  note: The text does not say that it is absolute, so a path passes.
  fix: Give the whole URL, with its scheme and host.

- id: catalog.ai.identifier
  title: An AI Catalog entry's identifier is a urn:air with a domain
  level: should
  basis: stated
  cite: ai-catalog#entry
  needs: [catalog.file.entries]
  each: aiEntries
  ifNone: not-applicable
  predicate: air-urn
  fix: Write urn:air:, your domain, and then names of letters, digits, ".", "_" and "-", with a colon before each.

- id: catalog.ai.publisher
  title: An entry's publisher has an identifier and a displayName
  level: must
  basis: stated
  cite: ai-catalog#publisher
  needs: [catalog.file.entries]
  each: aiEntries
  ifNone: not-applicable
  when: { type: object, required: [publisher] }
  schema:
    properties:
      publisher:
        type: object
        required: [identifier, displayName]
        properties: { identifier: { type: string }, displayName: { type: string } }
  fix: 'Write it as "publisher": { "identifier": "did:web:example.com", "displayName": "…" }.'

- id: catalog.ai.extensions
  title: The keys of extensions are URLs or reverse-DNS names
  level: must
  basis: stated
  cite: ai-catalog#extensions
  needs: [catalog.file.parses]
  each: extensions
  ifNone: not-applicable
  schema:
    type: object
    patternProperties: { '^[A-Za-z][A-Za-z\d+.-]*:\S+$': true, '^[\w-]+(\.[\w-]+)+$': true }
    additionalProperties: false
  fix: Put your domain before the key, as in com.example.region.

- id: catalog.ai.ard-0-9
  title: An AI Catalog also fits the closed schema of ARD 0.9
  level: may
  basis: convention
  cite: ard-0-9#schema
  needs: [catalog.file.entries]
  each: aiCatalogs
  ifNone: not-applicable
  schema:
    additionalProperties: false
    properties:
      specVersion: { const: "1.0" }
      host:
        additionalProperties: false
        patternProperties: { "^(displayName|identifier|documentationUrl|logoUrl|trustManifest)$": true }
      entries:
        items:
          required: [displayName]
          properties:
            representativeQueries: { minItems: 2, maxItems: 5, description: a list of 2 to 5 queries }
            metadata: { additionalProperties: { type: [string, number, boolean, "null"] } }
            trustManifest:
              additionalProperties: false
              patternProperties: { "^(identity|identityType|trustSchema|provenance|signature)$": true }
              properties: { attestations: { items: { required: [mediaType] } } }
  note: It lists the main things that AI Catalog allows and that schema refuses. Lighthouse 13.5 still applies it.
  fix: Nothing, unless you need to pass a checker of ARD 0.9.
