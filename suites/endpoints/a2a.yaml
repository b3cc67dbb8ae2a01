- id: endpoints.a2a.address
  title: The A2A endpoint is an HTTPS URL that other hosts can reach
  level: should
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  each: cardSearches
  ifNone: not-applicable
  predicate: public-address
  note: Judged from the text alone. An address that fails is never contacted.
  fix: Declare the public https:// URL of the agent or of its card.

- id: endpoints.a2a.card-found
  title: The agent serves a card
  revision: 2
  level: should
  basis: stated
  cite: a2a#discovery
  optIn: endpoints
  needs: [endpoints.a2a.address]
  each: cardSearches
  ifNone: not-applicable
  predicate: serves-card
  note: It is sought under the endpoint's path, at the endpoint itself, and at its origin.
  fix: Serve the agent card to anyone at /.well-known/agent-card.json, or declare its URL.

- id: endpoints.a2a.card-path
  title: The card is not only at the older path
  level: should
  basis: stated
  cite: a2a#discovery
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: cardSearches
  ifNone: not-applicable
  predicate: at-current-path
  note: A card that is at the very URL that the entry declares passes, whatever its name.
  fix: Serve the card at /.well-known/agent-card.json too. Current clients do not ask for agent.json.

- id: endpoints.a2a.card-no-bom
  title: The card has no byte order mark
  level: should
  basis: implied
  cite: rfc8259#encoding
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: cardSearches
  ifNone: not-applicable
  when: { required: [firstBytes] }
  schema: { properties: { firstBytes: { not: { const: efbbbf } } } }
  reason: byte-order-mark
  message: the file starts with a byte order mark (EF BB BF), which parsers may reject
  position: { line: 1, column: 1 }
  fix: Save the card as UTF-8 without a byte order mark.

- id: endpoints.a2a.card-fields
  include: a2a-card-fields
  level: should
  cite: a2a#card
  optIn: endpoints
  needs: [endpoints.a2a.card-found]

- id: endpoints.a2a.card-v0-3
  include: a2a-card-v0-3
  level: should
  cite: a2a-0-3#card
  optIn: endpoints
  needs: [endpoints.a2a.card-found]

- id: endpoints.a2a.card-v1
  include: a2a-card-v1
  level: should
  cite: a2a#card
  optIn: endpoints
  needs: [endpoints.a2a.card-found]

- id: endpoints.a2a.security-v0-3
  include: a2a-security-v0-3
  level: should
  cite: a2a-0-3#security
  optIn: endpoints
  needs: [endpoints.a2a.card-found]

- id: endpoints.a2a.security-v1
  include: a2a-security-v1
  level: should
  cite: a2a#security
  optIn: endpoints
  needs: [endpoints.a2a.card-found]

- id: endpoints.a2a.binding-name
  include: a2a-binding-name
  level: should
  cite: a2a#bindings
  optIn: endpoints
  needs: [endpoints.a2a.card-found]

- id: endpoints.a2a.interface-address
  title: Each address in the card uses TLS, and other hosts can reach it
  level: should
  basis: stated
  cite: a2a#interfaces
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: cardInterfaces
  ifNone: not-applicable
  predicate: public-address
  note: Judged from the text alone. An address that fails is never contacted.
  fix: >-
    Configure the agent's public https:// URL. Many frameworks otherwise write the address that they listen on into
    the card.

- id: endpoints.a2a.card-lists-endpoint
  title: A card that is found at the origin, or that the record names, lists the declared endpoint
  level: may
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: cardEndpoints
  ifNone: not-applicable
  predicate: advertised
  note: Only paths are compared. It does not apply to a DUADP agent whose one endpoint also stands for MCP.
  fix: Declare an address that the card lists, or the URL of this agent's own card.

- id: endpoints.a2a.interface-binding
  title: Each address in the card answers in its declared binding
  revision: 2
  level: should
  basis: stated
  cite: a2a#interfaces
  optIn: endpoints
  needs: [endpoints.a2a.interface-address]
  each: cardInterfaces
  ifNone: not-applicable
  predicate: answers-in-binding
  note: The probe asks for a task that does not exist, over JSONRPC or HTTP+JSON. It starts no work.
  fix: >-
    List only addresses that serve A2A, each with its real binding and version. A server that answers 401 may be
    sound; it is listed as "needs authorisation, unconfirmed".

- id: endpoints.a2a.signature-header
  include: a2a-signature-header
  level: should
  cite: a2a#signing
  optIn: endpoints
  needs: [endpoints.a2a.card-found]

- id: endpoints.a2a.signature-verifies
  title: Each signature of the card verifies with a key from its key set
  level: should
  basis: stated
  cite: a2a#signing
  optIn: endpoints
  needs: [endpoints.a2a.signature-header]
  each: cardSignatures
  ifNone: not-applicable
  predicate: signature-verifies
  note: It shows that the card and the key set agree, not who holds the key.
  fix: Sign the card again after each change, and publish the key under its "kid" in the key set that "jku" names.

- id: endpoints.a2a.signature-form
  title: The card is signed in the canonical form that A2A specifies
  level: should
  basis: stated
  cite: a2a#signing
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: signedCards
  ifNone: not-applicable
  schema:
    if: { properties: { forms: { contains: { const: served } } } }
    then:
      properties:
        forms:
          contains: { const: specified }
          reason: signed-as-served
          message: signature matches the card as served, but not the form the specification requires
    else:
      properties:
        forms:
          contains: { const: specified }
          reason: signed-without-empty-values
          message: signature matches the card less all its empty values, but not the form the specification requires
  pointer: ""
  note: SDKs disagree on the form, so a card may carry a signature for each. One in the specified form is enough.
  fix: >-
    Before signing, leave out each field that has its default value, unless it is required or marked optional. Serving
    the card without such fields makes the forms agree.
