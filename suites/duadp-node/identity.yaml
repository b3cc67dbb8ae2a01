- id: duadp-node.identity.present
  title: Each resource has an "identity"
  level: should
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.resource.shape]
  each: resources
  ifNone: not-applicable
  schema: { required: [identity], properties: { identity: { type: object } } }
  note: The prose demands it, but its own examples lack it and the schemas make it optional.
  fix: Add "identity" beside "metadata".

- id: duadp-node.identity.complete
  title: Each identity has all of its required members
  level: should
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.identity.present]
  each: identities
  ifNone: not-applicable
  schema:
    required: [did, gaid, keys, service_account, provenance, lifecycle]
    properties:
      did: { type: string, format: did }
      gaid: { type: string }
      keys:
        type: object
        required: [signing]
        properties:
          signing:
            type: object
            required: [id, type, public_key_multibase]
            properties:
              id: { type: string }
              type: { enum: [Ed25519VerificationKey2020, JsonWebKey2020] }
              public_key_multibase: { type: string }
      service_account:
        type: object
        required: [id, type, scopes]
        properties:
          id: { type: string }
          type: { enum: [bot, service, system, service-account, machine-identity] }
          scopes: { type: array, items: { type: string } }
      provenance:
        type: object
        required: [publisher, created, published]
        properties:
          publisher: { type: string, format: did }
          created: { type: string, format: iso-8601 }
          published: { type: string, format: iso-8601 }
      lifecycle:
        type: object
        required: [status]
        properties: { status: { enum: [draft, active, suspended, deprecated, revoked] } }
  note: The prose demands them all, and the OpenAPI definition only "did" and "gaid". The account types of both are taken.
  fix: Add or correct the member.

- id: duadp-node.identity.recommended
  title: Each identity has the recommended members
  level: should
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.identity.complete]
  each: identities
  ifNone: not-applicable
  schema:
    required: [dns, compliance, reputation]
    properties:
      dns: { type: object, required: [record], properties: { record: { type: string } } }
      provenance: { required: [creator], properties: { creator: { type: string, format: did } } }
      compliance:
        type: object
        required: [safety, data_handling]
        properties:
          safety:
            type: object
            required: [human_oversight, max_autonomy_level]
            properties:
              human_oversight: { enum: [none, optional, recommended, required] }
              max_autonomy_level: { enum: [autonomous, supervised, human-in-loop, view-only] }
          data_handling: { type: object, required: [pii_access], properties: { pii_access: { type: boolean } } }
      reputation: { type: object, required: [trust_tier] }
  fix: Add or correct the member.

- id: duadp-node.identity.optional
  title: An identity's optional members have the defined values
  level: should
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.identity.present]
  each: identities
  ifNone: not-applicable
  schema:
    $defs:
      date: { type: [string, "null"], format: iso-8601 }
      gaids: { type: array, items: { type: string, pattern: "^agent://", description: a GAID } }
    properties:
      lifecycle:
        properties:
          activated: { $ref: "#/$defs/date" }
          expires: { $ref: "#/$defs/date" }
          suspended: { $ref: "#/$defs/date" }
          revoked: { $ref: "#/$defs/date" }
      operational:
        properties:
          protocol: { enum: [mcp, a2a, rest, grpc, websocket] }
          transport: { enum: [https, sse, stdio, websocket] }
      relationships:
        properties:
          parent_agent: { type: [string, "null"], pattern: "^agent://", description: a GAID }
          skills: { $ref: "#/$defs/gaids" }
          tools: { $ref: "#/$defs/gaids" }
          depends_on: { $ref: "#/$defs/gaids" }
          delegates_to: { $ref: "#/$defs/gaids" }
          registered_nodes: { type: array, items: { type: string, format: did } }
      compliance:
        properties:
          data_handling: { properties: { data_retention: { enum: [none, session, 30d, 365d, permanent] } } }
          audit: { properties: { log_format: { enum: [OTEL, CEF, JSON, syslog] } } }
      reputation: { properties: { community_rating: { type: number, minimum: 0, maximum: 5 } } }
  fix: Correct the member, or leave it out.

- id: duadp-node.identity.key-published
  title: A resource's stated key is one of its DID's keys
  level: should
  basis: implied
  cite: duadp-spec#identity
  needs: [duadp-node.resource.shape]
  each: statedKeys
  ifNone: not-applicable
  predicate: published
  note: The stated key is never used to verify a signature.
  fix: State the key that the DID document has, or add this one to it.

