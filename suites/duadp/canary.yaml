- id: duadp.canary.asks-peers
  include: canary-asked
  title: With federate true, declared peers are asked
  level: must
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  fix: Send each federated query to POST /api/duadp/discover at the host of every declared peer.

- id: duadp.canary.merges
  include: canary-merged
  level: must
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]

- id: duadp.canary.stays-local
  include: canary-not-asked
  level: must
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  # A fetch of the canary's document that adds nothing to the reply may be a routine refresh.
  when:
    not: { required: [readsDocuments], properties: { visits: { minimum: 1 }, listed: { const: 0 } } }

- id: duadp.canary.depth-bounded
  include: canary-loop-ends
  level: must
  cite: duadp#security
  needs: [duadp.canary.stays-local]
  note: The canary sends the forwarded query back unchanged, as a peer would that has the node as its own peer.

- id: duadp.canary.merges-duplicates
  include: canary-listed-once
  title: An agent that the node and a peer both return is listed once
  level: must
  cite: duadp#mesh
  needs: [duadp.canary.merges, duadp.mesh.no-duplicates]
  where: { role: mirror, conduct: duplicating }
  fix: Keep one result for each "did", after merging.

- id: duadp.canary.merges-repeats
  include: canary-listed-once
  level: should
  cite: duadp#mesh
  needs: [duadp.canary.merges, duadp.canary.merges-duplicates]
  note: A should, since the peer is at fault too.

- id: duadp.canary.unproven-claim
  title: A peer's unproven claim does not meet trust_minimum
  revision: 2
  level: should
  basis: implied
  cite: duadp#trust
  needs: [duadp.canary.merges]
  optIn: canary
  forBadge: false
  each: canary
  where: { role: boast, conduct: boastful }
  ifNone: not-applicable
  predicate: drops-unproven-claim
  fix: Count a peer's agent as audited only when it has an attestation and a badge.

- id: duadp.canary.slow-peer
  include: canary-survived
  title: A slow peer does not hold the reply
  level: should
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  where: { role: slow, conduct: faulty }
  note: The reply is awaited for --canary-wait, or else --timeout.
  fix: Give each peer a few seconds, then answer without it.

- id: duadp.canary.failing-peer
  include: canary-survived
  level: should
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  where: { role: failing, conduct: faulty }

- id: duadp.canary.oversized-peer
  include: canary-survived
  title: An oversized reply from a peer is not passed on
  revision: 2
  level: should
  cite: duadp#security
  needs: [duadp.canary.asks-peers, duadp.mesh.max-results]
  where: { role: oversized, conduct: faulty }
  fix: Cap the bytes that you read from a peer, and cut the merged list to "max_results".

- id: duadp.canary.malformed-peer
  include: canary-survived
  title: A malformed reply from a peer does not break the reply
  level: should
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  where: { role: malformed, conduct: faulty }
  fix: Leave out a reply that is not JSON, and each result that is not an agent entry.
