- id: aid.fallback.reachable
  include: fetch-reachable
  level: must
  cite: aid#fallback

- id: aid.fallback.status
  include: fetch-status
  level: must
  cite: aid#fallback
  needs: [aid.fallback.reachable]
  title: The fallback is served to anyone, with status 200 and no redirect

- id: aid.fallback.parses
  include: fetch-parses
  level: must
  cite: aid#fallback
  needs: [aid.fallback.status]

- id: aid.fallback.no-bom
  include: fetch-no-bom
  level: should
  cite: rfc8259#encoding

- id: aid.fallback.media-type
  include: fetch-media-type
  level: should
  cite: aid-guides#fallback

- id: aid.fallback.size
  title: The fallback is at most 64 KB
  level: should
  basis: stated
  cite: aid-guides#fallback
  each: sizes
  ifNone: not-applicable
  schema: { properties: { bytes: { maximum: 65536 } } }
  pointer: ""
  reason: too-large
  message: it has {bytes} bytes
  fix: Keep only the fields of the record in the file.

- id: aid.fallback.unique-keys
  include: fetch-unique-keys
  level: should
  cite: rfc8259#objects

- id: aid.fallback.no-secrets
  include: fetch-no-secrets
  level: should
  cite: aid#security

- id: aid.fallback.same-everywhere
  include: fetch-same-everywhere
  level: should
  cite: rfc9110#https-origins

- id: aid.fallback.certificate
  include: certificate-lifetime
  level: should
  cite: rfc5280#validity

- id: aid.fallback.agrees
  title: A fallback beside a record says what the record says
  level: should
  basis: implied
  cite: aid#fallback
  each: spares
  ifNone: not-applicable
  predicate: same
  options: { field: text, as: inDns }
  message: the fallback differs from the record in DNS
  fix: Give both the same fields. A client whose DNS look-up fails may use the fallback.