- id: duadp-node.account.autonomous
  title: An autonomous agent has a service account of its own
  level: must
  basis: stated
  cite: duadp-spec#service-accounts
  needs: [duadp-node.resource.shape]
  each: accounts
  where: { autonomous: true }
  ifNone: not-applicable
  schema: { properties: { holders: { maximum: 1, description: one agent } } }
  pointer: ""
  reason: shared-account
  message: '{"id"} is also the account of {"other"}'
  fix: Give each agent its own "identity.service_account.id".

- id: duadp-node.account.dedicated
  title: No other agent shares a service account
  level: should
  basis: stated
  cite: duadp-spec#service-accounts
  needs: [duadp-node.resource.shape]
  each: accounts
  where: { autonomous: false }
  ifNone: not-applicable
  schema: { properties: { holders: { maximum: 1, description: one agent } } }
  pointer: ""
  reason: shared-account
  message: '{"id"} is also the account of {"other"}'
  fix: Give each agent its own "identity.service_account.id".

- id: duadp-node.record.present
  title: Each resource has a TXT record
  level: should
  basis: stated
  cite: duadp-spec#resource-dns
  needs: [duadp-node.resource.shape]
  each: resourceLookups
  ifNone: not-applicable
  schema: { properties: { records: { minimum: 1, description: a TXT record } } }
  reason: no-record
  message: '{"resource"} has no TXT record'
  note: The name in "identity.dns.record" is tried first.
  fix: Publish _duadp-<kind>.<name>.<domain> TXT "v=duadp1 kind=<Kind> did=<DID>".

- id: duadp-node.record.fields
  title: A resource's TXT record has its version, kind and DID
  level: must
  basis: stated
  cite: duadp-spec#resource-dns
  needs: [duadp-node.resource.shape]
  each: resourceRecords
  ifNone: not-applicable
  schema:
    required: [v, kind, did]
    properties:
      v: { const: duadp1 }
      kind: { enum: [Agent, Skill, Tool] }
      did: { format: did }
  fix: Write the record as "v=duadp1 kind=<Agent, Skill or Tool> did=<DID>".

- id: duadp-node.record.optional
  title: A resource's TXT record has a defined status and date, if any
  level: should
  basis: stated
  cite: duadp-spec#resource-dns
  needs: [duadp-node.record.fields]
  each: resourceRecords
  ifNone: not-applicable
  schema: { properties: { status: { enum: [active, suspended, deprecated, revoked] }, exp: { format: iso-8601 } } }
  fix: Correct status= or exp=, or leave it out.

- id: duadp-node.record.agrees
  title: A resource's TXT record agrees with it, and has not expired
  level: should
  basis: implied
  cite: duadp-spec#verification
  needs: [duadp-node.record.fields]
  each: bindings
  ifNone: not-applicable
  predicate: agrees
  fix: Bring the record and the resource into line.

- id: duadp-node.did.resolves
  title: The DID of each signer, and each resource's own DID, has a document
  level: must
  basis: implied
  cite: duadp-spec#resource-did
  needs: [duadp-node.list.data]
  each: dids
  ifNone: not-applicable
  predicate: stage
  options: { stage: resolves }
  note: Without it, a signature cannot verify and a document cannot hold what it must. A signer by another method than did:web or did:key leaves this undecided.
  fix: Serve the document, with the DID as its "id". That of did:web:<host>:<type>:<name> is at /<type>/<name>/did.json.

- id: duadp-node.did.document
  title: The document of a resource's own DID has its keys, its controller and its service
  level: must
  basis: stated
  cite: duadp-spec#resource-did
  needs: [duadp-node.did.resolves]
  each: didDocuments
  ifNone: not-applicable
  schema:
    required: ["@context", controller, verificationMethod, authentication, assertionMethod, service]
    properties:
      verificationMethod: { type: array, minItems: 1, items: { type: object }, description: a list with a key in it }
      authentication: { type: array, minItems: 1, description: a list with a key in it }
      assertionMethod: { type: array, minItems: 1, description: a list with a key in it }
      service:
        type: array
        contains:
          type: object
          required: [type, serviceEndpoint]
          properties:
            type:
              anyOf:
                - enum: [DuadpResource, UadpResource]
                - { type: array, contains: { enum: [DuadpResource, UadpResource] } }
        description: a list with a service of type DuadpResource
  note: It does not apply to a resource that uses the node's or its publisher's DID, or a did:key.
  fix: Add the member to the DID document.

