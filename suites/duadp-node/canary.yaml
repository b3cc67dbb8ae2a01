- id: duadp-node.canary.asks-peers
  include: canary-asked
  title: A federated search asks healthy peers
  level: should
  cite: duadp-spec#federated-search
  needs: [duadp-node.federation.served]
  fix: Send a search with federated=true on to the same list at each healthy peer.

- id: duadp-node.canary.merges
  include: canary-merged
  title: A peer's resources are in the federated reply
  level: should
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.asks-peers]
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
  where: { role: plain }
  when: { properties: { visits: { minimum: 1 }, listed: { minimum: 1 } } }
  ifNone: not-applicable
  schema: { properties: { sourced: { minimum: 1, description: one source or more with its "node_id" } } }
  reason: source-missing
  message: '"meta.sources" does not name the canary, {nodeId}'
  fix: Give each peer's "node_id" and "count" in "meta.sources".

- id: duadp-node.canary.stays-local
  include: canary-not-asked
  title: A search that is not federated asks no peer
  level: should
  basis: implied
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.asks-peers]
  fix: Ask peers only when the request has federated=true.

- id: duadp-node.canary.merges-duplicates
  include: canary-listed-once
  title: A resource is in a federated reply once
  level: should
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.merges]
  when: { properties: { listed: { minimum: 1 } } }
  message: a resource that the canary returned twice is in the reply twice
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
  where: { role: signed }
  ifNone: not-applicable
  predicate: relays-intact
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
  where: { role: limit }
  # A page that is not full shows nothing.
  when: { properties: { count: { minimum: 2 } } }
  ifNone: not-applicable
  schema: { properties: { count: { maximum: 2, description: at most 2 } } }
  reason: over-limit
  message: a federated search with limit=2 gives {count} items
  fix: Cut the page from the merged list, after the peers have answered.

- id: duadp-node.canary.depth-bounded
  include: canary-loop-ends
  title: A search that goes round a loop of peers comes to an end
  level: may
  basis: convention
  cite: duadp-spec#federated-search
  needs: [duadp-node.canary.stays-local]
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
  where: { role: slow }
  ifNone: not-applicable
  predicate: times-out
  note: The specification suggests 5 seconds. The reply is awaited for 35, or for --canary-wait. At a node that demotes a peer after one failure, it needs --allow-writes too.
  fix: Give each peer a few seconds, then answer without it.

- id: duadp-node.canary.faulty-peer
  include: canary-survived
  title: A failing or malformed peer does not break the reply
  revision: 2
  level: should
  cite: duadp-spec#circuit-breaker
  needs: [duadp-node.canary.asks-peers]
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
  where: { role: breaker }
  ifNone: not-applicable
  predicate: breaks-circuit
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
  where: { role: applicant }
  ifNone: not-applicable
  predicate: admits-applicant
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
  where: { role: applicant, gossips: true, isPeer: true }
  ifNone: not-applicable
  schema: { properties: { peers: { type: array } } }
  reason: no-peers
  message: the node says that it gossips, but its reply to a registration has no "peers"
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
  predicate: stops-spread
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
  predicate: refuses-last-hop
  note: Needs --allow-writes too.
  fix: Refuse a registration whose "hop" is "max_hops" or more.
