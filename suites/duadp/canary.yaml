- id: duadp.canary.asks-peers
  title: With federate true, declared peers are asked
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: asked }
  fix: Send each federated query to POST /api/duadp/discover at the host of every declared peer.

- id: duadp.canary.merges
  title: A peer's results are merged into the reply
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: merged }
  fix: Add what peers return to your own results.

- id: duadp.canary.stays-local
  title: With federate false, no peer is asked
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: unasked }
  fix: Forward a query only when "federate" is true.

- id: duadp.canary.depth-bounded
  title: A query that goes round a loop of peers comes to an end
  level: must
  basis: stated
  cite: duadp#security
  needs: [duadp.canary.stays-local]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: bounded }
  note: The canary sends the forwarded query back unchanged, as a peer would that has the node as its own peer.
  fix: Forward with a hop count, a list of visited nodes, a query id or "federate" false, and stop when it says so.

- id: duadp.canary.merges-duplicates
  title: An agent that the node and a peer both return is listed once
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.canary.merges, duadp.mesh.no-duplicates]
  optIn: canary
  forBadge: false
  each: canary
  where: { role: mirror }
  ifNone: not-applicable
  predicate: stage
  options: { stage: once }
  fix: Keep one result for each "did", after merging.

- id: duadp.canary.merges-repeats
  title: An agent that a peer returns twice is listed once
  level: should
  basis: stated
  cite: duadp#mesh
  needs: [duadp.canary.merges, duadp.canary.merges-duplicates]
  optIn: canary
  forBadge: false
  each: canary
  where: { role: repeat }
  ifNone: not-applicable
  predicate: stage
  options: { stage: once }
  note: A should, since the peer is at fault too.
  fix: Keep one result for each "did", whoever sent it.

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
  where: { role: boast }
  ifNone: not-applicable
  predicate: stage
  options: { stage: withheld }
  fix: Count a peer's agent as audited only when it has an attestation and a badge.

- id: duadp.canary.slow-peer
  title: A slow peer does not hold the reply
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  where: { role: slow }
  ifNone: not-applicable
  predicate: stage
  options: { stage: survived }
  note: The reply is awaited for --canary-wait, or else --timeout.
  fix: Give each peer a few seconds, then answer without it.

- id: duadp.canary.failing-peer
  title: A failing peer does not break the reply
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  where: { role: failing }
  ifNone: not-applicable
  predicate: stage
  options: { stage: survived }
  fix: Leave out a peer that answers with an error.

- id: duadp.canary.oversized-peer
  title: An oversized reply from a peer is not passed on
  revision: 2
  level: should
  basis: implied
  cite: duadp#security
  needs: [duadp.canary.asks-peers, duadp.mesh.max-results]
  optIn: canary
  forBadge: false
  each: canary
  where: { role: oversized }
  ifNone: not-applicable
  predicate: stage
  options: { stage: survived }
  fix: Cap the bytes that you read from a peer, and cut the merged list to "max_results".

- id: duadp.canary.malformed-peer
  title: A malformed reply from a peer does not break the reply
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  where: { role: malformed }
  ifNone: not-applicable
  predicate: stage
  options: { stage: survived }
  fix: Leave out a reply that is not JSON, and each result that is not an agent entry.
