# A refusal for another cause than the one under test, such as 400 where 401 is due, leaves a step unseen.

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
  where: { step: offer }
  ifNone: not-applicable
  schema: { properties: { status: { not: { enum: [404, 405, 501] }, description: status 201 } } }
  reason: not-offered
  message: the node says that it publishes, but POST gets {status}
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
  where: { step: publish-unauthenticated }
  ifNone: not-applicable
  schema: { properties: { status: { minimum: 400, description: status 401 or 403 } } }
  reason: accepted
  message: "{what} is accepted"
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
  where: { step: publish }
  ifNone: not-applicable
  schema:
    if: { properties: { status: { const: 201 } } }
    else: { properties: { status: { const: 201 } } }
    then:
      properties:
        body:
          description: '"success": true, and "resource"'
          # One finding, however much is wrong.
          anyOf:
            - type: object
              required: [success, resource]
              properties: { success: { const: true }, resource: { not: { enum: [null, false, 0, ""] } } }
  reason: wrong-reply
  message: a resource is published, but the reply is not the one specified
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
  where: { step: publish-invalid }
  ifNone: not-applicable
  schema: { properties: { status: { minimum: 400, description: status 400 or 422 } } }
  reason: accepted
  message: "{what} is accepted"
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
  where: { step: read-gaid }
  ifNone: not-applicable
  predicate: gaid-in-namespace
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
  where: { step: read-back }
  ifNone: not-applicable
  predicate: served-by-name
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
  where: { step: read-tier }
  ifNone: not-applicable
  schema:
    allOf:
      - properties: { tier: { type: string, message: "{what} gets no tier" } }
      - if: { properties: { isSigned: { const: true } } }
        then: { properties: { tier: { enum: [signed, verified-signature], message: "{what} gets the tier {found}" } } }
        else: { properties: { tier: { const: community, message: "{what} gets the tier {found}" } } }
  reason: wrong-tier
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
  where: { step: claim-tier }
  ifNone: not-applicable
  schema: { properties: { signedTier: { const: null, description: no tier that needs a signature } } }
  reason: unearned-tier
  message: "{found} is given to {what}"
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
  where: { step: update }
  ifNone: not-applicable
  schema:
    if: { properties: { status: { enum: [200, 201, 204] } } }
    else: { properties: { status: { const: 200, reason: unexpected-status, message: "{what} gets {status}" } } }
    then:
      properties:
        version:
          { const: new, reason: not-applied, message: "an update is accepted, but the old resource is still served" }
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
  where: { step: update-by-other }
  ifNone: not-applicable
  schema:
    if: { required: [version], properties: { version: { const: new } } }
    then: { properties: { version: { const: old, message: "{what} is applied" } } }
    else: { properties: { status: { minimum: 400, description: status 401 or 403, message: "{what} is accepted" } } }
  reason: accepted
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
  where: { step: revoke }
  ifNone: not-applicable
  schema: { properties: { lifecycles: { not: { contains: { const: revoked } }, description: no revoked copy } } }
  reason: still-served
  message: a revoked resource is still {place}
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
  where: { step: delete-unauthenticated }
  ifNone: not-applicable
  schema: &refused-and-still-served
    if: { required: [afterwards], properties: { afterwards: { enum: [403, 404, 410] } } }
    then: { properties: { afterwards: { const: 200, message: "after {what}, the resource is gone" } } }
    else: { properties: { status: { minimum: 400, description: status 401 or 403, message: "{what} is accepted" } } }
  reason: accepted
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
  where: { step: delete-by-other }
  ifNone: not-applicable
  schema: *refused-and-still-served
  reason: accepted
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
  where: { step: revoke-unauthenticated }
  ifNone: not-applicable
  schema: *refused-and-still-served
  reason: accepted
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
  where: { step: delete }
  ifNone: not-applicable
  schema:
    if: { properties: { status: { enum: [204, 200] } } }
    then:
      { properties: { afterwards: { enum: [404, 410], message: "asking for a deleted resource gets {afterwards}" } } }
    else: { properties: { status: { const: 204, message: "{what} gets {status}" } } }
  reason: unexpected-status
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
  where: { step: fail }
  ifNone: not-applicable
  schema:
    if: { properties: { status: { maximum: 299 } } }
    then:
      properties:
        afterwards:
          not: { const: 404 }
          description: status 404 for the PUT, or a resource after it
          message: a PUT to a name that does not exist gets {status}, and creates nothing
        body:
          properties:
            success:
              not: { const: false }
              description: false only with a 4xx status
              message: '{what} that fails gets {status} with "success": false'
  reason: failure-as-success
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
  where: { step: register-unauthenticated }
  ifNone: not-applicable
  schema: { properties: { status: { minimum: 400, description: status 401 or 403 } } }
  reason: accepted
  message: "{what} is accepted"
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
  where: { step: register-invalid }
  ifNone: not-applicable
  schema: { properties: { status: { minimum: 400, description: status 400 or 422 } } }
  reason: accepted
  message: "{what} is accepted"
  fix: Fetch <url>/.well-known/duadp.json first, and answer 400 when there is no URL or no manifest.
