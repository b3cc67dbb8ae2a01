- requirement: A federated search draws on every healthy peer, drops duplicates, and says where its results came from.
  cite: duadp-spec#federated-search
  level: should
  checks:
    [
      duadp-node.canary.asks-peers,
      duadp-node.canary.merges,
      duadp-node.canary.sources,
      duadp-node.canary.merges-duplicates,
      duadp-node.canary.stays-local,
      duadp-node.canary.limit,
    ]
- requirement: A peer's signed resource still verifies in a federated reply.
  cite: duadp-spec#signatures
  level: should
  checks: [duadp-node.canary.signatures]
- requirement: A federated search does not go round for ever.
  cite: duadp-spec#federated-search
  level: may
  checks: [duadp-node.canary.depth-bounded]
- requirement: Each query to a peer has a timeout.
  cite: duadp-spec#security
  level: must
  checks: [duadp-node.canary.peer-timeout]
- requirement: A peer that fails several times in a row is degraded and left alone, and searches go on without it.
  cite: duadp-spec#circuit-breaker
  level: should
  checks: [duadp-node.canary.circuit-breaker, duadp-node.canary.faulty-peer]
- requirement: One success makes a degraded peer healthy again.
  cite: duadp-spec#circuit-breaker
  level: should
  unchecked: The node may leave the peer alone for a day, which outlasts a run.
- requirement: A node stores an applicant whose manifest is sound, and answers 201.
  cite: duadp-spec#registration
  level: should
  checks: [duadp-node.canary.admits-applicant]
- requirement: A gossiping node answers a registration with its peers.
  cite: duadp-spec#gossip
  level: should
  checks: [duadp-node.canary.gossip-reply]
- requirement: A registration at max_hops or beyond is refused.
  cite: duadp-spec#gossip
  level: should
  checks: [duadp-node.canary.refuses-last-hop]
- requirement: Nothing spreads past max_hops.
  cite: duadp-spec#gossip
  level: must
  checks: [duadp-node.canary.max-hops]
