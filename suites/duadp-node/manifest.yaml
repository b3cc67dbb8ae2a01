- id: duadp-node.manifest.https
  include: fetch-https
  title: The manifest is reached over HTTPS alone
  level: should
  cite: duadp-spec#security
  needs: [duadp-node.dnssec.not-bogus]
  note: Plain HTTP is never requested, so what lies behind it stays undecided.
  fix: Serve the manifest over HTTPS, with no redirect to plain HTTP.

- id: duadp-node.manifest.reachable
  include: fetch-reachable
  title: The manifest's host answers, with a valid certificate
  level: must
  cite: duadp-spec#manifest
  needs: [duadp-node.dnssec.not-bogus]

- id: duadp-node.manifest.status
  include: fetch-status
  title: The manifest is served to anyone, with status 200
  level: must
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.reachable]

- id: duadp-node.manifest.parses
  include: fetch-parses
  title: The manifest is JSON
  level: must
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.status]

- id: duadp-node.manifest.object
  title: The manifest is an object
  level: must
  basis: stated
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.parses]
  each: manifests
  ifNone: not-applicable
  schema: { type: object }
  fix: Serve one JSON object, with no array or string around it.

- id: duadp-node.manifest.shape
  title: The manifest gives the protocol's version and the node's name
  level: must
  basis: stated
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.object]
  each: manifests
  ifNone: not-applicable
  schema:
    required: [protocol_version, node_name]
    properties:
      protocol_version: { type: string, format: semver }
      node_name: { type: string, minLength: 1, description: a name }
  note: A pre-release version is taken, as the prose allows it and only the schemas do not.
  fix: Give "protocol_version", such as "0.1.3", and "node_name".

- id: duadp-node.manifest.endpoints
  title: The manifest names a list of skills, agents or tools
  level: must
  basis: stated
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.object]
  each: manifests
  ifNone: not-applicable
  schema:
    required: [endpoints]
    properties:
      endpoints:
        type: object
        additionalProperties: { type: string }
        anyOf: [{ required: [skills] }, { required: [agents] }, { required: [tools] }]
        description: an object of URLs with at least one of "skills", "agents" and "tools"
  note: Any path is taken, and so is a node with tools alone, though the SDKs' validators refuse one.
  fix: 'Add "endpoints": { "skills": "/api/v1/skills" }, or the like for agents or tools.'

- id: duadp-node.manifest.endpoint-urls
  title: Each endpoint is an absolute or a relative URL
  level: must
  basis: stated
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.endpoints]
  each: endpoints
  ifNone: not-applicable
  schema:
    if: { properties: { key: { enum: [skills, agents, tools, federation, validate, publish] } } }
    then: { properties: { url: { format: web-url, description: "a URL, or a path such as /api/v1/skills" } } }
  reason: not-a-web-url
  note: Keys that the prose does not name may hold any text.
  fix: Write the endpoint as a full URL or as a path. Leave out one that the node does not have.

- id: duadp-node.manifest.endpoints-https
  title: Each endpoint is HTTPS
  level: should
  basis: stated
  cite: duadp-spec#security
  needs: [duadp-node.manifest.endpoint-urls]
  each: endpoints
  ifNone: not-applicable
  schema: { properties: { url: { not: { pattern: "^http:" }, description: an HTTPS URL } } }
  reason: plain-http
  fix: Give https:// or relative URLs. Behind a proxy, set the public base URL of the node.

- id: duadp-node.manifest.recommended
  title: The manifest has the recommended members
  level: should
  basis: stated
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.shape]
  each: manifests
  ifNone: not-applicable
  schema:
    required: [node_id, node_description, contact, capabilities, identity, ossa_versions]
    properties:
      node_id: { type: string, format: uri, description: a DID or URI }
      node_description: { type: string }
      contact: { type: string, anyOf: [{ format: email }, { format: uri }], description: an email address or a URL }
      capabilities: { type: array, items: { type: string } }
      identity: { type: object, required: [did], properties: { did: { type: string, format: did } } }
      ossa_versions: { type: array, items: { type: string } }
  note: "Any capability is taken: the prose and the OpenAPI definition allow it, and only the JSON Schema has a closed list."
  fix: Add the member.