- id: duadp-node.did.controller
  title: The node controls each resource's own DID
  level: must
  basis: stated
  cite: duadp-spec#resource-did
  needs: [duadp-node.did.document]
  each: didLinks
  ifNone: not-applicable
  predicate: controlled-by-node
  note: The resource's publisher, and the did:web of the DID's own host, count as its node.
  fix: Set "controller" to the DID of the node.

- id: duadp-node.did.optional
  title: The document of a resource's own DID has the encryption key and the endpoint that the resource declares
  level: should
  basis: stated
  cite: duadp-spec#resource-did
  needs: [duadp-node.did.document]
  each: didLinks
  when:
    anyOf: [{ properties: { hasEncryptionKey: { const: true } } }, { properties: { hasEndpoint: { const: true } } }]
  ifNone: not-applicable
  schema:
    allOf:
      - if: { properties: { hasEncryptionKey: { const: true } } }
        then:
          properties:
            agreementKeys:
              minimum: 1
              message: the resource declares an encryption key, but its document has no "keyAgreement"
      - if: { properties: { hasEndpoint: { const: true } } }
        then:
          properties:
            invocationServices:
              minimum: 1
              message: the resource declares an endpoint, but its document has no service of type AgentInvocation
  pointer: ""
  reason: missing
  note: Section 7.4.4 demands both, and 7.4.2 makes both optional.
  fix: Add "keyAgreement", or a service of type AgentInvocation.

- id: duadp-node.signature.verifies
  title: Each signature verifies under a key from its signer's DID
  level: must
  basis: implied
  cite: duadp-spec#signatures
  needs: [duadp-node.did.resolves]
  each: verifications
  ifNone: not-applicable
  predicate: verifies
  note: The sources differ on the signed bytes and on encodings. Each reading that covers the whole resource is taken, and the report's notes say which matched.
  fix: Sign the resource as it is served, less "signature" and "content_hash", in its RFC 8785 form, and publish the key in the DID document of "signer".

- id: duadp-node.signature.shape
  title: Each signature gives its algorithm and its signer
  level: should
  basis: stated
  cite: duadp-spec#signatures
  needs: [duadp-node.signature.verifies]
  each: signatures
  ifNone: not-applicable
  schema:
    required: [algorithm, value, signer]
    properties:
      algorithm: { enum: [Ed25519, ES256] }
      signer: { type: string }
      timestamp: { type: string, format: iso-8601 }
  fix: Add or correct the member.

- id: duadp-node.signature.attributed
  title: Each signature is by a key that its signer lists for assertions
  level: should
  basis: implied
  cite: duadp-spec#signatures
  needs: [duadp-node.signature.verifies]
  each: verifications
  ifNone: not-applicable
  predicate: attributed
  note: The prose takes the key from "signer", and the TypeScript SDK takes any from "identity.did".
  fix: Name in "signer" the DID whose key signs, and list that key under "assertionMethod".

- id: duadp-node.signature.identified
  title: A resource of the tier "verified-signature" is signed by a did:web
  level: should
  basis: implied
  cite: duadp-spec#tiers
  needs: [duadp-node.signature.verifies]
  each: verifications
  when: { required: [signedBy], properties: { tiers: { contains: { const: verified-signature } } } }
  ifNone: not-applicable
  schema: { properties: { signedBy: { pattern: "^did:web:", description: a did:web } } }
  pointer: ""
  reason: anonymous-signer
  message: "{signedBy} is a bare key, and ties the signer to no domain"
  fix: Sign with a key of a did:web, or claim the tier "signed".

- id: duadp-node.signature.content-hash
  title: Each "content_hash" is the SHA-256 of its resource
  level: should
  basis: stated
  cite: duadp-api#content-hash
  needs: [duadp-node.resource.shape]
  each: hashes
  ifNone: not-applicable
  predicate: matches
  note: The prose never mentions it. A "sha256:" prefix is taken.
  fix: Hash the bytes that are signed, and write the digest in hexadecimal.
