- id: duadp.document.https
  title: The document is reached over HTTPS alone
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.srv.target-address]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: https }
  fix: Make sure that no redirect leads to plain HTTP, or to a URL with credentials in it.

- id: duadp.document.reachable
  title: An SRV target answers, with a valid certificate
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.https]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: connection }
  fix: Serve HTTPS on the SRV record's port, with a current certificate for the target's name and the full chain.

- id: duadp.document.status
  title: The document is served to anyone, with status 200
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.reachable]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: status }
  fix: Serve /.well-known/ossa-agents.json on the SRV target. Static hosts often leave out or hide folders that start with a dot.

- id: duadp.document.parses
  title: The document is JSON
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.status]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: syntax }
  fix: Serve the file itself at this URL, as strict JSON in UTF-8.

- id: duadp.document.no-bom
  title: The document has no byte order mark
  level: must
  basis: implied
  cite: rfc8259#encoding
  needs: [duadp.document.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: bom }
  note: The rest of the file is still checked.
  fix: Save the file as "UTF-8" and not as "UTF-8 with BOM".

- id: duadp.document.media-type
  title: The document is served as application/json
  level: should
  basis: convention
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: media-type }
  note: The whitepaper names no media type.
  fix: 'Send "Content-Type: application/json" with the file.'

- id: duadp.document.unique-keys
  title: No object in the document repeats a key
  level: should
  basis: implied
  cite: rfc8259#objects
  needs: [duadp.document.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: duplicate-keys }
  note: A repeated key also voids every attestation in the document.
  fix: Keep one of the two.

- id: duadp.document.no-secrets
  title: The document holds no secret
  level: must
  basis: stated
  cite: duadp#security
  needs: [duadp.document.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: secrets }
  note: It looks for private keys, credentials in URLs and well-known token shapes, and masks what it finds.
  fix: Revoke the secret first, then remove it from the file.

- id: duadp.document.same-everywhere
  title: Every address of the host serves the same document
  level: should
  basis: convention
  cite: rfc9110#https-origins
  needs: [duadp.document.parses]
  each: fetches
  ifNone: not-applicable
  predicate: same-at-every-address
  note: A crawl asks one address only. What one address changes from request to request is ignored.
  fix: Deploy the same file to every server behind the name, or remove the A or AAAA record of one that is out of use.

- id: duadp.document.certificate-lifetime
  title: The certificate is not about to expire
  level: should
  basis: convention
  cite: rfc5280#validity
  each: certificates
  ifNone: not-applicable
  predicate: renewal-not-overdue
  options: { days: 14 }
  fix: Renew the certificate, and check that automatic renewal works.

- id: duadp.document.shape
  title: The document gives its version, its organization and its agents
  level: must
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.parses]
  each: documents
  ifNone: not-applicable
  schema:
    type: object
    required: [uadp_version, organization, agents]
    properties:
      uadp_version: { type: string, pattern: '^1(\.|$)', description: 'a string with major version 1, such as "1.0"' }
      organization: { type: string }
      agents: { type: array }
  fix: 'Write the file as { "uadp_version": "1.0", "organization": "<name>", "agents": [ … ] }.'

- id: duadp.document.not-empty
  title: The document lists an agent
  level: should
  basis: stated
  cite: duadp#well-known
  needs: [duadp.document.shape]
  each: documents
  ifNone: not-applicable
  schema: { properties: { agents: { minItems: 1, description: a list with an agent in it } } }
  fix: List an agent, or set the SRV target to "." until there is one.
