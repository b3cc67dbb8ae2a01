- id: agentroot.zone.https
  include: fetch-https
  title: The zone file is at an HTTPS URL that needs no credentials
  level: must
  cite: agentroot#security
  needs: [agentroot.txt.mode]
  note: Redirects are followed, but only to HTTPS.
  fix: Give an absolute https:// URL, and make sure that no redirect leads to plain HTTP.

- id: agentroot.zone.reachable
  include: fetch-reachable
  title: The zone file's host answers, with a valid certificate
  level: must
  basis: implied
  cite: agentroot#security
  needs: [agentroot.zone.https]

- id: agentroot.zone.status
  include: fetch-status
  title: The zone file is served with status 200
  level: must
  cite: doma#publish
  needs: [agentroot.zone.reachable]

- id: agentroot.zone.size
  title: The zone file is at most 1 MB
  level: must
  basis: stated
  cite: agentroot#limits
  needs: [agentroot.zone.status]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: size }
  note: Read as 1,048,576 bytes, after decompression.
  fix: Move some records to subdomains, each with its own zone file.

- id: agentroot.zone.parses
  include: fetch-parses
  title: The zone file is JSON
  level: must
  cite: agentroot#zone-file
  needs: [agentroot.zone.size]

- id: agentroot.zone.no-bom
  include: fetch-no-bom
  title: The zone file has no byte order mark
  level: must
  cite: rfc8259#encoding
  needs: [agentroot.zone.parses]
  note: AgentRoot's own client rejects such a file. The rest of it is still checked.

- id: agentroot.zone.media-type
  include: fetch-media-type
  title: The zone file is served as application/json
  level: should
  cite: doma#publish
  needs: [agentroot.zone.parses]
  note: Only Doma's guide asks for it, and AgentRoot's own client reads the file under any type.

- id: agentroot.zone.unique-keys
  include: fetch-unique-keys
  title: No object in the zone file repeats a key
  level: should
  cite: rfc8259#objects
  needs: [agentroot.zone.parses]

- id: agentroot.zone.no-secrets
  include: fetch-no-secrets
  title: The zone file holds no secret
  level: should
  cite: agentroot#security
  needs: [agentroot.zone.parses]

- id: agentroot.zone.same-everywhere
  include: fetch-same-everywhere
  level: should
  cite: rfc9110#https-origins
  needs: [agentroot.zone.parses]

- id: agentroot.zone.certificate-lifetime
  include: certificate-lifetime
  level: should
  cite: rfc5280#validity

- id: agentroot.zone.shape
  title: The zone file has a domain and an array of records
  level: must
  basis: stated
  cite: agentroot#zone-file
  needs: [agentroot.zone.parses]
  each: zones
  ifNone: not-applicable
  schema:
    type: object
    required: [domain, records]
    properties: { domain: { type: string }, records: { type: array } }
  fix: 'Write the file as { "domain": "<domain>", "records": [ … ] }.'

- id: agentroot.zone.domain-matches
  title: The zone file names the domain that points to it
  level: must
  basis: stated
  cite: agentroot#zone-file
  needs: [agentroot.zone.parses]
  each: ownership
  ifNone: not-applicable
  predicate: same
  options: { field: domain, as: expected }
  reason: domain-mismatch
  message: the zone file names {found}, but belongs to {expected}
  note: Case, a final dot and the spelling of an international name do not matter.
  fix: Set "domain" to the bare name that holds the _agentroot record, with no scheme or "www." that it lacks.

- id: agentroot.zone.served-by-domain
  title: The zone file is served by the domain that it names
  level: should
  basis: stated
  cite: doma#zone-file
  needs: [agentroot.zone.domain-matches]
  each: ownership
  ifNone: not-applicable
  predicate: same
  options: { field: host, as: domain }
  reason: other-host
  message: the zone file of {expected} is served by {found}
  note: The source also wants an apex domain, which would rule out the subdomains that AgentRoot allows. That is not asked.
  fix: Serve the file from the domain itself.

- id: agentroot.zone.record-count
  title: The zone file has at most 100 records
  level: should
  basis: stated
  cite: agentroot#limits
  needs: [agentroot.zone.parses]
  each: zones
  ifNone: not-applicable
  schema: { properties: { records: { maxItems: 100, description: a list of at most 100 records } } }
  fix: Move some records to subdomains, each with its own zone file.

- id: agentroot.zone.not-empty
  title: The zone file lists something
  level: may
  basis: convention
  cite: agentroot#zone-file
  needs: [agentroot.zone.shape]
  each: zones
  ifNone: not-applicable
  schema:
    if: { required: [subdomains], properties: { subdomains: { minItems: 1 } } }
    else: { properties: { records: { minItems: 1, description: a list with a record in it } } }
  fix: Add a record, or remove the TXT record until there is one.

- id: agentroot.subdomain.list
  title: Subdomain hints are an array of strings
  level: must
  basis: stated
  cite: agentroot#zone-file
  needs: [agentroot.zone.parses]
  each: zones
  ifNone: not-applicable
  schema: { properties: { subdomains: { type: array, items: { type: string } } } }
  note: Objects in this list belong to the registry's replies, not to a publisher's file.
  fix: 'Write "subdomains" as a list of labels, such as ["api", "docs"].'

- id: agentroot.subdomain.label
  title: A subdomain hint is a label, not a host name
  level: should
  basis: stated
  cite: agentroot#zone-file
  needs: [agentroot.zone.parses]
  each: subdomains
  ifNone: not-applicable
  predicate: one-label
  fix: Write "api" for api.<domain>.

- id: agentroot.subdomain.announced
  title: A hinted subdomain has its own TXT record
  level: may
  basis: stated
  cite: agentroot#dns-record
  needs: [agentroot.subdomain.label]
  each: subdomains
  ifNone: not-applicable
  predicate: announced
  note: A hint proves nothing. Each subdomain is verified alone, and a crawl audits it as a domain of its own.
  fix: Add a record at _agentroot.<subdomain>, or remove the hint.
