canary-asked:
  title: A federated query is sent on to peers
  basis: stated
  optIn: canary
  forBadge: false
  each: canary
  where: { role: plain }
  ifNone: not-applicable
  predicate: asks-peer
  fix: Send each federated query on to every peer.

canary-merged:
  title: A peer's results are merged into the reply
  basis: stated
  optIn: canary
  forBadge: false
  each: canary
  where: { role: plain }
  ifNone: not-applicable
  predicate: merges-results
  fix: Add what peers return to your own results.

canary-not-asked:
  title: With federate false, no peer is asked
  basis: stated
  optIn: canary
  forBadge: false
  each: canary
  where: { role: local }
  ifNone: not-applicable
  schema: { properties: { visits: { maximum: 0, description: no visits } } }
  reason: peer-asked
  message: a request that was not federated reached the canary
  fix: Forward a query only when "federate" is true.

canary-listed-once:
  title: An agent that a peer returns twice is listed once
  basis: stated
  optIn: canary
  forBadge: false
  each: canary
  where: { role: repeat, conduct: duplicating }
  # One copy shows a merge only if the node took the canary's answer.
  when:
    anyOf:
      - properties: { listed: { minimum: 2 } }
      - properties: { listed: { const: 1 }, awaited: { minimum: 1 } }
        not: { required: [problem] }
  ifNone: not-applicable
  schema: { properties: { listed: { const: 1 } } }
  reason: duplicate
  message: '{"offered"} is in the reply {listed} times'
  fix: Keep one result for each "did", whoever sent it.

canary-loop-ends:
  title: A query that goes round a loop of peers comes to an end
  basis: stated
  optIn: canary
  forBadge: false
  each: canary
  where: { role: loop }
  ifNone: not-applicable
  predicate: ends-loop
  fix: Forward with a hop count, a list of visited nodes, a query id or "federate" false, and stop when it says so.

canary-survived:
  title: A failing peer does not break the reply
  basis: implied
  optIn: canary
  forBadge: false
  each: canary
  where: { conduct: faulty }
  ifNone: not-applicable
  predicate: survives-peer
  fix: Leave out a peer that answers with an error.
