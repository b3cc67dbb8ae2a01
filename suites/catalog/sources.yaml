ard:
  title: Agentic Resource Discovery 0.91
  url: https://github.com/ards-project/ard-spec/blob/04afa6cb03012020afc89a41d51b891bc5c5e7b6/spec/ard.md
  sections:
    media-types: 3.3, Artifact-Agnostic Envelope
    json-ld: 4.1, An ARD Entry Is a JSON-LD Node
    terms: 4.2, Entry Terms
    value-or-reference: 4.3, Value or Reference
    trust: 4.5, Identity and Trust
    authority: 4.5.1, Publisher Authority Binding
    discovery: 5.1, Discovery Mechanisms
    search: 5.3, The Search API
    urn: Appendix C, Agent Naming URN Format
    schema: Appendix D.1, The ARD Entry Schema
    checker: Appendix D.4, Official Conformance Testing Tool
ard-0-9:
  title: Agentic Resource Discovery 0.9
  url: https://github.com/ards-project/ard-spec/blob/5fa2f5aef790b478319f6a3b43adf4661b0ed0e0/spec/schemas/ai-catalog.schema.json
  sections:
    schema: Manifest schema
ard-guide:
  title: ARD documentation
  url: https://github.com/ards-project/ard-docs/blob/00cdec1/docs/how_to_publish.md
  sections:
    publishing: How to publish
ai-catalog:
  title: AI Catalog
  url: https://github.com/Agent-Card/ai-catalog/blob/4a341fa/specification/ai-catalog.md
  sections:
    top-level: Top-Level Structure
    host: Host Info
    entry: Catalog Entry
    versions: Multi-Version Entries
    publisher: Publisher Object
    extensions: Extensions
    nesting: Nested Catalog Entries
    location: Location Independence
    manifest: Trust Manifest
    validity: Manifest Validity
    subject: Subject Binding
    digests: Digest Format
    signatures: Trust Manifest Signatures
    profile: The did:web Publisher Profile
