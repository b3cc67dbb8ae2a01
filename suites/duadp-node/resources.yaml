- id: duadp-node.resource.shape
  title: Each resource has "apiVersion", "kind" and a name
  level: must
  basis: stated
  cite: duadp-spec#ossa
  needs: [duadp-node.list.data]
  each: resources
  ifNone: not-applicable
  schema:
    type: object
    required: [apiVersion, kind, metadata]
    properties:
      apiVersion: { type: string }
      kind: { type: string, minLength: 1, description: 'a kind, such as "Skill"' }
      metadata:
        type: object
        required: [name]
        properties: { name: { type: string, minLength: 1, description: a name } }
  fix: Give each item "apiVersion", "kind" and "metadata.name".

- id: duadp-node.resource.api-version
  title: Each resource is in OSSA 0.4 or later
  level: must
  basis: stated
  cite: duadp-spec#conformance
  needs: [duadp-node.resource.shape]
  each: resources
  ifNone: not-applicable
  schema:
    properties:
      apiVersion:
        pattern: '^ossa/v(0\.([4-9]|[1-9]\d+)|[1-9]\d*(\.\d+)?)(\.\d+)?(-[0-9A-Za-z.-]+)?$'
        description: '"ossa/v0.4" or later'
  note: A patch version is taken, as OSSA allows it and only DUADP's schemas do not.
  fix: Set "apiVersion" to "ossa/v0.4" or later.

- id: duadp-node.resource.kind
  title: Each resource is in the list for its kind
  level: should
  basis: stated
  cite: duadp-api#schemas
  needs: [duadp-node.resource.shape]
  each: claims
  ifNone: not-applicable
  schema:
    if: { properties: { kind: { enum: [Skill, Agent, Tool] } } }
    then:
      allOf:
        - { if: { properties: { list: { const: skills } } }, then: { properties: { kind: { const: Skill } } } }
        - { if: { properties: { list: { const: agents } } }, then: { properties: { kind: { const: Agent } } } }
        - { if: { properties: { list: { const: tools } } }, then: { properties: { kind: { const: Tool } } } }
  reason: wrong-list
  message: a resource of kind {kind} is among the {list}
  note: Custom kinds are allowed in any list.
  fix: Move the resource to its own list.

- id: duadp-node.resource.spec
  title: Each resource has a "spec"
  level: should
  basis: stated
  cite: duadp-spec#ossa
  needs: [duadp-node.resource.shape]
  each: resources
  ifNone: not-applicable
  schema: { required: [spec], properties: { spec: { type: object } } }
  fix: Add the body of the OSSA manifest as "spec".

- id: duadp-node.resource.dates
  title: A resource's dates are RFC 3339
  level: should
  basis: stated
  cite: duadp-api#schemas
  needs: [duadp-node.resource.shape]
  each: resources
  ifNone: not-applicable
  schema:
    properties:
      metadata:
        properties:
          created: { type: string, format: date-time }
          updated: { type: string, format: date-time }
  fix: Write the time with a T and a zone, as in 2026-01-15T10:00:00Z.

- id: duadp-node.tier.stated
  title: Each resource states its trust tier
  level: should
  basis: stated
  cite: duadp-spec#tiers
  needs: [duadp-node.resource.shape]
  each: resources
  ifNone: not-applicable
  schema:
    properties:
      metadata:
        required: [trust_tier]
        properties:
          trust_tier: { enum: [official, verified-signature, signed, community, experimental, verified] }
  note: '"verified" is taken too, as the reference node and the website use it. It claims no signature.'
  fix: Set "metadata.trust_tier". An unsigned resource is "community".

- id: duadp-node.tier.consistent
  title: A resource's two statements of its tier agree
  level: should
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.resource.shape]
  each: claims
  ifNone: not-applicable
  predicate: same
  options: { field: reputedTier, as: tier }
  message: identity.reputation gives the tier {found}, but the metadata gives {expected}
  fix: Make "identity.reputation.trust_tier" the same as "metadata.trust_tier".

- id: duadp-node.tier.signed
  title: A resource that claims a signed tier has a signature
  level: must
  basis: implied
  cite: duadp-spec#tiers
  needs: [duadp-node.resource.shape]
  each: claims
  when: { required: [signedTier] }
  ifNone: not-applicable
  schema: { properties: { resource: { required: [signature], properties: { signature: { not: { const: null } } } } } }
  pointer: /metadata/trust_tier
  reason: signature-missing
  message: '{"name"} claims the tier {"signedTier"}, but has no signature'
  note: '"signed" and "verified-signature" are defined as cryptographically signed. "official" is not.'
  fix: Sign the resource, or give it the tier "community".

