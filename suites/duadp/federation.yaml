- id: duadp.federation.peers
  title: Peers are absolute HTTPS URLs
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: documents
  ifNone: not-applicable
  schema:
    properties:
      federation:
        type: object
        properties: { peers: { type: array, items: { type: string, format: https-url } } }
  fix: List each peer as "https://<host>/.well-known/ossa-agents.json".

- id: duadp.federation.trust-level
  title: The federation's trust level is a tier
  level: should
  basis: implied
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: documents
  ifNone: not-applicable
  schema:
    properties:
      federation: { properties: { trust_level: { enum: [self-declared, verified, org-verified, audited] } } }
  fix: Set "trust_level" to self-declared, org-verified or audited.

- id: duadp.peer.distinct
  title: No peer is listed twice
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.document.parses]
  each: peers
  ifNone: not-applicable
  predicate: unique
  options: { field: url }
  fix: Remove the repeat, which doubles every forwarded query.

- id: duadp.peer.not-self
  title: The node is not its own peer
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.document.parses]
  each: peers
  ifNone: not-applicable
  predicate: not-self
  fix: Remove the node's own URL from its peers.

- id: duadp.peer.serves-document
  title: Each peer serves a document
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.document.parses]
  each: peers
  ifNone: not-applicable
  predicate: serves-document
  note: A peer's fault never fails a must. A crawl audits the peer itself.
  fix: Correct the URL, or remove the peer until it is back.
