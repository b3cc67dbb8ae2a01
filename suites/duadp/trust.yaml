- id: duadp.trust.level
  title: A trust claim names a known tier
  level: must
  basis: stated
  cite: duadp#trust
  needs: [duadp.document.parses]
  each: trust
  ifNone: not-applicable
  schema:
    type: object
    properties: { level: { enum: [self-declared, org-verified, verified, audited] } }
  note: It is inconclusive when the claim can only be in a trust_badge document that could not be observed.
  fix: Make "trust" an object whose "level" is self-declared, org-verified or audited.

- id: duadp.trust.identity
  title: A trust claim is about the agent that makes it
  level: must
  basis: implied
  cite: duadp#trust
  needs: [duadp.trust.level]
  each: identities
  ifNone: not-applicable
  predicate: same
  options: { field: identity, as: did }
  message: the claim is about {found}, but the agent's DID is {expected}
  fix: Set "trust.identity" to the "did" of the agent.

- id: duadp.trust.complete
  title: A trust claim gives its level and identity, and lists its badges
  level: should
  basis: stated
  cite: duadp#trust
  needs: [duadp.trust.level]
  each: trust
  ifNone: not-applicable
  schema: { required: [level, identity], properties: { badges: { type: array } } }
  fix: Give "trust" a "level" and an "identity", and write "badges" as an array.

- id: duadp.trust.badge-url
  include: badge-readable
  title: An agent's trust_badge resolves
  level: should
  basis: implied
  cite: duadp#well-known
  needs: [duadp.document.parses]
  where: { via: trust_badge }
  fix: Serve a JSON document with "trust", or a badge, at that URL; or remove "trust_badge".

- id: duadp.trust.no-secrets
  title: No secret is published in a key, DID or trust_badge document
  level: must
  basis: stated
  cite: duadp#security
  needs: [duadp.document.parses]
  each: trustDocuments
  ifNone: not-applicable
  predicate: no-secrets
  fix: Make a new key, attest again, and publish only its public half, as `assay keygen --print` gives it.

- id: duadp.attestation.present
  title: An agent that claims org-verified or more has an attestation
  level: must
  basis: stated
  cite: duadp#tier-2
  needs: [duadp.trust.level]
  each: attested
  ifNone: not-applicable
  schema: { required: [attestation] }
  fix: Sign the agent with `assay attest`, or claim self-declared.

- id: duadp.attestation.fields
  title: An attestation has an issuer, an Ed25519 signature and its dates
  level: must
  basis: stated
  cite: duadp#tier-2
  needs: [duadp.attestation.present]
  each: attestations
  ifNone: not-applicable
  schema:
    type: object
    required: [issuer, signature, issued_at, expires_at]
    properties:
      issuer: { type: string, minLength: 1 }
      signature: { type: string, pattern: '^[\w+/-]{86}(==)?$', description: 64 bytes in base64 }
      issued_at: { type: string, format: date-time }
      expires_at: { type: string, format: date-time }
  fix: Give it "issuer", a base64 "signature", and RFC 3339 "issued_at" and "expires_at". `assay attest` writes them all.

- id: duadp.attestation.issued
  title: An attestation is not dated in the future
  level: must
  basis: implied
  cite: duadp#tier-2
  needs: [duadp.attestation.fields]
  each: attestations
  ifNone: not-applicable
  predicate: not-ahead
  options: { field: issued_at }
  fix: Check the clock of the machine that signs, and attest again.

- id: duadp.attestation.current
  title: An attestation has not expired
  level: must
  basis: stated
  cite: duadp#tier-2
  needs: [duadp.attestation.fields]
  each: attestations
  ifNone: not-applicable
  predicate: not-expired
  options: { field: expires_at }
  fix: Sign again with `assay attest`.

- id: duadp.attestation.lifetime
  title: An attestation has more than 30 days left
  level: should
  basis: convention
  cite: duadp#tier-2
  needs: [duadp.attestation.current]
  each: attestations
  ifNone: not-applicable
  predicate: not-expired
  options: { field: expires_at, days: 30 }
  fix: Sign again with `assay attest` before it expires.

- id: duadp.attestation.signature
  title: An attestation is signed by a root key of the domain
  level: must
  basis: convention
  cite: duadp#tier-2
  needs: [duadp.attestation.fields]
  each: signatures
  ifNone: not-applicable
  predicate: signed-by-root-key
  note: >-
    The whitepaper does not say which bytes are signed or where the root key is, so only an attestation that declares
    "format": "ossa-attestation-v1" can fail. Any other that does not verify is inconclusive.
  fix: >-
    Sign with `assay attest --domain <domain>`, and publish the key at /.well-known/ossa-root.pem, or in a signed TLSA
    record or a did.json. `assay keygen --key <file> --print pem` prints it.
