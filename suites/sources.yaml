# Documents that more than one profile cites. Each profile's own are in its folder.
rfc2782:
  title: RFC 2782, DNS SRV records
  url: https://www.rfc-editor.org/rfc/rfc2782
  sections:
    target: The format of the SRV RR, Target
    usage: Usage rules
rfc4035:
  title: RFC 4035, DNSSEC protocol
  url: https://www.rfc-editor.org/rfc/rfc4035
  sections:
    status: ["4.3, Determining Security Status of Data", "https://www.rfc-editor.org/rfc/rfc4035#section-4.3"]
    nsec: ["2.3, Including NSEC RRs in a Zone", "https://www.rfc-editor.org/rfc/rfc4035#section-2.3"]
rfc5280:
  title: RFC 5280, X.509 certificates
  url: https://www.rfc-editor.org/rfc/rfc5280
  sections:
    validity: ["4.1.2.5, Validity", "https://www.rfc-editor.org/rfc/rfc5280#section-4.1.2.5"]
rfc9110:
  title: RFC 9110, HTTP semantics
  url: https://www.rfc-editor.org/rfc/rfc9110
  sections:
    https-origins: ["4.3.3, https Origins", "https://www.rfc-editor.org/rfc/rfc9110#section-4.3.3"]
rfc8259:
  title: RFC 8259, JSON
  url: https://www.rfc-editor.org/rfc/rfc8259
  sections:
    objects: ["4, Objects", "https://www.rfc-editor.org/rfc/rfc8259#section-4"]
    encoding: ["8.1, Character Encoding", "https://www.rfc-editor.org/rfc/rfc8259#section-8.1"]
a2a:
  title: A2A Protocol 1.0
  url: https://a2a-protocol.org/latest/specification/
  sections:
    card: AgentCard
    security: Security Objects
    bindings: 5.8, Custom Binding Identification
    discovery: 8, Agent Discovery
    well-known: 14.3, Well-Known URI Registration
    caching: 8.6, Caching
    interfaces: 8.3, Protocol Declaration Requirements
    signing: 8.4, Agent Card Signing
a2a-0-3:
  title: A2A Protocol 0.3
  url: https://a2a-protocol.org/v0.3.0/specification/
  sections:
    card: AgentCard
    security: SecurityScheme
agent-skills:
  title: Agent Skills specification
  url: https://agentskills.io/specification
  sections:
    format: SKILL.md format
    front-matter: Frontmatter
    disclosure: Progressive disclosure
skills-discovery:
  title: Agent Skills Discovery via Well-Known URIs (draft)
  url: https://github.com/cloudflare/agent-skills-discovery-rfc
  sections:
    path: URI Structure
    index: Discovery Index
    versioning: Versioning
    archives: Archive Distribution
    http: HTTP Considerations
    digests: Integrity and Verification
