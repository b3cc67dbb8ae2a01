- id: duadp-node.federation.declared
  title: The manifest names a federation endpoint
  level: should
  basis: stated
  cite: duadp-spec#manifest
  needs: [duadp-node.manifest.endpoints]
  each: manifests
  ifNone: not-applicable
  schema: { properties: { endpoints: { required: [federation] } } }
  fix: Serve a federation listing, even with no peers, and name it in "endpoints.federation".

- id: duadp-node.federation.served
  title: The federation listing is served to anyone
  level: should
  basis: stated
  cite: duadp-spec#conformance
  needs: [duadp-node.manifest.endpoint-urls]
  each: federationFetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: served }
  fix: Answer GET on the federation endpoint with JSON, without credentials.

- id: duadp-node.federation.shape
  title: The federation listing names the node and lists its peers
  level: should
  basis: stated
  cite: duadp-spec#federation
  needs: [duadp-node.federation.served]
  each: federations
  ifNone: not-applicable
  schema:
    type: object
    required: [protocol_version, node_name, peers]
    properties:
      protocol_version: { type: string }
      node_name: { type: string }
      node_id: { type: string }
      gossip: { type: boolean }
      max_hops: { type: integer, minimum: 0 }
      peers: { type: array }
  fix: Answer with "protocol_version", "node_name" and "peers". It is not a list with "data" and "meta".

- id: duadp-node.federation.peer
  title: Each peer has a URL, a name and a status
  level: should
  basis: stated
  cite: duadp-spec#federation
  needs: [duadp-node.federation.shape]
  each: peers
  ifNone: not-applicable
  schema:
    $defs:
      count: { type: integer, minimum: 0 }
    type: object
    required: [url, name, status]
    properties:
      url:
        type: string
        format: web-url
        not: { type: string, pattern: '/duadp\.json$' }
        description: "the base URL of a node, such as https://example.com"
      name: { type: string }
      status: { enum: [healthy, degraded, unreachable] }
      node_id: { type: string }
      capabilities: { type: array, items: { type: string } }
      last_synced: { type: [string, "null"], format: date-time }
      skill_count: { $ref: "#/$defs/count" }
      agent_count: { $ref: "#/$defs/count" }
      tool_count: { $ref: "#/$defs/count" }
  fix: Add or correct the member.

- id: duadp-node.federation.unique-urls
  title: No two peers have the same URL
  level: should
  basis: stated
  cite: duadp-spec#gossip
  needs: [duadp-node.federation.shape]
  each: peerIds
  ifNone: not-applicable
  predicate: unique
  options: { field: url }
  fix: List each peer once.

- id: duadp-node.federation.unique-ids
  title: No two peers have the same "node_id"
  level: should
  basis: stated
  cite: duadp-spec#gossip
  needs: [duadp-node.federation.shape]
  each: peerIds
  ifNone: not-applicable
  predicate: unique
  options: { field: node_id }
  fix: List each peer once.

- id: duadp-node.federation.healthy-peers
  title: Each peer that is listed as healthy serves a manifest
  level: should
  basis: implied
  cite: duadp-spec#circuit-breaker
  needs: [duadp-node.federation.peer]
  each: healthyPeers
  ifNone: not-applicable
  predicate: serves-manifest
  fix: Mark the peer as degraded or unreachable, or remove it.

- id: duadp-node.federation.search
  title: A search with federated=true says which nodes it drew on
  level: should
  basis: stated
  cite: duadp-spec#federated-search
  needs: [duadp-node.federation.served]
  optIn: queries
  each: federatedSearches
  ifNone: not-applicable
  schema:
    required: [data, meta]
    properties:
      data: { type: array }
      meta:
        type: object
        required: [federated]
        properties:
          federated: { const: true }
          sources: { type: array, items: { type: object, required: [node_id, count] } }
        if: { not: { required: [peers_queried] } }
        then: { required: [sources] }
  note: '"meta.peers_queried", which the reference node sends, is taken in place of "sources".'
  fix: Set "meta.federated" to true, and list each node's "node_id" and "count" in "meta.sources".

- id: duadp-node.federation.limit
  title: A federated search keeps to "limit"
  level: should
  basis: implied
  cite: duadp-spec#federated-search
  needs: [duadp-node.federation.served]
  optIn: queries
  each: mergedPages
  where: { part: page }
  when: { properties: { count: { minimum: 2 } } }
  ifNone: not-applicable
  schema: { properties: { count: { maximum: 2, description: at most 2 } } }
  reason: over-limit
  message: a federated search with limit=2 gives {count} items
  fix: Cut the page from the merged list, after the peers have answered.

- id: duadp-node.federation.signatures
  title: A federated search leaves signed resources as they were signed
  level: should
  basis: implied
  cite: duadp-spec#signatures
  needs: [duadp-node.federation.served]
  optIn: queries
  each: mergedPages
  where: { part: resource }
  ifNone: not-applicable
  predicate: intact
  note: A peer's resource counts only when its signature verifies without the members that were added.
  fix: Pass each resource on unchanged. Say where it came from in "meta.sources", and not in the resource.
