fetch-https:
  title: The document is reached over HTTPS alone
  basis: stated
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: https }
  fix: Make sure that no redirect leads to plain HTTP, or to a URL with credentials in it.

fetch-reachable:
  title: The document's host answers, with a valid certificate
  basis: stated
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: connection }
  fix: Give the host an address, and serve HTTPS there with a current certificate for its name and the full chain.

fetch-status:
  title: The document is served to anyone, with status 200
  basis: stated
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: status }
  fix: Serve the file to anyone at this URL. Static hosts often leave out or hide folders that start with a dot.

fetch-parses:
  title: The document is JSON
  basis: stated
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: syntax }
  fix: Serve the file itself at this URL, as strict JSON in UTF-8.

fetch-no-bom:
  title: The document has no byte order mark
  basis: implied
  each: fetches
  ifNone: not-applicable
  when: { required: [encoding] }
  schema: { properties: { encoding: { const: UTF-8 } } }
  pointer: ""
  position: { line: 1, column: 1 }
  reason: byte-order-mark
  message: the file starts with a byte order mark (EF BB BF), which JSON parsers may reject
  note: The rest of the file is still checked.
  fix: Save the file as "UTF-8" and not as "UTF-8 with BOM".

fetch-media-type:
  title: The document is served as application/json
  basis: stated
  each: fetches
  ifNone: not-applicable
  predicate: media-type
  fix: 'Send "Content-Type: application/json" with the file.'

fetch-unique-keys:
  title: No object in the document repeats a key
  basis: implied
  each: fetches
  ifNone: not-applicable
  predicate: unique-keys
  fix: Keep one of the two.

fetch-no-secrets:
  title: The document holds no secret
  basis: convention
  each: fetches
  ifNone: not-applicable
  predicate: no-secrets
  note: It looks for private keys, credentials in URLs and well-known token shapes, and masks what it finds.
  fix: Revoke the secret first, then remove it from the file.

fetch-same-everywhere:
  title: Every address of the host serves the same document
  basis: convention
  each: fetches
  ifNone: not-applicable
  predicate: same-at-every-address
  note: A crawl asks one address only. What one address changes from request to request is ignored.
  fix: Deploy the same file to every server behind the name, or remove the A or AAAA record of one that is out of use.

certificate-lifetime:
  title: The certificate is not about to expire
  basis: convention
  each: certificates
  ifNone: not-applicable
  predicate: renewal-not-overdue
  options: { days: 14 }
  fix: Renew the certificate, and check that automatic renewal works.