- id: duadp-node.gaid.form
  title: Each GAID is agent://<domain>/<type>/<name>
  level: should
  basis: stated
  cite: duadp-spec#gaid
  needs: [duadp-node.resource.shape]
  each: gaids
  ifNone: not-applicable
  schema:
    $defs:
      threeParts:
        properties:
          gaid: { pattern: '^agent://[^\s/@]+/[^\s/]+/[^\s/]+$', description: "agent://<domain>/<type>/<name>" }
    if: { $ref: "#/$defs/threeParts" }
    then: { properties: { namespace: { type: string, description: a domain as its first part } } }
    else: { $ref: "#/$defs/threeParts" }
  pointer: ""
  reason: not-three-parts
  message: '{"gaid"} is not a GAID of three parts, such as agent://<domain>/{list}/{name}'
  note: The sources have four other forms, so this is not a must.
  fix: Put the domain first, then skills, agents or tools, then the name.

- id: duadp-node.gaid.names-resource
  title: Each GAID has its resource's type and name
  level: should
  basis: implied
  cite: duadp-spec#gaid
  needs: [duadp-node.gaid.form]
  each: gaids
  ifNone: not-applicable
  predicate: names-its-resource
  fix: 'Use the list as the type and "metadata.name" as the name: clients resolve a GAID to <list>/<name>.'

- id: duadp-node.lifecycle.not-revoked
  title: No revoked resource is served
  level: must
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.list.data]
  each: served
  ifNone: not-applicable
  schema:
    properties:
      identity:
        properties:
          lifecycle: { properties: { status: { not: { const: revoked }, description: a status that may be served } } }
  reason: still-served
  fix: Stop serving the resource, in lists and by name.

- id: duadp-node.lifecycle.not-expired
  title: No resource has expired
  level: should
  basis: implied
  cite: duadp-spec#verification
  needs: [duadp-node.resource.shape]
  each: lifecycles
  ifNone: not-applicable
  predicate: not-expired
  options: { field: expires }
  note: Nothing forbids a node to serve it.
  fix: Renew the resource or withdraw it. Clients refuse one that has expired.

- id: duadp-node.lifecycle.successor
  title: A deprecated resource names its successor
  level: should
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.resource.shape]
  each: lifecycles
  where: { status: deprecated }
  ifNone: not-applicable
  schema:
    { required: [successor], properties: { successor: { type: string, pattern: "^agent://", description: a GAID } } }
  fix: Set "identity.lifecycle.successor" to the GAID of what replaces it.

- id: duadp-node.revocations.served
  title: A declared list of revocations is served
  level: should
  basis: stated
  cite: duadp-api#revocations
  needs: [duadp-node.manifest.endpoints]
  each: revocationPages
  ifNone: not-applicable
  predicate: stage
  options: { stage: served }
  fix: 'Answer with { "data": [ … ], "meta": { … } }, or take "revocations" out of "endpoints".'

- id: duadp-node.revocations.entry
  title: Each revocation says what was revoked, when and why
  level: should
  basis: stated
  cite: duadp-api#revocations
  needs: [duadp-node.revocations.served]
  each: revocations
  ifNone: not-applicable
  schema:
    type: object
    required: [gaid, reason]
    properties:
      gaid: { type: string }
      severity: { enum: [critical, high, moderate, low] }
      superseded_by: { type: [string, "null"] }
    if: { required: [created_at], not: { required: [revoked_at] } }
    then: { properties: { reason: { type: string } } }
    else:
      required: [revoked_at]
      properties:
        revoked_at: { type: string, format: date-time }
        reason: { enum: [security-vulnerability, policy-violation, publisher-request, expired, superseded] }
  note: The OpenAPI definition has a second shape, with "created_at" and any reason, which is taken too.
  fix: Give "gaid", "revoked_at" and one of the defined reasons.

- id: duadp-node.revocations.hidden
  title: What the node lists as revoked is no longer served
  level: should
  basis: implied
  cite: duadp-api#revocations
  needs: [duadp-node.revocations.served, duadp-node.list.data]
  each: withdrawals
  ifNone: not-applicable
  predicate: no-longer-served
  note: The prose has no list of revocations. A resource whose own status is "revoked" fails a must.
  fix: Stop serving the resource, in lists and by name.
