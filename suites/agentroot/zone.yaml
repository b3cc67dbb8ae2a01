- id: agentroot.zone.https
  title: The zone file is at an HTTPS URL that needs no credentials
  level: must
  basis: stated
  cite: agentroot#security
  needs: [agentroot.txt.mode]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: https }
  note: Redirects are followed, but only to HTTPS.
  fix: Give an absolute https:// URL, and make sure that no redirect leads to plain HTTP.

- id: agentroot.zone.reachable
  title: The zone file's host answers, with a valid certificate
  level: must
  basis: implied
  cite: agentroot#security
  needs: [agentroot.zone.https]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: connection }
  fix: Give the host an address, and serve HTTPS there with a current certificate for its name and the full chain.

- id: agentroot.zone.status
  title: The zone file is served with status 200
  level: must
  basis: stated
  cite: doma#publish
  needs: [agentroot.zone.reachable]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: status }
  fix: Serve the file to anyone at this URL. Static hosts often leave out or hide folders that start with a dot.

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
  title: The zone file is JSON
  level: must
  basis: stated
  cite: agentroot#zone-file
  needs: [agentroot.zone.size]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: syntax }
  fix: Serve the file itself at this URL, as strict JSON in UTF-8.

- id: agentroot.zone.no-bom
  title: The zone file has no byte order mark
  level: must
  basis: implied
  cite: rfc8259#encoding
  needs: [agentroot.zone.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: bom }
  note: AgentRoot's own client rejects such a file. The rest of it is still checked.
  fix: Save the file as "UTF-8" and not as "UTF-8 with BOM".

- id: agentroot.zone.media-type
  title: The zone file is served as application/json
  level: should
  basis: stated
  cite: doma#publish
  needs: [agentroot.zone.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: media-type }
  note: Only Doma's guide asks for it, and AgentRoot's own client reads the file under any type.
  fix: 'Send "Content-Type: application/json" with the file.'

- id: agentroot.zone.unique-keys
  title: No object in the zone file repeats a key
  level: should
  basis: implied
  cite: rfc8259#objects
  needs: [agentroot.zone.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: duplicate-keys }
  fix: Keep one of the two.

- id: agentroot.zone.no-secrets
  title: The zone file holds no secret
  level: should
  basis: convention
  cite: agentroot#security
  needs: [agentroot.zone.parses]
  each: fetches
  ifNone: not-applicable
  predicate: stage
  options: { stage: secrets }
  fix: Revoke the secret first, then remove it from the file.

- id: agentroot.zone.same-everywhere
  title: Every address of the host serves the same zone file
  level: should
  basis: convention
  cite: rfc9110#https-origins
  needs: [agentroot.zone.parses]
  each: fetches
  ifNone: not-applicable
  predicate: same-at-every-address
  note: A crawl asks one address only. What one address changes from request to request is ignored.
  fix: Deploy the same file to every server behind the name, or remove the A or AAAA record of one that is out of use.

- id: agentroot.zone.certificate-lifetime
  title: The certificate is not about to expire
  level: should
  basis: convention
  cite: rfc5280#validity
  each: certificates
  ifNone: not-applicable
  predicate: renewal-not-overdue
  options: { days: 14 }
  fix: Renew the certificate, and check that automatic renewal works.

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
  predicate: stage
  options: { stage: label }
  fix: Write "api" for api.<domain>.

- id: agentroot.subdomain.announced
  title: A hinted subdomain has its own TXT record
  level: may
  basis: stated
  cite: agentroot#dns-record
  needs: [agentroot.subdomain.label]
  each: subdomains
  ifNone: not-applicable
  predicate: stage
  options: { stage: announced }
  note: A hint proves nothing. Each subdomain is verified alone, and a crawl audits it as a domain of its own.
  fix: Add a record at _agentroot.<subdomain>, or remove the hint.