- id: duadp-node.manifest.optional
  title: The manifest's other members have the forms and sizes that are defined
  level: should
  basis: stated
  cite: duadp-api#schemas
  needs: [duadp-node.manifest.shape]
  each: manifests
  ifNone: not-applicable
  schema:
    properties:
      node_name: { maxLength: 256 }
      node_description: { maxLength: 1024 }
      ossa_versions: { items: { pattern: '^v\d+\.\d+$', description: 'a version such as "v0.4"' } }
      identity: { properties: { public_key: { type: string, pattern: '^\s*-----BEGIN ', description: a PEM key } } }
      federation:
        type: object
        properties: { gossip: { type: boolean }, max_hops: { type: integer, minimum: 0 } }
      public_key: { not: {}, description: 'in its place, which is "identity.public_key"' }
  fix: Correct the member, or leave it out.

- id: duadp-node.manifest.same-everywhere
  include: fetch-same-everywhere
  level: should
  cite: rfc9110#https-origins
  needs: [duadp-node.manifest.parses]

- id: duadp-node.manifest.certificate-lifetime
  include: certificate-lifetime
  level: should
  cite: rfc5280#validity

- id: duadp-node.node-did.resolves
  title: The node's DID has a document
  level: should
  basis: stated
  cite: duadp-spec#node-did
  needs: [duadp-node.manifest.parses]
  each: nodeDids
  ifNone: not-applicable
  predicate: stage
  options: { stage: resolves }
  note: Only did:web and did:key are resolved. Other methods are allowed, and not examined.
  fix: Serve the DID document, with the DID as its "id". For did:web:<host>, it is at /.well-known/did.json.

- id: duadp-node.node-did.document
  title: The node's DID document is in the form of DID 1.0
  level: should
  basis: implied
  cite: duadp-spec#node-did
  needs: [duadp-node.node-did.resolves]
  each: nodeDids
  when: { required: [document] }
  ifNone: not-applicable
  schema:
    $defs:
      context:
        enum: [https://www.w3.org/ns/did/v1, https://www.w3.org/ns/did/v1.1]
        message: its first context is not that of DID 1.0
    properties:
      document:
        if: { properties: { verificationMethod: { const: null } }, required: [publicKey] }
        then:
          properties:
            publicKey: { not: {}, message: 'its keys are under "publicKey", and not "verificationMethod"' }
        else:
          properties:
            "@context":
              if: { type: array }
              then: { prefixItems: [{ $ref: "#/$defs/context" }] }
              else: { $ref: "#/$defs/context" }
  reason: legacy-did-document
  fix: Start "@context" with https://www.w3.org/ns/did/v1, and list keys under "verificationMethod".

- id: duadp-node.node-did.service
  title: The node's DID document leads to its manifest
  level: should
  basis: stated
  cite: duadp-spec#node-did
  needs: [duadp-node.node-did.resolves]
  each: nodeDids
  ifNone: not-applicable
  predicate: leads-to-manifest
  fix: Add a service of type DuadpNode whose "serviceEndpoint" is the URL of the manifest.

- id: duadp-node.response.media-type
  include: fetch-media-type
  title: Every endpoint answers as application/json
  level: must
  cite: duadp-spec#conformance
  needs: [duadp-node.manifest.parses]
  each: responses
  note: WebFinger may answer as application/jrd+json, as the OpenAPI definition says.
  fix: 'Send "Content-Type: application/json". On a static host, a file with no extension needs a rule for it.'

- id: duadp-node.response.no-bom
  include: fetch-no-bom
  title: No reply has a byte order mark
  level: should
  cite: rfc8259#encoding
  needs: [duadp-node.manifest.parses]
  each: responses

- id: duadp-node.response.unique-keys
  include: fetch-unique-keys
  title: No object in a reply repeats a key
  level: should
  cite: rfc8259#objects
  needs: [duadp-node.manifest.parses]
  each: responses
  note: A repeated key in a resource also voids that resource's signature.

- id: duadp-node.response.no-secrets
  include: fetch-no-secrets
  title: No reply holds a secret
  level: should
  cite: duadp-spec#security
  needs: [duadp-node.manifest.parses]
  each: responses
  fix: Revoke the secret first, then stop serving it.
