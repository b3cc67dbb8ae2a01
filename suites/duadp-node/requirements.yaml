- requirement: The manifest is served as JSON at the well-known path, or where a TXT record says.
  cite: duadp-spec#conformance
  level: must
  checks:
    - duadp-node.manifest.reachable
    - duadp-node.manifest.status
    - duadp-node.manifest.parses
    - duadp-node.manifest.object

- requirement: At least one list of skills, agents or tools is served.
  cite: duadp-spec#conformance
  level: must
  checks: [duadp-node.manifest.endpoints, duadp-node.list.served]

- requirement: Every endpoint answers as application/json.
  cite: duadp-spec#conformance
  level: must
  checks: [duadp-node.response.media-type]

- requirement: Resources are in OSSA 0.4 or later.
  cite: duadp-spec#conformance
  level: must
  checks: [duadp-node.resource.api-version]

- requirement: A federation listing is served.
  cite: duadp-spec#conformance
  level: should
  checks: [duadp-node.federation.declared, duadp-node.federation.served]

- requirement: Every endpoint is served over HTTPS.
  cite: duadp-spec#security
  level: should
  checks: [duadp-node.manifest.https, duadp-node.manifest.endpoints-https]

- requirement: Lists and the federation listing need no credentials.
  cite: duadp-spec#security
  level: should
  checks: [duadp-node.list.public, duadp-node.federation.served]

- requirement: Endpoints are rate-limited.
  cite: duadp-spec#security
  level: should
  unchecked: No rate, status or header is specified, so no reply shows the rule broken.

- requirement: A node runs no code from a discovered resource without consent.
  cite: duadp-spec#security
  level: must
  unchecked: It cannot be seen from outside.

- requirement: Nothing that a node publishes holds a secret.
  cite: duadp-spec#security
  level: should
  checks: [duadp-node.txt.no-secrets, duadp-node.response.no-secrets]

- requirement: A signed zone validates.
  cite: rfc4035#status
  level: must
  checks: [duadp-node.dnssec.not-bogus]

- requirement: The certificate is renewed in time.
  cite: rfc5280#validity
  level: should
  checks: [duadp-node.manifest.certificate-lifetime]

- requirement: JSON has no byte order mark.
  cite: rfc8259#encoding
  level: should
  checks: [duadp-node.response.no-bom]

- requirement: The keys of an object are unique.
  cite: rfc8259#objects
  level: should
  checks: [duadp-node.response.unique-keys]

- requirement: The manifest has a semantic protocol version and a node name.
  cite: duadp-spec#manifest
  level: must
  checks: [duadp-node.manifest.shape]

- requirement: Endpoints are absolute URLs, or relative to the base URL.
  cite: duadp-spec#manifest
  level: must
  checks: [duadp-node.manifest.endpoint-urls]

- requirement: The manifest has an id, a description, a contact, capabilities, an identity and its OSSA versions.
  cite: duadp-spec#manifest
  level: should
  checks: [duadp-node.manifest.recommended]

- requirement: The manifest may have a PEM key and federation settings, and its texts have limits.
  cite: duadp-api#schemas
  level: may
  checks: [duadp-node.manifest.optional]

- requirement: Capabilities come from a closed list.
  cite: duadp-api#schemas
  level: may
  unchecked: The prose and the OpenAPI definition allow any, and the reference node sends others.

- requirement: A TXT record that announces a node has v=duadp1 and the absolute URL of its manifest.
  cite: duadp-spec#dns
  level: must
  checks: [duadp-node.txt.version, duadp-node.txt.url]

- requirement: The record may list capabilities.
  cite: duadp-spec#dns
  level: may
  checks: [duadp-node.txt.capabilities]

- requirement: Clients try the TXT record before the well-known path.
  cite: duadp-spec#dns
  level: should
  unchecked: It binds clients. The audit does so.

- requirement: Each resource has a TXT record.
  cite: duadp-spec#resource-dns
  level: should
  checks: [duadp-node.record.present]

- requirement: That record has the version, the kind and the DID.
  cite: duadp-spec#resource-dns
  level: must
  checks: [duadp-node.record.fields]

- requirement: It may have a status and an expiry.
  cite: duadp-spec#resource-dns
  level: may
  checks: [duadp-node.record.optional]

- requirement: Consumers confirm a resource through DNS, and that it has not expired.
  cite: duadp-spec#verification
  level: should
  checks: [duadp-node.record.agrees, duadp-node.lifecycle.not-expired]

- requirement: A GAID has a domain, a type and a name, and resolves to its resource.
  cite: duadp-spec#gaid
  level: should
  checks: [duadp-node.gaid.form, duadp-node.gaid.names-resource]

- requirement: WebFinger answers for each hosted resource, and links to it.
  cite: duadp-spec#webfinger
  level: should
  checks: [duadp-node.webfinger.answers, duadp-node.webfinger.links]

