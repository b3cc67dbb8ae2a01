- requirement: A trust claim is one of three tiers, and is about the agent that makes it.
  cite: duadp#trust
  level: must
  checks: [duadp.trust.level, duadp.trust.identity]

- requirement: A trust claim states its level and identity.
  cite: duadp#trust
  level: should
  checks: [duadp.trust.complete]

- requirement: An agent's trust_badge leads to a document.
  cite: duadp#well-known
  level: should
  checks: [duadp.trust.badge-url]

- requirement: Documents about trust hold no secret.
  cite: duadp#security
  level: must
  checks: [duadp.trust.no-secrets]

- requirement: A claim of tier 2 or 3 comes with an attestation that has an issuer, a signature and dates.
  cite: duadp#tier-2
  level: must
  checks: [duadp.attestation.present, duadp.attestation.fields]

- requirement: An attestation counts only between its dates.
  cite: duadp#tier-2
  level: must
  checks: [duadp.attestation.issued, duadp.attestation.current]

- requirement: An attestation is renewed well before it expires.
  cite: duadp#tier-2
  level: should
  checks: [duadp.attestation.lifetime]

- requirement: An attestation is signed by a root key that the organisation publishes in DNS or at a well-known place.
  cite: duadp#tier-2
  level: must
  checks: [duadp.attestation.signature]

- requirement: The domain belongs to the organisation that the document names.
  cite: duadp#tier-2
  level: must
  unchecked: Nothing that is published ties a domain to a legal entity.

- requirement: A claim of tier 3 comes with a verifiable credential that is this agent's own, and still holds.
  cite: duadp#tier-3
  level: must
  checks: [duadp.badge.present, duadp.badge.authentic, duadp.badge.subject, duadp.badge.current]

- requirement: An agent of tier 3 has passed a conformance audit.
  cite: duadp#tier-3
  level: must
  checks: [duadp.badge.supported]

- requirement: The auditor is a recognised third party.
  cite: duadp#tier-3
  level: should
  checks: [duadp.badge.recognised]

- requirement: Every badge that is shown can be read, and is valid.
  cite: duadp#tier-3
  level: should
  checks: [duadp.badge.readable, duadp.badge.others-valid]

- requirement: A badge is renewed before it ends.
  cite: duadp#tier-3
  level: should
  checks: [duadp.badge.not-ending]
