- requirement: The strings of a record are joined, keys compare in any case, space is trimmed and unknown keys are ignored.
  cite: aid#format
  level: must
  unchecked: That is how clients read, and so how this tool does.

- requirement: A record is pairs of a key and a value, and gives no key beside its alias.
  cite: aid#format
  level: must
  checks: [aid.record.pairs]

- requirement: No known key repeats, and no pair has an empty side.
  cite: aid-guides#fixtures
  level: must
  checks: [aid.record.pairs]

- requirement: The version is aid2, or the legacy aid1.
  cite: aid#format
  level: must
  checks: [aid.record.version, aid.record.current-version]

- requirement: The protocol is a registered token.
  cite: aid#proto
  level: must
  checks: [aid.record.proto]

- requirement: The URI is present, and has a scheme that its protocol allows.
  cite: aid#proto
  level: must
  checks: [aid.record.uri]

- requirement: The record has an auth hint.
  cite: aid#format
  level: should
  checks: [aid.record.has-auth]

- requirement: The auth hint is a registered token.
  cite: aid#auth
  level: must
  checks: [aid.record.auth]

- requirement: The description has at most 60 bytes, the documentation link is HTTPS, and the deprecation time is in UTC.
  cite: aid#format
  level: must
  checks: [aid.record.desc, aid.record.docs, aid.record.dep]

- requirement: A deprecation time draws a warning before it comes, and ends discovery after.
  cite: aid#discovery
  level: should
  checks: [aid.record.not-deprecated]

- requirement: An aid2 key is 32 bytes in unpadded base64url with no key id. An aid1 key is multibase, with one.
  cite: aid#key
  level: must
  checks: [aid.record.key, aid.key.sound]

- requirement: The record uses aliases, and fits one string.
  cite: aid#format
  level: should
  checks: [aid.txt.compact]

- requirement: The record holds no secret.
  cite: aid#security
  level: must
  checks: [aid.txt.no-secrets, aid.fallback.no-secrets]

- requirement: The TTL is at most 900 seconds.
  cite: aid#caching
  level: should
  checks: [aid.txt.ttl]

- requirement: The TTL is at least 300 seconds.
  cite: aid#caching
  level: should
  unchecked: A resolver counts a TTL down, so a short one shows nothing about the zone.

- requirement: The zone is signed, and its signatures validate.
  cite: aid#security
  level: should
  checks: [aid.dnssec.secure, aid.dnssec.not-bogus, aid.dnssec.not-denied, aid.key.vouched-for]

- requirement: A client asks at the exact host, and keeps the record no longer than its TTL.
  cite: aid#exact-host
  level: must
  unchecked: It binds clients. The client in this package keeps it.

- requirement: The best version that has a valid record has exactly one.
  cite: aid#discovery
  level: must
  checks: [aid.txt.one-record]

- requirement: Malformed records beside a valid one are ignored.
  cite: aid#discovery
  level: must
  checks: [aid.txt.none-broken]

- requirement: Malformed records alone are an error, and do not lead to the fallback.
  cite: aid-guides#fixtures
  level: must
  checks: [aid.record.pairs, aid.record.version]

- requirement: A returning client treats a fall to aid1, or a lost or changed key, as a downgrade.
  cite: aid#discovery
  level: should
  unchecked: It takes two readings. `assay diff` shows a key that has changed and a tier that has fallen.

- requirement: DNS is the canonical place, and the fallback mirrors it.
  cite: aid#fallback
  level: may
  checks: [aid.txt.present, aid.fallback.agrees]

- requirement: The fallback is a JSON object with the keys and rules of a record.
  cite: aid#fallback
  level: must
  checks: [aid.fallback.parses, aid.fallback.no-bom, aid.fallback.unique-keys, aid.record.pairs]

- requirement: The fallback is served over valid TLS, with no redirect.
  cite: aid#fallback
  level: must
  checks: [aid.fallback.reachable, aid.fallback.status, aid.fallback.certificate, aid.fallback.same-everywhere]

- requirement: The fallback is application/json, of at most 64 KB.
  cite: aid-guides#fallback
  level: should
  checks: [aid.fallback.media-type, aid.fallback.size]

- requirement: The endpoint of an aid2 record with a key gives a proof, with any status but a redirect.
  cite: aid#authority
  level: must
  checks: [aid.key.proof-given]

- requirement: The endpoint of an aid1 record with a key gives the older proof.
  cite: aid#discovery
  level: must
  unchecked: That handshake is outside the current specification, and is not attempted.

- requirement: The proof has the label, the tag and exactly the components that are listed.
  cite: aid#components
  level: must
  checks: [aid.key.proof-form]

- requirement: Its keyid is the thumbprint of the key.
  cite: aid#keyid
  level: must
  checks: [aid.key.proof-form]

- requirement: Its algorithm is ed25519, which signers write in lower case.
  cite: aid#shape
  level: must
  checks: [aid.key.proof-form, aid.key.proof-alg-case]

- requirement: Its nonce is the client's.
  cite: aid#shape
  level: must
  checks: [aid.key.proof-nonce]

- requirement: It is fresh, and lasts at most 300 seconds.
  cite: aid#shape
  level: must
  checks: [aid.key.proof-fresh]

- requirement: It lasts at most 60 seconds.
  cite: aid#shape
  level: should
  checks: [aid.key.proof-brief]

- requirement: Its reply may not be stored.
  cite: aid#caching
  level: must
  checks: [aid.key.proof-no-store]

- requirement: It verifies over the public URL and authority.
  cite: aid#authority
  level: must
  checks: [aid.key.proof-verifies]

- requirement: A proof is bound to the domain that the client names.
  cite: aid#binding
  level: should
  checks: [aid.key.proof-bound]

- requirement: An endpoint does not sign for a domain that it does not serve.
  cite: aid#binding
  level: must
  checks: [aid.key.own-domains]

- requirement: It answers such a request with an unsigned 403.
  cite: aid#binding
  level: should
  checks: [aid.key.refusal]

- requirement: A client refuses a bound proof that it did not ask for.
  cite: aid#binding
  level: must
  unchecked: It binds clients, and this tool always names the domain.
