- id: endpoints.a2a.address
  title: The A2A endpoint is an HTTPS URL that other hosts can reach
  level: should
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  each: cardSearches
  ifNone: not-applicable
  predicate: stage
  options: { stage: address }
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
  predicate: stage
  options: { stage: found }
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
  predicate: stage
  options: { stage: path }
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
  predicate: stage
  options: { stage: bom }
  fix: Save the card as UTF-8 without a byte order mark.

- id: endpoints.a2a.card-fields
  title: The card has the fields that every edition of A2A requires
  level: should
  basis: stated
  cite: a2a#card
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: cards
  ifNone: not-applicable
  schema:
    required: [name, description, version, capabilities, defaultInputModes, defaultOutputModes, skills]
    properties:
      name: { type: string }
      description: { type: string }
      version: { type: string }
      capabilities:
        type: object
        properties:
          streaming: { type: boolean }
          pushNotifications: { type: boolean }
          extensions: { type: array, items: { type: object } }
      defaultInputModes: &texts { type: array, items: { type: string } }
      defaultOutputModes: *texts
      provider:
        type: object
        required: [organization, url]
        properties: { organization: { type: string }, url: { type: string } }
      securitySchemes: { type: object }
      signatures: { type: array }
      skills:
        type: array
        items:
          type: object
          required: [id, name, description, tags]
          properties:
            id: { type: string }
            name: { type: string }
            description: { type: string }
            tags: *texts
            examples: *texts
            inputModes: *texts
            outputModes: *texts
  fix: Add or correct the fields named. Each skill needs "id", "name", "description" and "tags".

- id: endpoints.a2a.card-v0-3
  title: A 0.3 card gives its URL and protocol version
  level: should
  basis: stated
  cite: a2a-0-3#card
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: v03Cards
  ifNone: not-applicable
  schema:
    required: [url, protocolVersion]
    properties:
      url: &filled { type: string, minLength: 1, description: a string that is not empty }
      protocolVersion: *filled
      preferredTransport: *filled
      additionalInterfaces:
        type: array
        items: { type: object, required: [url, transport], properties: { url: *filled, transport: *filled } }
  note: A card is held to 0.3 unless it has "supportedInterfaces" or claims version 1.
  fix: >-
    Give "url" and "protocolVersion" (A2A 0.3), or list the addresses in "supportedInterfaces" (1.0). A card with
    neither dates from 0.2.

- id: endpoints.a2a.card-v1
  title: A 1.0 card lists its interfaces, and leaves no required list empty
  level: should
  basis: stated
  cite: a2a#card
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: v1Cards
  ifNone: not-applicable
  schema:
    required: [supportedInterfaces]
    properties:
      supportedInterfaces:
        type: array
        minItems: 1
        description: a list of one or more interfaces
        items:
          type: object
          required: [url, protocolBinding, protocolVersion]
          properties:
            url: *filled
            protocolBinding: *filled
            protocolVersion: { type: string, pattern: '^\d{1,3}\.\d{1,3}', description: 'a version such as "1.0"' }
            tenant: { type: string }
      defaultInputModes: &some { minItems: 1, description: a list of one or more items }
      defaultOutputModes: *some
      skills: { <<: *some, items: { properties: { tags: *some } } }
  fix: >-
    Give each item of "supportedInterfaces" a "url", a "protocolBinding" and a "protocolVersion", and put something in
    each required list.

- id: endpoints.a2a.interface-address
  title: Each address in the card uses TLS, and other hosts can reach it
  level: should
  basis: stated
  cite: a2a#interfaces
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: cardInterfaces
  ifNone: not-applicable
  predicate: stage
  options: { stage: address }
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
  predicate: stage
  options: { stage: binding }
  note: The probe asks for a task that does not exist, over JSONRPC or HTTP+JSON. It starts no work.
  fix: >-
    List only addresses that serve A2A, each with its real binding and version. A server that answers 401 may be
    sound; it is listed as "needs authorisation, unconfirmed".

- id: endpoints.a2a.signature-header
  title: Each signature of the card is a JWS that names its algorithm and key
  level: should
  basis: stated
  cite: a2a#signing
  optIn: endpoints
  needs: [endpoints.a2a.card-found]
  each: cardSignatures
  ifNone: not-applicable
  schema:
    required: [protected, signature]
    properties:
      protected:
        type: object
        description: a JSON object in base64url
        required: [alg, kid]
        properties: { alg: *filled, kid: *filled }
      signature: { type: string, pattern: '^[\w-]*$', description: base64url without padding }
  fix: Give each signature a "protected" header with "alg" and "kid", and a "signature", both in base64url.

- id: endpoints.a2a.signature-verifies
  title: Each signature of the card verifies with a key from its key set
  level: should
  basis: stated
  cite: a2a#signing
  optIn: endpoints
  needs: [endpoints.a2a.signature-header]
  each: cardSignatures
  ifNone: not-applicable
  predicate: stage
  options: { stage: verified }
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
  predicate: specified-form
  note: SDKs disagree on the form, so a card may carry a signature for each. One in the specified form is enough.
  fix: >-
    Before signing, leave out each field that has its default value, unless it is required or marked optional. Serving
    the card without such fields makes the forms agree.
