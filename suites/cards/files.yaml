- id: cards.file.https
  include: fetch-https
  level: must
  cite: mcp-server-card#transport

- id: cards.file.reachable
  include: fetch-reachable
  level: must
  cite: rfc9110#https-origins
  needs: [cards.file.https]

- id: cards.file.status
  include: fetch-status
  level: must
  cite: a2a#well-known
  needs: [cards.file.reachable]
  note: A path that has nothing is no fault. This is about a URL that you give, or a file that only some addresses serve.

- id: cards.file.parses
  include: fetch-parses
  level: must
  cite: a2a#well-known
  needs: [cards.file.status]
  note: At a domain, what is not JSON counts as absent. This is about a file or a URL that you give.

- id: cards.file.no-bom
  include: fetch-no-bom
  level: must
  cite: rfc8259#encoding
  needs: [cards.file.parses]

- id: cards.file.well-known
  title: A document that is audited by URL is at its well-known path
  level: should
  basis: convention
  cite: a2a#well-known
  each: locations
  ifNone: not-applicable
  schema: { properties: { isWellKnown: { const: true, description: a well-known path } } }
  pointer: ""
  reason: other-path
  message: this is not a well-known path of the domain, so its entries are unverified
  fix: Serve the document at its well-known path too, on port 443.

- id: cards.file.media-type
  include: fetch-media-type
  title: A skills index and a v1 server card are served with their media types
  level: should
  cite: skills-discovery#http
  needs: [cards.file.parses]
  fix: Serve an index as application/json, and a server card as application/mcp-server-card+json.

- id: cards.file.unique-keys
  include: fetch-unique-keys
  level: should
  cite: rfc8259#objects
  needs: [cards.file.parses]

- id: cards.file.no-secrets
  include: fetch-no-secrets
  level: should
  cite: a2a#well-known
  needs: [cards.file.parses]
  each: otherFetches

- id: cards.file.same-everywhere
  include: fetch-same-everywhere
  level: should
  cite: rfc9110#https-origins
  needs: [cards.file.parses]

- id: cards.file.certificate-lifetime
  include: certificate-lifetime
  level: should
  cite: rfc5280#validity
