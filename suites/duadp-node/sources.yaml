duadp-spec:
  title: DUADP 0.1.3 specification
  url: https://github.com/blueflyio/duadp/blob/3388b36/spec/README.md
  sections:
    conformance: 2, Conformance
    manifest: 3.1, Well-Known Endpoint
    dns: 3.2, DNS TXT Discovery
    webfinger: 3.3, WebFinger Resolution
    lists: 4.1 to 4.3, Resource Endpoints
    by-name: 4.1.1, Single Skill by Name
    validation: 4.4, Validation Endpoint
    envelope: 4.5, Common Response Envelope
    publishing: 5, Publishing Endpoints
    publish: 5.1, Publish a Resource
    update: 5.2, Update a Resource
    delete: 5.3, Delete a Resource
    federation: 6.1, Federation Endpoint
    registration: 6.2, Peer Registration
    gossip: 6.3, Gossip Protocol
    circuit-breaker: 6.4, Circuit Breaker
    federated-search: 6.5, Federated Search
    node-did: 7.1, Decentralized Identifiers
    tiers: 7.2, Trust Tiers
    signatures: 7.3, Resource Signatures
    identity: 7.4 and 7.4.2, Identity Object
    resource-dns: 7.4.3, Per-Resource DNS Records
    resource-did: 7.4.4, Per-Resource DID Documents
    service-accounts: 7.4.5, Service Accounts and Authentication
    verification: 7.4.6, Identity Verification Flow
    gaid: 8, Agent Identifiers
    ossa: 9, OSSA Integration
    security: 10, Security Considerations
    minimal: 11, Implementing a Minimal DUADP Node
duadp-api:
  title: DUADP 0.1.3 OpenAPI definition and JSON Schemas
  url: https://github.com/blueflyio/duadp/blob/3388b36/spec/openapi.yaml
  sections:
    schemas: JSON Schemas
    content-hash: content_hash
    revocations: /api/v1/revocations
    webfinger: /.well-known/webfinger
rfc7033:
  title: RFC 7033, WebFinger
  url: https://www.rfc-editor.org/rfc/rfc7033
  sections:
    query: ["4.2, Performing a WebFinger Query", "https://www.rfc-editor.org/rfc/rfc7033#section-4.2"]
    cors: ["5, Cross-Origin Resource Sharing", "https://www.rfc-editor.org/rfc/rfc7033#section-5"]
