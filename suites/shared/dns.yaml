dnssec-not-bogus:
  title: DNSSEC, where it is used, is not broken
  basis: implied
  each: answers
  ifNone: not-applicable
  predicate: not-bogus
  note: Nothing in a bogus answer is followed.
  fix: Sign the zone again, or correct or remove its DS record. Validating resolvers hide the records until then.

dnssec-secure:
  title: The DNS answers are signed with DNSSEC
  basis: convention
  each: answers
  ifNone: not-applicable
  predicate: secure
  fix: Sign the zone, and give its DS record to your registrar.

dnssec-not-denied:
  title: A signed zone does not deny the record that it serves
  basis: implied
  each: answers
  ifNone: not-applicable
  when: { required: [deniedBy] }
  schema: { properties: { deniedBy: { const: null, description: no record that denies it } } }
  pointer: ""
  reason: denied-by-nsec
  message: the zone serves it, yet its signed record "{deniedBy}" says that {name} has no {type} record, so resolvers that have cached that will hide it
  note: The answer itself validates. Whether a client gets it depends on what its resolver has cached (RFC 8198).
  fix: Sign the whole zone again, so that its NSEC or NSEC3 chain has this name and type. On PowerDNS, rectify the zone.

dns-backs-url:
  title: A document that is audited by URL has DNS behind it
  basis: stated
  each: anchors
  ifNone: not-applicable
  schema:
    required: [domain]
    message: no DNS record leads to this URL, so it is unverified
  reason: no-record
  fix: Publish a DNS record that leads to this URL. Until then its entries are unverified.

txt-no-secrets:
  title: A TXT record holds no secret
  basis: convention
  each: txt
  ifNone: not-applicable
  predicate: no-secrets
  fix: Revoke the secret first, then remove it from the record.

txt-capabilities:
  title: A TXT record hints only at capabilities that are offered
  basis: implied
  each: hints
  ifNone: not-applicable
  predicate: subset
  options: { field: hints, of: capabilities }
  reason: unknown-capability
  message: cap= hints at {found}, which no agent has
  fix: Bring cap= into line with the agents' "capabilities".
