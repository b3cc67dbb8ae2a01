- id: aid.dnssec.not-bogus
  include: dnssec-not-bogus
  level: must
  cite: rfc4035#status

- id: aid.dnssec.secure
  include: dnssec-secure
  level: should
  basis: stated
  cite: aid#security
  needs: [aid.dnssec.not-bogus]

- id: aid.dnssec.not-denied
  include: dnssec-not-denied
  level: should
  cite: rfc4035#nsec
  needs: [aid.dnssec.not-bogus]

- id: aid.txt.one-record
  title: DNS leaves clients no choice between records
  level: must
  basis: stated
  cite: aid#discovery
  needs: [aid.dnssec.not-bogus]
  each: selections
  ifNone: fail
  schema:
    properties:
      valid:
        maximum: 1
        reason: several-records
        message: "{valid} {version} records are valid, so clients refuse them all"
  pointer: ""
  note: An aid1 record may stand beside an aid2 record, which wins.
  fix: Keep one record of each version at _agent.<domain>, even if you serve several protocols.

- id: aid.txt.present
  title: The record is in DNS, and not only in the fallback
  level: may
  basis: stated
  cite: aid#fallback
  needs: [aid.dnssec.not-bogus]
  each: selections
  ifNone: not-applicable
  schema: { properties: { published: { minimum: 1 } } }
  pointer: ""
  reason: no-record
  message: only the fallback is published, which clients need not ask for
  fix: Publish the same fields as a TXT record at _agent.<domain>.

- id: aid.txt.none-broken
  title: No broken record stands beside the one that clients select
  level: should
  basis: convention
  cite: aid#discovery
  each: txt
  where: { isPassedOver: true }
  ifNone: not-applicable
  predicate: not-broken
  fix: Correct the record or remove it. While an aid2 record is broken, clients fall back to an aid1 record beside it.

- id: aid.txt.compact
  title: The record uses one-letter keys, and fits one string
  level: should
  basis: stated
  cite: aid#format
  each: txt
  where: { isPassedOver: false }
  ifNone: not-applicable
  predicate: compact
  fix: Write each key as its alias, and keep the record within 255 bytes.

- id: aid.txt.ttl
  title: The record does not come with a TTL above 900 seconds
  level: should
  basis: stated
  cite: aid#caching
  each: ttls
  when: { required: [ttl] }
  ifNone: not-applicable
  schema: { properties: { ttl: { maximum: 900 } } }
  pointer: ""
  message: it may be cached for {ttl} seconds
  note: A resolver counts a TTL down, so a long one may go unseen, and a short one shows nothing.
  fix: Set the TTL to between 300 and 900 seconds.

- id: aid.txt.no-secrets
  include: txt-no-secrets
  level: must
  basis: stated
  cite: aid#security