- requirement: WebFinger gives the kind and tier as properties, and links to the manifest.
  cite: duadp-spec#webfinger
  level: may
  unchecked: Only an example shows them.

- requirement: WebFinger refuses an unknown resource, and a query with none.
  cite: rfc7033#query
  level: should
  checks: [duadp-node.webfinger.refuses]

- requirement: WebFinger sends a CORS header.
  cite: rfc7033#cors
  level: should
  checks: [duadp-node.webfinger.cors]

- requirement: A list is "data" and "meta", with counts and the node's name.
  cite: duadp-spec#envelope
  level: must
  checks: [duadp-node.list.data, duadp-node.list.meta]

- requirement: '"meta" has the node''s id. The sources disagree, so its check is a should.'
  cite: duadp-spec#envelope
  level: must
  checks: [duadp-node.list.node-id]

- requirement: A list has no other members, and counts pages from 1.
  cite: duadp-api#schemas
  level: should
  checks: [duadp-node.list.bounds]

- requirement: A list may give cursors.
  cite: duadp-api#schemas
  level: may
  unchecked: No list takes a cursor as a parameter.

- requirement: The total counts all matches.
  cite: duadp-spec#lists
  level: should
  checks: [duadp-node.list.total]

- requirement: Lists are paged from page 1, by 20 at first and by 100 at most.
  cite: duadp-spec#lists
  level: should
  checks: [duadp-node.paging.pages, duadp-node.paging.defaults, duadp-node.paging.ceiling, duadp-node.paging.floor]

- requirement: Lists can be searched and filtered.
  cite: duadp-spec#lists
  level: should
  checks:
    - duadp-node.filter.search
    - duadp-node.filter.category
    - duadp-node.filter.tag
    - duadp-node.filter.trust-tier
    - duadp-node.filter.capability
    - duadp-node.filter.protocol

- requirement: Several tags may be given, divided by commas.
  cite: duadp-spec#lists
  level: should
  checks: [duadp-node.filter.several-tags]

- requirement: A resource is served by its name, and an unknown name gets 404.
  cite: duadp-spec#by-name
  level: should
  checks: [duadp-node.item.by-name, duadp-node.item.unknown]

- requirement: Each item has an API version, a kind and a name.
  cite: duadp-spec#ossa
  level: must
  checks: [duadp-node.resource.shape]

- requirement: Each item has a spec.
  cite: duadp-spec#ossa
  level: should
  checks: [duadp-node.resource.spec]

- requirement: Each list holds its own kind, and dates are RFC 3339.
  cite: duadp-api#schemas
  level: should
  checks: [duadp-node.resource.kind, duadp-node.resource.dates]

- requirement: Each resource states one of the trust tiers.
  cite: duadp-spec#tiers
  level: should
  checks: [duadp-node.tier.stated]

- requirement: A signed tier means that there is a signature.
  cite: duadp-spec#tiers
  level: must
  checks: [duadp-node.tier.signed]

- requirement: The tier "verified-signature" means that the signer's identity is known.
  cite: duadp-spec#tiers
  level: should
  checks: [duadp-node.signature.identified]

- requirement: The tier "official" is for what the operator or OSSA publishes.
  cite: duadp-spec#tiers
  level: may
  unchecked: It is the operator's own word, and needs no signature.

- requirement: An error is JSON with a message.
  cite: duadp-spec#envelope
  level: must
  checks: [duadp-node.error.json, duadp-node.error.message]

- requirement: An error has a code. The sources disagree, so its check is a should.
  cite: duadp-spec#envelope
  level: must
  checks: [duadp-node.error.code]

- requirement: A validation endpoint judges the manifest that it is sent.
  cite: duadp-spec#validation
  level: may
  checks: [duadp-node.validate.judges, duadp-node.validate.schema, duadp-node.validate.reply]

- requirement: A node that publishes takes POST.
  cite: duadp-spec#publishing
  level: must
  checks: [duadp-node.write.offered]

- requirement: Publishing needs authentication.
  cite: duadp-spec#publish
  level: must
  checks: [duadp-node.write.authenticated]

- requirement: Publishing answers 201, and the resource is then served.
  cite: duadp-spec#publish
  level: should
  checks: [duadp-node.write.created, duadp-node.write.readable]

- requirement: Payloads are validated.
  cite: duadp-spec#publish
  level: must
  checks: [duadp-node.write.validated]

- requirement: The node assigns a GAID in its own namespace.
  cite: duadp-spec#publish
  level: must
  checks: [duadp-node.write.gaid]

- requirement: The tier follows from whether the signature verifies.
  cite: duadp-spec#publish
  level: should
  checks: [duadp-node.write.tier, duadp-node.write.tier-earned]

- requirement: Known publishers may get "verified-signature", and lists may take POST.
  cite: duadp-spec#publish
  level: may
  unchecked: Either choice conforms.

