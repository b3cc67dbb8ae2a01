- id: duadp-node.write.offered
  title: A node that says it publishes takes a POST
  revision: 2
  level: must
  basis: stated
  cite: duadp-spec#publishing
  needs: [duadp-node.manifest.endpoint-urls]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: offered }
  note: A token or a resource that the node refuses leaves this undecided.
  fix: Accept POST at the publish endpoint, or take publishing out of the manifest.

- id: duadp-node.write.authenticated
  title: Publishing needs real credentials
  revision: 2
  level: must
  basis: stated
  cite: duadp-spec#publish
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: authenticated }
  note: It is tried with no token, and with an invented one.
  fix: Answer 401 unless the token is one that the node issued.

- id: duadp-node.write.created
  title: Publishing answers 201 with the resource
  level: should
  basis: stated
  cite: duadp-spec#publish
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: created }
  fix: 'Answer 201 with { "success": true, "resource": { … } }.'

- id: duadp-node.write.validated
  title: A resource that is not OSSA is refused
  revision: 2
  level: must
  basis: stated
  cite: duadp-spec#publish
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: validated }
  fix: Check the payload against the OSSA schema, and answer 400 when it fails.

- id: duadp-node.write.gaid
  title: A published resource gets a GAID in the node's namespace
  level: must
  basis: stated
  cite: duadp-spec#publish
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: uri }
  fix: Set "metadata.uri" to agent://<domain>/<type>/<name>.

- id: duadp-node.write.readable
  title: A published resource can be read by name
  level: should
  basis: implied
  cite: duadp-spec#by-name
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: readable }
  fix: Serve the resource at <list>/<name> once it is published.

- id: duadp-node.write.tier
  title: An unsigned resource becomes "community", and a validly signed one "signed"
  revision: 2
  level: should
  basis: stated
  cite: duadp-spec#publish
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: tier }
  fix: Set "metadata.trust_tier" by whether the signature verifies.

- id: duadp-node.write.tier-earned
  title: A signed tier is given only for a signature that verifies
  revision: 2
  level: should
  basis: implied
  cite: duadp-spec#publish
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: tier-earned }
  fix: Verify the signature, and do not take the tier from the payload.

- id: duadp-node.write.updated
  title: The publisher can update a resource
  level: should
  basis: stated
  cite: duadp-spec#update
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: updated }
  fix: Accept PUT at <list>/<name> from the publisher, and answer 200.

- id: duadp-node.write.owned
  title: Only the publisher can update a resource
  revision: 2
  level: must
  basis: stated
  cite: duadp-spec#update
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: owned }
  note: The second token has to be another publisher's, and no admin's.
  fix: Keep who published each resource, and refuse a PUT from anyone else but an admin.

- id: duadp-node.write.revoked-hidden
  title: A resource is no longer served once it is revoked
  revision: 2
  level: must
  basis: stated
  cite: duadp-spec#identity
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: revoked-hidden }
  note: It is skipped where an update cannot revoke a resource.
  fix: Leave resources whose status is "revoked" out of lists, and answer 404 for their names.

- id: duadp-node.write.delete-authenticated
  title: Deleting needs credentials
  revision: 2
  level: should
  basis: implied
  cite: duadp-spec#delete
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: delete-guarded }
  note: It is tried with no token, and with an invented one.
  fix: Answer 401 to a DELETE unless its token is one that the node issued.

- id: duadp-node.write.delete-owned
  title: Only the publisher can delete a resource
  level: should
  basis: implied
  cite: duadp-spec#delete
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: delete-owned }
  note: The specification says so of updates alone. The second token has to be another publisher's, and no admin's.
  fix: Refuse a DELETE from anyone but the resource's publisher or an admin, with 403.

- id: duadp-node.write.revocation-authenticated
  title: Revoking a resource needs credentials
  level: should
  basis: implied
  cite: duadp-spec#security
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: revocation-guarded }
  note: A revocation is posted to <federation>/revocations, where the reference node takes them, and to the revocations endpoint.
  fix: Take a revocation only from the resource's publisher, an admin or an authenticated peer, and answer 401 to others.

- id: duadp-node.write.deleted
  title: The publisher can delete a resource
  revision: 2
  level: should
  basis: stated
  cite: duadp-spec#delete
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: deleted }
  note: 200 is taken too, which the reference node sends.
  fix: Answer 204 to DELETE at <list>/<name>, and 404 for the name from then on.

- id: duadp-node.write.failure-status
  title: A write that fails gets an error status
  level: should
  basis: stated
  cite: duadp-spec#envelope
  needs: [duadp-node.write.offered]
  optIn: allow-writes
  forBadge: false
  each: writes
  ifNone: not-applicable
  predicate: stage
  options: { stage: failure-status }
  note: PUT and DELETE are tried at names that do not exist. The prose demands error statuses, but does not say which writes are errors.
  fix: 'Answer 404 for a name that does not exist, and never send "success": false with a 2xx status.'

- id: duadp-node.write.peer-authenticated
  title: Registering a peer needs credentials
  revision: 2
  level: should
  basis: stated
  cite: duadp-spec#security
  needs: [duadp-node.manifest.endpoint-urls]
  optIn: allow-writes
  forBadge: false
  each: registrations
  ifNone: not-applicable
  predicate: stage
  options: { stage: peer-authenticated }
  note: Section 10 demands it, and section 6.2 makes it optional.
  fix: Answer 401 to a registration with no token.

- id: duadp-node.write.peer-validated
  title: A registration is refused unless the applicant has a manifest
  revision: 2
  level: should
  basis: stated
  cite: duadp-spec#registration
  needs: [duadp-node.manifest.endpoint-urls]
  optIn: allow-writes
  forBadge: false
  each: registrations
  ifNone: not-applicable
  predicate: stage
  options: { stage: peer-validated }
  fix: Fetch <url>/.well-known/duadp.json first, and answer 400 when there is no URL or no manifest.
