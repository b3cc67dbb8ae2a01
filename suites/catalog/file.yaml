- id: catalog.file.https
  include: fetch-https
  level: must
  cite: ard#discovery

- id: catalog.file.reachable
  include: fetch-reachable
  level: must
  basis: implied
  cite: ard#discovery
  needs: [catalog.file.https]

- id: catalog.file.status
  include: fetch-status
  level: must
  basis: implied
  cite: ard#discovery
  needs: [catalog.file.reachable]
  note: A well-known path that gives no catalog is absent. Only a URL that is named as the target can fail this.

- id: catalog.file.parses
  include: fetch-parses
  level: must
  cite: ard#discovery
  needs: [catalog.file.status]

- id: catalog.file.no-bom
  include: fetch-no-bom
  level: must
  cite: rfc8259#encoding
  needs: [catalog.file.parses]

- id: catalog.file.media-type
  include: fetch-media-type
  title: An AI Catalog is served as application/ai-catalog+json or application/json
  level: should
  cite: ai-catalog#location
  needs: [catalog.file.parses]
  note: AI Catalog asks for the first, and ARD's guide for the second. ARD 0.91 gives no type for ard.json.
  fix: 'Send "Content-Type: application/ai-catalog+json" with the file.'

- id: catalog.file.cors
  title: Pages of any origin may read the catalog
  level: may
  basis: stated
  cite: ard-guide#publishing
  each: cors
  ifNone: not-applicable
  schema:
    required: [allowedOrigin]
    message: it is served with no Access-Control-Allow-Origin
    properties: { allowedOrigin: { const: "*", message: 'Access-Control-Allow-Origin is {found}, not "*"' } }
  pointer: ""
  reason: closed-to-browsers
  note: Only ARD's guide asks for it.
  fix: 'Send "Access-Control-Allow-Origin: *" with the file.'

- id: catalog.file.unique-keys
  include: fetch-unique-keys
  level: should
  cite: rfc8259#objects
  needs: [catalog.file.parses]

- id: catalog.file.no-secrets
  include: fetch-no-secrets
  level: should
  cite: ard#discovery
  needs: [catalog.file.parses]

- id: catalog.file.same-everywhere
  include: fetch-same-everywhere
  level: should
  cite: rfc9110#https-origins
  needs: [catalog.file.parses]

- id: catalog.file.certificate-lifetime
  include: certificate-lifetime
  level: should
  cite: rfc5280#validity

- id: catalog.file.entries
  title: The catalog is an object with an array of entries
  level: must
  basis: stated
  cite: ard#discovery
  needs: [catalog.file.parses]
  each: catalogs
  ifNone: not-applicable
  schema: { type: object, required: [entries], properties: { entries: { type: array } } }
  fix: 'Write the catalog as { "specVersion": "1.0", "entries": [ … ] }.'

- id: catalog.paths.ard
  title: A domain with a well-known catalog has it at ard.json
  level: should
  basis: stated
  cite: ard#discovery
  each: paths
  ifNone: not-applicable
  schema:
    required: [ard]
    message: there is no catalog at /.well-known/ard.json, the only path that ARD's clients must fetch
  reason: one-path-only
  pointer: ""
  fix: Serve the catalog at /.well-known/ard.json too, with a "displayName" in each entry.

- id: catalog.paths.ai-catalog
  title: A domain with a well-known catalog has it at ai-catalog.json
  level: should
  basis: convention
  cite: ai-catalog#location
  each: paths
  ifNone: not-applicable
  schema:
    required: [aiCatalog]
    message: there is no catalog at /.well-known/ai-catalog.json, where clients of AI Catalog and of ARD 0.9 look
  reason: one-path-only
  pointer: ""
  note: ARD 0.91 does not ask for it.
  fix: Serve the catalog at /.well-known/ai-catalog.json too, with a "specVersion".

- id: catalog.paths.agree
  title: The two well-known catalogs list the same artifacts
  level: should
  basis: implied
  cite: ard#discovery
  each: paths
  ifNone: not-applicable
  predicate: paths-agree
  note: It compares each entry's identifier, version, type, and url or data. The descriptions may differ.
  fix: Write both files from one source.

- id: catalog.paths.agentmap
  title: Each Agentmap line of robots.txt leads to a catalog
  level: should
  basis: implied
  cite: ard#discovery
  each: agentmaps
  ifNone: not-applicable
  predicate: leads-to-catalog
  fix: Give the HTTPS URL of a catalog, or remove the line.
