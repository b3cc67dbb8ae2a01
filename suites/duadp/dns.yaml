- id: duadp.dnssec.not-bogus
  title: DNSSEC, where it is used, is not broken
  level: must
  basis: implied
  cite: rfc4035#status
  each: answers
  ifNone: not-applicable
  predicate: stage
  options: { stage: not-bogus }
  note: Nothing in a bogus answer is followed.
  fix: Sign the zone again, or correct or remove its DS record. Validating resolvers hide the records until then.

- id: duadp.dnssec.secure
  title: The SRV and TXT answers are signed with DNSSEC
  level: should
  basis: stated
  cite: duadp#security
  needs: [duadp.dnssec.not-bogus]
  each: answers
  ifNone: not-applicable
  predicate: stage
  options: { stage: secure }
  fix: Sign the zone, and give its DS record to your registrar.

- id: duadp.dnssec.not-denied
  title: A signed zone does not deny the record that it serves
  level: should
  basis: implied
  cite: rfc4035#nsec
  needs: [duadp.dnssec.not-bogus]
  each: answers
  ifNone: not-applicable
  predicate: not-denied
  note: The answer itself validates. Whether a client gets it depends on what its resolver has cached (RFC 8198).
  fix: Sign the whole zone again, so that its NSEC or NSEC3 chain has this name and type. On PowerDNS, rectify the zone.

- id: duadp.srv.present
  title: An SRV record announces the domain
  level: must
  basis: stated
  cite: duadp#dns
  needs: [duadp.dnssec.not-bogus]
  each: targets
  ifNone: fail
  schema: { properties: { port: { minimum: 1, description: a port } } }
  note: A lone target "." means that the service is not offered, and the profile is then absent.
  fix: Add "_ossa-agent._tcp.<domain>. SRV 10 1 443 <host>." for the host that serves the document.

- id: duadp.srv.backs-url
  title: A document that is audited by URL has DNS behind it
  level: should
  basis: stated
  cite: duadp#dns
  each: anchors
  ifNone: not-applicable
  predicate: stage
  options: { stage: anchored }
  fix: Name this host and port in an SRV record at _ossa-agent._tcp.<domain>. Until then its agents are unverified.

- id: duadp.srv.target-address
  title: Each SRV target has an address
  level: must
  basis: implied
  cite: rfc2782#target
  needs: [duadp.dnssec.not-bogus]
  each: targets
  ifNone: not-applicable
  predicate: stage
  options: { stage: address }
  fix: Give the target an A or AAAA record, and write it in the SRV record as a full host name with a final dot.

- id: duadp.srv.target-not-alias
  title: No SRV target is a CNAME
  level: must
  basis: implied
  cite: rfc2782#target
  needs: [duadp.srv.target-address]
  each: targets
  ifNone: not-applicable
  predicate: stage
  options: { stage: canonical }
  fix: Give the target its own A or AAAA records, or name the host that the CNAME leads to.

- id: duadp.srv.targets-agree
  title: Every SRV target serves the same agents
  level: should
  basis: implied
  cite: rfc2782#usage
  each: mirrors
  ifNone: not-applicable
  predicate: stage
  options: { stage: agrees }
  fix: Serve the same document from every target, or take this one out of the SRV records.

- id: duadp.txt.version
  title: A TXT record beside the SRV starts with v=ossa1
  level: should
  basis: stated
  cite: duadp#dns
  needs: [duadp.dnssec.not-bogus]
  each: txt
  ifNone: fail
  predicate: stage
  options: { stage: version }
  note: Each string of the record is one field. Fields divided by spaces inside one string are read too.
  fix: Publish '_ossa-agent._tcp.<domain>. TXT "v=ossa1" "cap=<capabilities>"'.

- id: duadp.txt.capabilities
  title: The TXT record hints only at capabilities that the document has
  level: should
  basis: implied
  cite: duadp#dns
  needs: [duadp.document.shape]
  each: hints
  ifNone: not-applicable
  predicate: subset
  options: { field: hints, of: capabilities }
  reason: unknown-capability
  message: cap= hints at {found}, which no agent has
  fix: Bring cap= into line with the agents' "capabilities".

- id: duadp.txt.trust
  title: The TXT record claims no more trust than some agent proves
  level: should
  basis: implied
  cite: duadp#dns
  needs: [duadp.document.shape]
  each: hints
  ifNone: not-applicable
  predicate: stage
  options: { stage: trust }
  fix: Lower trust=, or prove the tier for an agent (`assay attest` signs them).

- id: duadp.txt.no-secrets
  title: The TXT record holds no secret
  level: must
  basis: stated
  cite: duadp#security
  each: txt
  ifNone: not-applicable
  predicate: stage
  options: { stage: secrets }
  fix: Revoke the secret first, then remove it from the record.
