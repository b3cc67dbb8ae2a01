- id: duadp.mesh.offered
  title: A node with peers takes mesh queries
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.document.parses]
  optIn: queries
  each: mesh
  ifNone: not-applicable
  predicate: offered
  note: The endpoint is optional. 404, 405, 501, and a static host's 403 or catch-all page, mean that it is not offered.
  fix: Serve POST /api/duadp/discover, or remove "federation.peers".

- id: duadp.mesh.answers
  title: A query gets a list of agents
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.document.parses]
  optIn: queries
  each: queries
  where: { federate: false }
  ifNone: not-applicable
  predicate: lists-agents
  fix: Answer 200 with an array of agent entries, bare or under "agents" or "results".

- id: duadp.mesh.answers-federated
  title: A federated query gets a list of agents
  level: should
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  where: { federate: true }
  ifNone: not-applicable
  predicate: lists-agents
  note: A should, since a peer may be the cause.
  fix: Leave out a peer that fails, and answer with the rest.

- id: duadp.mesh.capability
  title: Every result has the capability
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: filtered-by-capability
  fix: Return only agents whose "capabilities" hold the whole name that was asked for.

- id: duadp.mesh.trust-minimum
  title: Every result meets trust_minimum
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: filtered-by-trust
  note: Tiers here are the claimed ones.
  fix: Leave out agents below the tier. "verified" and "org-verified" are one tier.

- id: duadp.mesh.protocols
  title: Every result offers one of the protocols
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: filtered-by-protocol
  fix: Leave out agents that offer none of the query's "protocols".

- id: duadp.mesh.max-results
  title: A reply holds no more than max_results
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: within-max-results
  fix: Cut the list to "max_results" after merging and ranking it.

- id: duadp.mesh.no-duplicates
  title: No agent is in a reply twice
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: each-did-once
  fix: Keep one result for each "did".

- id: duadp.mesh.ranked
  title: Higher tiers come first
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: ranked-by-tier
  note: The order within a tier is free.
  fix: Sort the merged list as audited, org-verified, self-declared.

- id: duadp.mesh.finds-own
  title: The node's own active agents are found
  level: must
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: subset
  options: { field: expected, of: returned }
  reason: own-agent-missing
  message: the results lack {found}, which the node publishes
  note: A reply that is full, or holds ten results, may have been cut, and is not asked to hold them all.
  fix: Answer from the same agents that the document lists. One of the query's "protocols" is enough to match.

- id: duadp.mesh.no-secrets
  title: A reply holds no secret
  level: must
  basis: stated
  cite: duadp#security
  needs: [duadp.mesh.answers, duadp.document.no-secrets]
  optIn: queries
  each: queries
  where: { federate: false }
  ifNone: not-applicable
  predicate: no-secrets
  fix: Revoke the secret, and return only the members that the document publishes.

- id: duadp.mesh.no-relayed-secrets
  title: A federated reply holds no secret
  level: should
  basis: stated
  cite: duadp#security
  needs: [duadp.mesh.no-secrets]
  optIn: queries
  each: queries
  where: { federate: true }
  ifNone: not-applicable
  predicate: no-secrets
  fix: Tell the peer that publishes the agent, and drop its results until it has revoked the secret.

- id: duadp.mesh.claims-stand
  title: No result meets trust_minimum by a claim that is disproved
  level: should
  basis: implied
  cite: duadp#trust
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: claims-stand
  note: A peer's claim is disproved when its attestation is missing or expired, or it claims audited with no badge.
  fix: Check an agent's attestation and badge before counting it at the tier that it claims.

- id: duadp.mesh.peer-results-match
  title: Results from peers match the query
  level: should
  basis: stated
  cite: duadp#mesh
  needs: [duadp.mesh.capability, duadp.mesh.trust-minimum, duadp.mesh.protocols]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: relayed-results-match
  fix: Filter what peers return as you filter your own agents.

- id: duadp.mesh.as-published
  title: Results agree with what their publishers list
  revision: 2
  level: should
  basis: implied
  cite: duadp#security
  needs: [duadp.mesh.answers]
  optIn: queries
  each: queries
  ifNone: not-applicable
  predicate: as-published
  note: An agent is called invented only when every document in the mesh was read.
  fix: Pass entries on unchanged, and drop those that no peer publishes.

- id: duadp.mesh.refuses-malformed
  title: A malformed query gets 4xx
  level: should
  basis: implied
  cite: duadp#mesh
  needs: [duadp.mesh.answers]
  optIn: queries
  each: malformed
  ifNone: not-applicable
  schema:
    properties:
      status:
        allOf:
          - { minimum: 400, description: a 4xx status, reason: accepted }
          - { maximum: 499, description: a 4xx status, reason: server-error }
  message: "{sent} gets {status}"
  pointer: ""
  fix: Answer 400 unless the body is a JSON object whose "capability" is text.

- id: duadp.mesh.rate-limited
  title: A flood gets 429
  level: should
  basis: stated
  cite: duadp#security
  needs: [duadp.mesh.answers]
  optIn: probe-limits
  forBadge: false
  each: bursts
  ifNone: not-applicable
  schema:
    properties:
      status:
        allOf:
          - not: { const: 200 }
            description: status 429
            reason: not-limited
            message: a burst of {sent} queries was answered in full; a higher limit is not seen
          - const: 429
            description: status 429
            reason: wrong-status
            message: in a burst, the registry answers {status}
  pointer: ""
  note: The burst is 100 queries, ten at a time. The whitepaper gives no number.
  fix: Limit each client's queries, and answer 429 past the limit.

- id: duadp.mesh.retry-after
  title: A 429 says when to come back
  level: may
  basis: convention
  cite: duadp#security
  needs: [duadp.mesh.rate-limited]
  optIn: probe-limits
  forBadge: false
  each: bursts
  where: { status: 429 }
  ifNone: not-applicable
  schema:
    properties:
      headers:
        required: [retry-after]
        reason: no-retry-after
        message: the 429 has no Retry-After header
        properties:
          retry-after:
            pattern: '^(\d+|[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT)$'
            description: seconds, or an HTTP date
            reason: bad-retry-after
            message: Retry-After is {found}
  pointer: ""
  fix: Send Retry-After with the seconds to wait.
