- id: agentroot.dnssec.not-bogus
  include: dnssec-not-bogus
  level: must
  cite: rfc4035#status

- id: agentroot.dnssec.secure
  include: dnssec-secure
  title: The TXT record is signed with DNSSEC
  level: may
  cite: rfc4035#status
  needs: [agentroot.dnssec.not-bogus]
  note: AgentRoot does not ask for DNSSEC, but its whole proof of ownership is this one DNS answer.

- id: agentroot.dnssec.not-denied
  include: dnssec-not-denied
  level: should
  cite: rfc4035#nsec
  needs: [agentroot.dnssec.not-bogus]

- id: agentroot.txt.present
  title: A TXT record announces the domain
  level: must
  basis: stated
  cite: agentroot#dns-record
  needs: [agentroot.dnssec.not-bogus]
  each: recordSets
  ifNone: fail
  schema: { type: object, required: [pointers] }
  fix: Add a TXT record at _agentroot.<domain> with "v=ar1 manifest=https://<domain>/.well-known/agentroot.json".

- id: agentroot.txt.backs-url
  include: dns-backs-url
  title: A zone file that is audited by URL has DNS behind it
  level: should
  cite: agentroot#verification
  fix: Point a TXT record at _agentroot.<domain> to this URL. Until then its records are unverified.

- id: agentroot.txt.version
  title: The record starts with v=ar1
  level: must
  basis: stated
  cite: agentroot#versions
  needs: [agentroot.dnssec.not-bogus]
  each: txt
  ifNone: not-applicable
  predicate: version-first
  note: The strings of a record are joined with nothing between them. Unrelated TXT records at the name are ignored.
  fix: Replace the record with the expected text. If it is in several strings, put the space inside the quotes.

- id: agentroot.txt.fields
  title: Fields are key=value, divided by spaces
  level: must
  basis: implied
  cite: agentroot#dns-record
  needs: [agentroot.txt.version]
  each: txt
  ifNone: not-applicable
  predicate: key-value-fields
  fix: Divide the fields by spaces alone, and write "+" for a space inside a name.

- id: agentroot.txt.mode
  title: The record points to a zone file or describes something itself
  level: must
  basis: stated
  cite: agentroot#dns-record
  needs: [agentroot.txt.fields]
  each: txt
  ifNone: not-applicable
  predicate: has-mode
  fix: Add manifest=<URL of the zone file>, or type= and its fields for an inline record.

- id: agentroot.txt.one-source
  title: The records do not leave clients to choose
  level: should
  basis: convention
  cite: agentroot#dns-record
  each: recordSets
  ifNone: not-applicable
  predicate: one-source
  note: AgentRoot has no rule here, and its own client takes whichever record DNS returns first. All of them are audited.
  fix: Keep one pointer, and move every record into that zone file.

- id: agentroot.txt.pointer-location
  title: The pointer leads to the domain's well-known path
  level: should
  basis: stated
  cite: agentroot#zone-file
  each: pointers
  ifNone: not-applicable
  predicate: same
  options: { field: url, as: wellKnown }
  reason: not-well-known
  message: the pointer leads to {found}, not to the well-known path
  note: One page of the documentation allows any HTTPS URL; another ties the pointer to this path.
  fix: Serve the zone file at https://<domain>/.well-known/agentroot.json, and point the record there.

- id: agentroot.txt.manifest-key
  title: The pointer uses manifest=
  level: may
  basis: stated
  cite: agentroot#versions
  each: txt
  where: { mode: pointer }
  ifNone: not-applicable
  schema:
    properties:
      pointerKey: { const: manifest, description: '"manifest", the current name for "zone"' }
  reason: deprecated-key
  message: the pointer uses zone=, the older name for manifest=
  note: zone= is deprecated with no end date, and means the same.
  fix: Write manifest= in place of zone=.

- id: agentroot.txt.plain-spelling
  title: The record is spelt so that all clients read it alike
  level: may
  basis: convention
  cite: agentroot#dns-record
  each: txt
  ifNone: not-applicable
  predicate: plain-spelling
  fix: Write each key once, in lower case, and "+" for a space.

- id: agentroot.txt.no-secrets
  include: txt-no-secrets
  level: should
  cite: agentroot#security
