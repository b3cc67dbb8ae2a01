- requirement: A registry answers a query with a list of agents. The endpoint is optional, but peers are of no use without it.
  cite: duadp#mesh
  level: must
  checks: [duadp.mesh.answers, duadp.mesh.answers-federated, duadp.mesh.offered]
- requirement: Every result has the capability, meets trust_minimum and offers one of the protocols.
  cite: duadp#mesh
  level: must
  checks: [duadp.mesh.capability, duadp.mesh.trust-minimum, duadp.mesh.protocols, duadp.mesh.peer-results-match]
- requirement: A reply holds no more than max_results.
  cite: duadp#mesh
  level: must
  checks: [duadp.mesh.max-results]
- requirement: A reply holds each agent once.
  cite: duadp#mesh
  level: must
  checks: [duadp.mesh.no-duplicates, duadp.canary.merges-duplicates, duadp.canary.merges-repeats]
- requirement: Higher tiers come first.
  cite: duadp#mesh
  level: must
  checks: [duadp.mesh.ranked]
- requirement: The node's own active agents that match are found.
  cite: duadp#mesh
  level: must
  checks: [duadp.mesh.finds-own]
- requirement: A federated query reaches the declared peers, and their results are in the reply.
  cite: duadp#mesh
  level: must
  checks: [duadp.canary.asks-peers, duadp.canary.merges]
- requirement: A query that is not federated reaches no peer.
  cite: duadp#mesh
  level: must
  checks: [duadp.canary.stays-local]
- requirement: Forwarding stops at some depth.
  cite: duadp#security
  level: must
  checks: [duadp.canary.depth-bounded]
- requirement: The depth can be configured.
  cite: duadp#security
  level: should
  unchecked: A setting cannot be seen from outside.
- requirement: Replies hold no sensitive configuration.
  cite: duadp#security
  level: must
  checks: [duadp.mesh.no-secrets, duadp.mesh.no-relayed-secrets]
- requirement: A claim that is false does not meet trust_minimum.
  cite: duadp#trust
  level: should
  checks: [duadp.mesh.claims-stand, duadp.canary.unproven-claim]
- requirement: A registry neither invents agents nor alters them.
  cite: duadp#security
  level: should
  checks: [duadp.mesh.as-published]
- requirement: A malformed query is refused.
  cite: duadp#mesh
  level: should
  checks: [duadp.mesh.refuses-malformed]
- requirement: A flood of queries is limited.
  cite: duadp#security
  level: should
  checks: [duadp.mesh.rate-limited, duadp.mesh.retry-after]
- requirement: A slow or faulty peer neither holds nor breaks the reply.
  cite: duadp#mesh
  level: should
  checks: [duadp.canary.slow-peer, duadp.canary.failing-peer, duadp.canary.oversized-peer, duadp.canary.malformed-peer]
