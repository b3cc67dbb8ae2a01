aid:
  title: Agent Identity and Discovery (AID) 2.1.0
  url: https://github.com/agentcommunity/agent-identity-discovery/blob/705f2d3ee2d5c77ac209c03a78c5bea429539f67/packages/docs/specification.md
  sections:
    format: 2.1, the format of the record
    discovery: 2.3, the client's discovery
    exact-host: 2.4, the exact host
    security: 3, security rules
    caching: 4, DNS and caching
    auth: 7.1, auth tokens
    proto: 7.2, protocol tokens
    key: B.1, the key
    keyid: B.2, the keyid
    shape: B.3, the request and the response
    components: B.4, the covered components
    authority: B.5, the URI, the authority and redirects
    verifier: B.6, what a verifier accepts
    binding: B.7, domain binding
    fallback: C, the well-known fallback
aid-guides:
  title: AID's guides and fixtures
  url: https://github.com/agentcommunity/agent-identity-discovery/tree/705f2d3ee2d5c77ac209c03a78c5bea429539f67
  sections:
    fixtures:
      - The record fixtures
      - https://github.com/agentcommunity/agent-identity-discovery/blob/705f2d3ee2d5c77ac209c03a78c5bea429539f67/test-fixtures/golden.json
    fallback:
      - The guide to the fallback
      - https://github.com/agentcommunity/agent-identity-discovery/blob/705f2d3ee2d5c77ac209c03a78c5bea429539f67/packages/docs/Reference/well_known_json.md
