- id: aid.key.sound
  title: The key is one that only its holder can sign for
  level: must
  basis: implied
  cite: aid#key
  each: keys
  ifNone: not-applicable
  predicate: sound
  note: It is a point of the curve, and not of small order.
  fix: Make a new Ed25519 key, and publish its public half.

- id: aid.key.proof-given
  title: The endpoint answers a challenge with a signature, and no redirect
  level: must
  basis: stated
  cite: aid#authority
  needs: [aid.key.sound]
  each: proofs
  ifNone: not-applicable
  predicate: given
  note: Any other status may be signed, 401 included.
  fix: Have the endpoint sign its reply to a GET with Accept-Signature, or remove k= from the record.

- id: aid.key.proof-form
  title: The proof has the components, tag, algorithm and keyid that AID lists
  level: must
  basis: stated
  cite: aid#verifier
  needs: [aid.key.proof-given]
  each: proofs
  ifNone: not-applicable
  predicate: form
  fix: Sign what Accept-Signature asks for, in its order, under the label aid-pka, with each parameter once.

- id: aid.key.proof-nonce
  title: The proof repeats the nonce that was sent
  level: must
  basis: stated
  cite: aid#shape
  needs: [aid.key.proof-given]
  each: proofs
  ifNone: not-applicable
  predicate: nonce
  fix: Copy the nonce from Accept-Signature, and let no cache answer the request.

- id: aid.key.proof-verifies
  title: The proof verifies under the record's key
  level: must
  basis: stated
  cite: aid#verifier
  needs: [aid.key.proof-form]
  each: proofs
  ifNone: not-applicable
  predicate: authentic
  fix: Sign with the key in k=. Behind a proxy, sign the public URL and host, in lower case and without a default port.

- id: aid.key.proof-fresh
  title: The proof is fresh, and lasts at most 300 seconds
  level: must
  basis: stated
  cite: aid#shape
  needs: [aid.key.proof-given]
  each: proofs
  ifNone: not-applicable
  predicate: fresh
  note: AID gives no figure for clock skew. We allow five minutes, and beyond that fail only a proof that the reply's own Date contradicts.
  fix: Set "created" to the time of the reply in seconds, and "expires" to a minute later.

- id: aid.key.proof-no-store
  title: The reply with the proof may not be stored
  level: must
  basis: stated
  cite: aid#caching
  needs: [aid.key.proof-given]
  each: proofs
  ifNone: not-applicable
  predicate: no-store
  fix: 'Send "Cache-Control: no-store" with it.'

- id: aid.key.proof-brief
  title: The proof lasts at most 60 seconds
  level: should
  basis: stated
  cite: aid#shape
  needs: [aid.key.proof-fresh]
  each: proofs
  ifNone: not-applicable
  when: { required: [lifetime] }
  schema: { properties: { lifetime: { maximum: 60 } } }
  pointer: ""
  message: it lasts {lifetime} s
  fix: Set "expires" to a minute after "created".

- id: aid.key.proof-alg-case
  title: The algorithm is written in lower case
  level: should
  basis: stated
  cite: aid#shape
  needs: [aid.key.proof-form]
  each: proofs
  ifNone: not-applicable
  when: { required: [alg] }
  schema: { properties: { alg: { const: ed25519 } } }
  pointer: ""
  message: the algorithm is written {"alg"}
  note: Signers must write it so, but verifiers must accept any case, and the official vectors pass such a proof.
  fix: Write alg="ed25519".

- id: aid.key.proof-bound
  title: The proof covers the domain
  level: should
  basis: stated
  cite: aid#binding
  needs: [aid.key.proof-verifies]
  each: proofs
  ifNone: not-applicable
  when: { required: [isBound] }
  schema: { properties: { isBound: { const: true } } }
  pointer: ""
  reason: unbound-proof
  message: the proof does not cover {domain}, so it proves no tier
  note: An unbound proof is valid, but any domain can copy the endpoint and the key into its own record.
  fix: 'Add "aid-domain";req to the signed components, for the domains that you serve.'

- id: aid.key.own-domains
  title: The endpoint does not sign for a domain that it does not serve
  level: must
  basis: stated
  cite: aid#binding
  each: strangers
  ifNone: not-applicable
  schema: { properties: { isBound: { const: false } } }
  pointer: ""
  reason: signs-any-domain
  message: the endpoint signs for the made-up domain {domain} too, so its proof ties it to none
  fix: Compare AID-Domain with a list of your own domains before you sign.

- id: aid.key.refusal
  title: The endpoint refuses another domain with an unsigned 403
  level: should
  basis: stated
  cite: aid#binding
  needs: [aid.key.own-domains]
  each: strangers
  ifNone: not-applicable
  schema: { anyOf: [{ properties: { status: { const: 403 }, isSigned: { const: false } } }] }
  pointer: ""
  reason: unexpected-status
  message: the reply ({status}) for a made-up domain is not an unsigned 403
  fix: Answer 403, with no Signature-Input, when AID-Domain is not one of yours.

- id: aid.key.vouched-for
  title: The domain can be shown to stand behind the key
  level: should
  basis: convention
  cite: aid#security
  needs: [aid.key.sound]
  each: keys
  ifNone: not-applicable
  schema: { properties: { isVouchedFor: { const: true } } }
  pointer: ""
  reason: unvouched-key
  message: the key comes from {place}, and nothing shows that the domain stands behind it, so it proves no tier
  note: Whoever forges an unsigned DNS answer can name a key and an endpoint of their own.
  fix: Sign the zone with DNSSEC, or put the endpoint on a host of the domain. Serve a fallback at the domain's well-known path.
