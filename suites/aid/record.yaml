- id: aid.record.pairs
  title: The record is key=value pairs, and gives no field twice
  level: must
  basis: stated
  cite: aid#format
  needs: [aid.txt.one-record, aid.fallback.parses]
  each: candidates
  ifNone: fail
  predicate: pairs
  note: The specification forbids a key beside its alias. Its fixtures also refuse a repeated key and an empty side.
  fix: Divide the pairs by semicolons, put none inside a value, and give each field once, by its key or its alias.

- id: aid.record.version
  title: The version is aid2 or aid1
  level: must
  basis: stated
  cite: aid#format
  needs: [aid.record.pairs]
  each: candidates
  ifNone: not-applicable
  predicate: version
  fix: Start the record with "v=aid2;".

- id: aid.record.proto
  title: The protocol is a registered token
  level: must
  basis: stated
  cite: aid#proto
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: proto
  fix: Set p= to the protocol of the endpoint, in lower case.

- id: aid.record.uri
  title: The URI has the scheme that its protocol takes
  level: must
  basis: stated
  cite: aid#proto
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: uri
  fix: Set u= to an absolute https:// URL. Only websocket, local and zeroconf take other schemes.

- id: aid.record.auth
  title: The auth hint is a registered token
  level: must
  basis: stated
  cite: aid#auth
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: auth
  fix: Set a= to a registered token. For a bearer token, that is pat or one of the oauth2 tokens.

- id: aid.record.desc
  title: The description has at most 60 bytes
  level: must
  basis: stated
  cite: aid#format
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: desc
  fix: Shorten s=. A character outside ASCII takes two bytes or more.

- id: aid.record.docs
  title: The documentation link is an HTTPS URL
  level: must
  basis: stated
  cite: aid#format
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: docs
  fix: Set d= to an absolute https:// URL.

- id: aid.record.dep
  title: The deprecation time is in UTC
  level: must
  basis: stated
  cite: aid#format
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: dep
  fix: Set e= to a date and time that ends in Z.

- id: aid.record.key
  title: The key has the form of its version
  level: must
  basis: stated
  cite: aid#key
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: key
  fix: In aid2, set k= to the "x" of the public JWK, and leave out i=. In aid1, give a multibase key with i=.

- id: aid.record.has-auth
  title: The record says how to authenticate
  level: should
  basis: stated
  cite: aid#format
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  schema: { required: [auth], message: 'there is no "a" or "auth"' }
  pointer: ""
  fix: Add a=, with "none" if the endpoint is open.

- id: aid.record.not-deprecated
  title: The record is not deprecated
  level: should
  basis: stated
  cite: aid#discovery
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  predicate: not-deprecated
  fix: Remove e= if the endpoint is to stay. Clients warn until that time, and stop after it.

- id: aid.record.current-version
  title: The record is aid2
  level: may
  basis: stated
  cite: aid#discovery
  needs: [aid.record.version]
  each: candidates
  ifNone: not-applicable
  schema: { properties: { version: { const: aid2 } } }
  pointer: ""
  message: aid1 is the legacy version, and its key proves no tier here
  fix: Publish an aid2 record. The aid1 record may stay beside it.
