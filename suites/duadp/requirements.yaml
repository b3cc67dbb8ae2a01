- requirement: An SRV record at _ossa-agent._tcp.<domain> announces the domain.
  cite: duadp#dns
  level: must
  checks: [duadp.srv.present, duadp.srv.backs-url]

- requirement: Each target has an address, and is no alias.
  cite: rfc2782#target
  level: must
  checks: [duadp.srv.target-address, duadp.srv.target-not-alias]

- requirement: A client may be sent to any target.
  cite: rfc2782#usage
  level: should
  checks: [duadp.srv.targets-agree]

- requirement: Among targets of one priority, a client draws by weight.
  cite: rfc2782#usage
  level: should
  unchecked: It binds clients. This tool tries every target, heaviest first, so that each run gives one result.

- requirement: A TXT record at the same name gives the version, and hints at capabilities and trust.
  cite: duadp#dns
  level: should
  checks: [duadp.txt.version, duadp.txt.capabilities, duadp.txt.trust]

- requirement: DNSSEC protects the SRV and TXT answers.
  cite: duadp#security
  level: should
  checks: [duadp.dnssec.secure, duadp.dnssec.not-bogus]

- requirement: In a signed zone, the chain of denials has every name and type that the zone serves.
  cite: rfc4035#nsec
  level: should
  checks: [duadp.dnssec.not-denied]

- requirement: The target serves /.well-known/ossa-agents.json to anyone, over HTTPS.
  cite: duadp#well-known
  level: must
  checks: [duadp.document.https, duadp.document.reachable, duadp.document.status, duadp.document.certificate-lifetime]

- requirement: The document is JSON.
  cite: duadp#well-known
  level: must
  checks: [duadp.document.parses, duadp.document.no-bom, duadp.document.unique-keys]

- requirement: It is served as application/json.
  cite: duadp#well-known
  level: should
  checks: [duadp.document.media-type]

- requirement: It gives its version, its organization and its agents.
  cite: duadp#well-known
  level: must
  checks: [duadp.document.shape, duadp.document.not-empty]

- requirement: Each agent has its own name and DID, its capabilities and protocols, and an endpoint.
  cite: duadp#well-known
  level: must
  checks: [duadp.agent.fields, duadp.agent.did, duadp.agent.endpoint, duadp.agent.name-unique, duadp.agent.did-unique]

- requirement: Each agent gives its version and status, and speaks MCP or A2A.
  cite: duadp#well-known
  level: should
  checks: [duadp.agent.version, duadp.agent.status, duadp.agent.known-protocols]

- requirement: Rate limits are counts.
  cite: duadp#well-known
  level: must
  checks: [duadp.agent.rate-limit]

- requirement: An agent keeps to the rate limits that it declares.
  cite: duadp#well-known
  level: may
  unchecked: Testing it would mean giving the agent work, which no probe does.

- requirement: Peers are the URLs of other registries' documents.
  cite: duadp#well-known
  level: must
  checks:
    - duadp.federation.peers
    - duadp.federation.trust-level
    - duadp.peer.distinct
    - duadp.peer.not-self
    - duadp.peer.serves-document

- requirement: Sensitive configuration stays out of what is published.
  cite: duadp#security
  level: must
  checks: [duadp.document.no-secrets, duadp.txt.no-secrets]

- requirement: An OSSA manifest declares discovery under spec.discovery.duadp.
  cite: duadp#manifest
  level: must
  checks: [duadp.manifest.parses, duadp.manifest.shape, duadp.manifest.members, duadp.manifest.agrees]
