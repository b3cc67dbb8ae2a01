- id: duadp.document.https
  include: fetch-https
  level: must
  cite: duadp#well-known
  needs: [duadp.srv.target-address]

- id: duadp.document.reachable
  include: fetch-reachable
  title: An SRV target answers, with a valid certificate
  level: must
  cite: duadp#well-known
  needs: [duadp.document.https]
  fix: Serve HTTPS on the SRV record's port, with a current certificate for the target's name and the full chain.

- id: duadp.document.status
  include: fetch-status
  level: must
  cite: duadp#well-known
  needs: [duadp.document.reachable]
  fix: Serve /.well-known/ossa-agents.json on the SRV target. Static hosts often leave out or hide folders that start with a dot.

- id: duadp.document.parses
  include: fetch-parses
  level: must
  cite: duadp#well-known
  needs: [duadp.document.status]

- id: duadp.document.no-bom
  include: fetch-no-bom
  level: must
  cite: rfc8259#encoding
  needs: [duadp.document.parses]

- id: duadp.document.media-type
  include: fetch-media-type
  level: should
  basis: convention
  cite: duadp#well-known
  needs: [duadp.document.parses]
  note: The whitepaper names no media type.

- id: duadp.document.unique-keys
  include: fetch-unique-keys
  level: should
  cite: rfc8259#objects
  needs: [duadp.document.parses]
  note: A repeated key also voids every attestation in the document.

- id: duadp.document.no-secrets
  include: fetch-no-secrets
  level: must
  basis: stated
  cite: duadp#security
  needs: [duadp.document.parses]

- id: duadp.document.same-everywhere
  include: fetch-same-everywhere
  level: should
  cite: rfc9110#https-origins
  needs: [duadp.document.parses]

- id: duadp.document.certificate-lifetime
  include: certificate-lifetime
  level: should
  cite: rfc5280#validity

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
