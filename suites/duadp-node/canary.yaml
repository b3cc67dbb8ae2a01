- id: duadp-node.canary.asks-peers
  title: A federated search asks healthy peers
  level: should
  basis: stated
  cite: duadp-spec#federated-search
  needs: [duadp-node.federation.served]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: asked }
  fix: Send a search with federated=true on to the same list at each healthy peer.

- id: duadp-node.canary.merges
  title: A peer's resources are in the federated reply
  level: should
  basis: stated
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: merged }
  fix: Add what peers return to your own matches.

- id: duadp-node.canary.sources
  title: The reply names each peer that it drew on
  level: should
  basis: stated
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.merges, duadp-node.federation.search]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: attributed }
  fix: Give each peer's "node_id" and "count" in "meta.sources".

- id: duadp-node.canary.stays-local
  title: A search that is not federated asks no peer
  level: should
  basis: implied
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: unasked }
  fix: Ask peers only when the request has federated=true.

- id: duadp-node.canary.merges-duplicates
  title: A resource is in a federated reply once
  level: should
  basis: stated
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.merges]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: once }
  fix: Keep one result for each GAID.

- id: duadp-node.canary.signatures
  title: A peer's signed resource is passed on as it was signed
  level: should
  basis: implied
  cite: duadp-spec#signatures
  needs: [duadp-node.canary.merges]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: intact }
  fix: Pass each resource on unchanged. Say where it came from in "meta.sources", and not in the resource.

- id: duadp-node.canary.limit
  title: The merged page keeps to "limit"
  level: should
  basis: implied
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.merges]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: limited }
  fix: Cut the page from the merged list, after the peers have answered.

- id: duadp-node.canary.depth-bounded
  title: A search that goes round a loop of peers comes to an end
  level: may
  basis: convention
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.stays-local]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: bounded }
  note: The specification has no loop guard for searches. Two nodes that both lack one keep each other busy.
  fix: Forward searches without federated=true.

- id: duadp-node.canary.peer-timeout
  title: A query to a peer has a timeout
  revision: 2
  level: must
  basis: stated
  cite: duadp-spec#security
  needs: [duadp-node.manifest.endpoint-urls]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: timed }
  note: The specification suggests 5 seconds. The reply is awaited for 35, or for --canary-wait. At a node that demotes a peer after one failure, it needs --allow-writes too.
  fix: Give each peer a few seconds, then answer without it.

- id: duadp-node.canary.faulty-peer
  title: A failing or malformed peer does not break the reply
  revision: 2
  level: should
  basis: implied
  cite: duadp-spec#circuit-breaker
  needs: [duadp-node.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: survived }
  fix: Leave out a peer that answers with an error, or with anything but a list.

- id: duadp-node.canary.circuit-breaker
  title: A peer that keeps failing is degraded and left alone
  revision: 2
  level: should
  basis: stated
  cite: duadp-spec#circuit-breaker
  needs: [duadp-node.canary.asks-peers]
  optIn: canary
  forBadge: false
  each: canary
  ifNone: not-applicable
  predicate: stage
  options: { stage: degraded }
  note: Needs --allow-writes too. The specification suggests 3 failures. Up to 10 are allowed.
  fix: After a few failures in a row, list the peer as degraded and stop asking it.

- id: duadp-node.canary.admits-applicant
  title: A sound applicant is looked at, admitted with 201, and listed
  level: should
  basis: stated
  cite: duadp-spec#registration
  needs: [duadp-node.federation.served]
  optIn: canary
  forBadge: false
  each: applications
  ifNone: not-applicable
  predicate: stage
  options: { stage: admitted }
  note: Needs --allow-writes too.
  fix: Fetch the applicant's manifest, store the peer, and answer 201.

- id: duadp-node.canary.gossip-reply
  title: A gossiping node gives an applicant its peers
  level: should
  basis: stated
  cite: duadp-spec#gossip
  needs: [duadp-node.federation.served]
  optIn: canary
  forBadge: false
  each: applications
  ifNone: not-applicable
  predicate: stage
  options: { stage: gossiped }
  note: Needs --allow-writes too.
  fix: Put "peers" in the reply to a registration, or set "gossip" to false.

- id: duadp-node.canary.max-hops
  title: No registration spreads past max_hops
  level: must
  basis: stated
  cite: duadp-spec#gossip
  needs: [duadp-node.manifest.endpoint-urls]
  optIn: canary
  forBadge: false
  each: applications
  ifNone: not-applicable
  predicate: stage
  options: { stage: contained }
  note: Needs --allow-writes too. An applicant one hop past the maximum must be neither passed on, nor listed by a node that gossips.
  fix: Neither store nor pass on a registration whose "hop" is past "max_hops".

- id: duadp-node.canary.refuses-last-hop
  title: An applicant at max_hops is refused
  revision: 2
  level: should
  basis: stated
  cite: duadp-spec#gossip
  needs: [duadp-node.federation.served, duadp-node.canary.max-hops]
  optIn: canary
  forBadge: false
  each: applications
  ifNone: not-applicable
  predicate: stage
  options: { stage: refused }
  note: Needs --allow-writes too.
  fix: Refuse a registration whose "hop" is "max_hops" or more.
