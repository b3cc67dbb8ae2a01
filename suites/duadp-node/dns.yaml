- id: duadp-node.dnssec.not-bogus
  title: DNSSEC, where it is used, is not broken
  level: must
  basis: implied
  cite: rfc4035#status
  each: answers
  ifNone: not-applicable
  predicate: stage
  options: { stage: not-bogus }
  note: Nothing in a bogus answer is followed.
  fix: Sign the zone again, or correct or remove its DS record. Validating resolvers hide the node until then.

- id: duadp-node.dnssec.not-denied
  title: A signed zone does not deny the record that it serves
  level: should
  basis: implied
  cite: rfc4035#nsec
  needs: [duadp-node.dnssec.not-bogus]
  each: answers
  ifNone: not-applicable
  predicate: not-denied
  note: The answer itself validates. Whether a client gets it depends on what its resolver has cached (RFC 8198).
  fix: Sign the whole zone again, so that its NSEC or NSEC3 chain has this name and type. On PowerDNS, rectify the zone.

- id: duadp-node.txt.version
  title: A TXT record that announces a node has v=duadp1
  level: must
  basis: stated
  cite: duadp-spec#dns
  needs: [duadp-node.dnssec.not-bogus]
  each: txt
  ifNone: not-applicable
  predicate: stage
  options: { stage: version }
  note: The record itself is optional, and its fields may come in any order.
  fix: Write the record as "v=duadp1 url=https://<host>/.well-known/duadp.json".

- id: duadp-node.txt.url
  title: A TXT record gives the manifest's absolute URL
  level: must
  basis: stated
  cite: duadp-spec#dns
  needs: [duadp-node.txt.version]
  each: txt
  ifNone: not-applicable
  predicate: stage
  options: { stage: url }
  fix: Add url= with the full URL of the manifest, after a space.

- id: duadp-node.txt.capabilities
  title: A TXT record hints only at what its node offers
  level: should
  basis: implied
  cite: duadp-spec#dns
  needs: [duadp-node.manifest.endpoints]
  each: hints
  ifNone: not-applicable
  predicate: subset
  options: { field: hints, of: capabilities }
  reason: unknown-capability
  message: cap= hints at {found}, which the manifest does not offer
  fix: Bring cap= into line with "capabilities" in the manifest.

- id: duadp-node.txt.no-secrets
  title: A TXT record holds no secret
  level: should
  basis: convention
  cite: duadp-spec#security
  each: txt
  ifNone: not-applicable
  predicate: stage
  options: { stage: secrets }
  fix: Revoke the secret first, then remove it from the record.
