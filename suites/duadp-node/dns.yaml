- id: duadp-node.dnssec.not-bogus
  include: dnssec-not-bogus
  level: must
  cite: rfc4035#status

- id: duadp-node.dnssec.not-denied
  include: dnssec-not-denied
  level: should
  cite: rfc4035#nsec
  needs: [duadp-node.dnssec.not-bogus]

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
  include: txt-capabilities
  title: A TXT record hints only at what its node offers
  level: should
  cite: duadp-spec#dns
  needs: [duadp-node.manifest.endpoints]
  message: cap= hints at {found}, which the manifest does not offer
  fix: Bring cap= into line with "capabilities" in the manifest.

- id: duadp-node.txt.no-secrets
  include: txt-no-secrets
  level: should
  cite: duadp-spec#security
