- id: catalog.trust.shape
  title: A trust manifest has an identity, and its attestations and provenance are whole
  level: must
  basis: stated
  cite: ard#schema
  needs: [catalog.file.entries]
  each: trustManifests
  ifNone: not-applicable
  schema:
    type: object
    required: [identity]
    properties:
      identity: { type: string }
      identityType: { type: string }
      trustSchema: { type: object }
      attestations:
        type: array
        items:
          type: object
          required: [type, uri]
          properties: { type: { type: string }, uri: { type: string, format: uri } }
      provenance:
        type: array
        items:
          type: object
          required: [relation, sourceId]
          properties: { relation: { type: string }, sourceId: { type: string } }
  fix: Add what is missing, or leave the trust manifest out.

- id: catalog.trust.publisher
  title: A trust manifest's identity is within the site of the entry's publisher
  level: must
  basis: stated
  cite: ard#authority
  needs: [catalog.file.entries]
  each: alignments
  ifNone: not-applicable
  predicate: within-publisher
  note: The two must "align", which no source defines. Only another registrable domain fails.
  fix: Use an identity at the domain in the identifier. If another party publishes the artifact, leave the manifest out.

- id: catalog.trust.exact-publisher
  title: A trust manifest's identity names exactly the entry's publisher
  level: should
  basis: implied
  cite: ard#authority
  needs: [catalog.file.entries]
  each: alignments
  ifNone: not-applicable
  predicate: exactly-publisher
  note: A strict client may refuse www. or a subdomain, or an identity that names no domain.
  fix: Write the same domain in the identifier and in the identity.

- id: catalog.trust.evidence
  title: An AI Catalog's trust manifest holds more than an identity
  level: should
  basis: stated
  cite: ai-catalog#validity
  needs: [catalog.trust.shape]
  each: aiTrustManifests
  ifNone: not-applicable
  schema:
    anyOf:
      - required: [signature]
      - required: [trustSchema]
      - { required: [attestations], properties: { attestations: { minItems: 1 } } }
      - { required: [provenance], properties: { provenance: { minItems: 1 } } }
  reason: no-evidence
  message: the trust manifest has no signature, attestation, provenance or trustSchema
  note: AI Catalog requires this and the rules on signatures. They are still changing, so each is a warning.
  fix: Leave the trust manifest out until it has something to show.

- id: catalog.trust.digests
  title: An AI Catalog's digests are SHA-256 or stronger, in lower-case hex
  level: must
  basis: stated
  cite: ai-catalog#digests
  needs: [catalog.trust.shape]
  each: aiTrustManifests
  ifNone: not-applicable
  schema:
    properties:
      subject:
        properties:
          digest: &digest
            type: string
            pattern: '^[\w-]+:([0-9a-f]{2}){32,}$'
            description: a digest such as sha256:…, with at least 64 lower-case hex digits
      attestations: { items: { properties: { digest: *digest } } }
      provenance: { items: { properties: { sourceDigest: *digest } } }
  fix: Write sha256, a colon, and the output of sha256sum.

- id: catalog.trust.not-expired
  title: An AI Catalog's trust manifest has not expired
  level: should
  basis: stated
  cite: ai-catalog#manifest
  needs: [catalog.trust.shape]
  each: aiTrustManifests
  ifNone: not-applicable
  predicate: not-expired
  options: { field: expiresAt }
  fix: Issue the trust manifest again.

- id: catalog.signature.members
  title: A signed trust manifest says when it was issued, and for which artifact
  level: should
  basis: stated
  cite: ai-catalog#subject
  needs: [catalog.trust.shape]
  each: aiTrustManifests
  ifNone: not-applicable
  when: { required: [signature] }
  schema:
    required: [issuedAt, subject]
    properties:
      issuedAt: { type: string, format: date-time }
      expiresAt: { type: string, format: date-time }
      subject: { type: object, required: [digest] }
  fix: Add "issuedAt" and "subject", and sign again. Without a subject, the signature would fit any artifact.

- id: catalog.signature.subject
  title: The subject that is signed repeats its entry
  level: should
  basis: stated
  cite: ai-catalog#subject
  needs: [catalog.trust.shape]
  each: trustSignatures
  ifNone: not-applicable
  predicate: repeats-entry
  fix: Copy the entry's identifier, type and version into "subject", and sign again.

- id: catalog.signature.digest
  title: The digest that is signed is that of the artifact
  level: should
  basis: stated
  cite: ai-catalog#subject
  needs: [catalog.trust.digests]
  each: digests
  ifNone: not-applicable
  predicate: digest-matches
  fix: Sign again whenever the artifact changes.

- id: catalog.signature.form
  title: A signature is a detached compact JWS, with alg and no b64
  level: should
  basis: stated
  cite: ai-catalog#signatures
  needs: [catalog.trust.shape]
  each: trustSignatures
  ifNone: not-applicable
  predicate: detached-jws
  fix: Sign the RFC 8785 form of the manifest, less "signature", and leave the payload out of the JWS.

- id: catalog.signature.profile
  title: An entry is signed with ES256 by the did:web of its publisher
  level: should
  basis: stated
  cite: ai-catalog#profile
  needs: [catalog.signature.form]
  each: trustSignatures
  ifNone: not-applicable
  predicate: follows-profile
  note: AI Catalog's third level requires it. A signature in any other form is not verified.
  fix: Sign with a P-256 key of did:web:<publisher>, and name it in "kid".

- id: catalog.signature.verifies
  title: An entry's signature verifies under a key that its publisher lists
  level: should
  basis: stated
  cite: ai-catalog#profile
  needs: [catalog.signature.profile]
  each: trustSignatures
  ifNone: not-applicable
  predicate: signed-by-publisher
  note: It proves no tier.
  fix: List the public key under "assertionMethod" in /.well-known/did.json, and sign again after any change.
