duadp:
  title: "DUADP whitepaper (Universal Agent Discovery Protocol)"
  sections:
    dns: "2, Layer 1: DNS-Based Discovery"
    well-known: "2, Layer 2: Well-Known Endpoints"
    mesh: "2, Layer 3: Federated Mesh Queries"
    trust: 3, Trust Model
    tier-2: "3, Tier 2: Organizationally Verified"
    tier-3: "3, Tier 3: Independently Audited"
    manifest: 5, OSSA Manifest Integration
    security: 6, Security Considerations
