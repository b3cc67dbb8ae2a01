- id: duadp.dnssec.not-bogus
  include: dnssec-not-bogus
  level: must
  cite: rfc4035#status

- id: duadp.dnssec.secure
  include: dnssec-secure
  title: The SRV and TXT answers are signed with DNSSEC
  level: should
  basis: stated
  cite: duadp#security
  needs: [duadp.dnssec.not-bogus]

- id: duadp.dnssec.not-denied
  include: dnssec-not-denied
  level: should
  cite: rfc4035#nsec
  needs: [duadp.dnssec.not-bogus]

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
  include: dns-backs-url
  level: should
  cite: duadp#dns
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
  when: { required: [cname] }
  schema: { properties: { cname: { const: null, description: no CNAME } } }
  reason: target-is-alias
  message: "{host} is a CNAME for {cname}"
  pointer: ""
  fix: Give the target its own A or AAAA records, or name the host that the CNAME leads to.

- id: duadp.srv.targets-agree
  title: Every SRV target serves the same agents
  level: should
  basis: implied
  cite: rfc2782#usage
  each: mirrors
  ifNone: not-applicable
  predicate: same-agents
  fix: Serve the same document from every target, or take this one out of the SRV records.

- id: duadp.txt.version
  title: A TXT record beside the SRV starts with v=ossa1
  level: should
  basis: stated
  cite: duadp#dns
  needs: [duadp.dnssec.not-bogus]
  each: txt
  ifNone: fail
  schema:
    if: { properties: { firstField: { const: v=ossa1 } } }
    then:
      properties:
        owner:
          pattern: '^_ossa-agent\._tcp(\.|$)'
          description: _ossa-agent._tcp.<domain>
          reason: wrong-name
          message: the record is named {found}, where no client looks; its name starts with _ossa-agent._tcp
    else:
      properties:
        firstField:
          const: v=ossa1
          description: '"v=ossa1" "cap=…" "trust=…"'
          reason: wrong-version
          message: the first field is not v=ossa1
  pointer: ""
  note: Each string of the record is one field. Fields divided by spaces inside one string are read too.
  fix: Publish '_ossa-agent._tcp.<domain>. TXT "v=ossa1" "cap=<capabilities>"'.

- id: duadp.txt.capabilities
  include: txt-capabilities
  title: The TXT record hints only at capabilities that the document has
  level: should
  cite: duadp#dns
  needs: [duadp.document.shape]

- id: duadp.txt.trust
  title: The TXT record claims no more trust than some agent proves
  level: should
  basis: implied
  cite: duadp#dns
  needs: [duadp.document.shape]
  each: hints
  ifNone: not-applicable
  when: { required: [trust] }
  schema:
    allOf:
      - properties:
          trust:
            enum: [self-declared, verified, org-verified, audited]
            reason: unknown-tier
            message: trust={found} is not a tier
      - if: { properties: { proven: { const: self-declared } } }
        then:
          properties:
            trust:
              const: self-declared
              reason: overclaimed
              message: &overclaimed trust={trust}, but no agent proves more than {proven}
      - if: { properties: { proven: { const: org-verified } } }
        then:
          properties:
            trust: { enum: [self-declared, verified, org-verified], reason: overclaimed, message: *overclaimed }
  pointer: ""
  fix: Lower trust=, or prove the tier for an agent (`assay attest` signs them).

- id: duadp.txt.no-secrets
  include: txt-no-secrets
  level: must
  basis: stated
  cite: duadp#security