- requirement: Only the first publisher or an admin may update a resource.
  cite: duadp-spec#update
  level: must
  checks: [duadp-node.write.owned, duadp-node.write.updated]

- requirement: A resource is deleted with a token.
  cite: duadp-spec#delete
  level: should
  checks: [duadp-node.write.deleted, duadp-node.write.delete-authenticated]

- requirement: Those who may not update a resource cannot take it down either.
  cite: duadp-spec#update
  level: should
  checks: [duadp-node.write.delete-owned, duadp-node.write.revocation-authenticated]

- requirement: A write that fails is answered as an error.
  cite: duadp-spec#envelope
  level: should
  checks: [duadp-node.write.failure-status]

- requirement: The federation listing names the node, and gives each peer's base URL, name and status.
  cite: duadp-spec#federation
  level: should
  checks: [duadp-node.federation.shape, duadp-node.federation.peer]

- requirement: A node looks at an applicant's manifest before it admits it.
  cite: duadp-spec#registration
  level: should
  checks: [duadp-node.write.peer-validated]

- requirement: Registration needs authentication. Section 6.2 disagrees, so its check is a should.
  cite: duadp-spec#security
  level: must
  checks: [duadp-node.write.peer-authenticated]

- requirement: No two peers share a URL or an id.
  cite: duadp-spec#gossip
  level: should
  checks: [duadp-node.federation.unique-urls, duadp-node.federation.unique-ids]

- requirement: A peer that keeps failing is not listed as healthy.
  cite: duadp-spec#circuit-breaker
  level: should
  checks: [duadp-node.federation.healthy-peers]

- requirement: Lists take federated=true, and say which nodes contributed.
  cite: duadp-spec#federated-search
  level: should
  checks: [duadp-node.federation.search, duadp-node.federation.limit]

- requirement: A signature covers the whole resource, so a node passes a signed resource on unchanged.
  cite: duadp-spec#signatures
  level: should
  checks: [duadp-node.federation.signatures]

- requirement: The node has a DID, whose document leads to the manifest.
  cite: duadp-spec#node-did
  level: should
  checks: [duadp-node.node-did.resolves, duadp-node.node-did.document, duadp-node.node-did.service]

- requirement: Each resource has a complete identity. The sources disagree, so its checks are shoulds.
  cite: duadp-spec#identity
  level: must
  checks: [duadp-node.identity.present, duadp-node.identity.complete, duadp-node.identity.key-published]

- requirement: An identity has a DNS name, a creator, safety and data statements, and the resource's tier.
  cite: duadp-spec#identity
  level: should
  checks: [duadp-node.identity.recommended, duadp-node.tier.consistent]

- requirement: An identity may have dates, operations, relationships, retention, audit settings and a rating.
  cite: duadp-spec#identity
  level: may
  checks: [duadp-node.identity.optional]

- requirement: A revoked resource is not served.
  cite: duadp-spec#identity
  level: must
  checks: [duadp-node.lifecycle.not-revoked, duadp-node.write.revoked-hidden]

- requirement: A deprecated resource names its successor.
  cite: duadp-spec#identity
  level: should
  checks: [duadp-node.lifecycle.successor]

- requirement: Consumers are warned of a deprecated resource.
  cite: duadp-spec#identity
  level: should
  unchecked: No form of warning is defined.

- requirement: A status changes only along the defined transitions.
  cite: duadp-spec#identity
  level: should
  unchecked: One audit sees one moment.

- requirement: A resource has a DID of its own.
  cite: duadp-spec#resource-did
  level: should
  unchecked: The examples of sections 4 and 7.3 sign with the node's DID, and the SDKs with a did:key. Either conforms.

- requirement: The document of a resource's own DID has its keys, its controller and its services.
  cite: duadp-spec#resource-did
  level: must
  checks: [duadp-node.did.resolves, duadp-node.did.document, duadp-node.did.controller, duadp-node.did.optional]

- requirement: An autonomous agent has a service account of its own.
  cite: duadp-spec#service-accounts
  level: must
  checks: [duadp-node.account.autonomous, duadp-node.account.dedicated]

- requirement: Accounts have the least scopes, can be revoked apart, and are logged.
  cite: duadp-spec#service-accounts
  level: must
  unchecked: It cannot be seen from outside.

- requirement: A signature verifies under a key of its signer's DID.
  cite: duadp-spec#signatures
  level: must
  checks: [duadp-node.signature.verifies, duadp-node.signature.attributed]

- requirement: A signature gives its algorithm, value, signer and time.
  cite: duadp-spec#signatures
  level: may
  checks: [duadp-node.signature.shape]

- requirement: A resource may carry its SHA-256.
  cite: duadp-api#content-hash
  level: may
  checks: [duadp-node.signature.content-hash]

- requirement: A node may list its revocations.
  cite: duadp-api#revocations
  level: may
  checks: [duadp-node.revocations.served, duadp-node.revocations.entry, duadp-node.revocations.hidden]
