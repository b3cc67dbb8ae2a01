- id: duadp-node.dnssec.not-bogus
  include: dnssec-not-bogus
  level: must
  cite: rfc4035#status

- id: duadp-node.dnssec.not-denied
  include: dnssec-not-denied
  level: should
  cite: rfc4035#nsec
  needs: [duadp-node.dnssec.not-bogus]

- id: duadp-node.txt.version
  title: A TXT record that announces a node has v=duadp1
  level: must
  basis: stated
  cite: duadp-spec#dns
  needs: [duadp-node.dnssec.not-bogus]
  each: txt
  ifNone: not-applicable
  predicate: version
  note: The record itself is optional, and its fields may come in any order.
  fix: Write the record as "v=duadp1 url=https://<host>/.well-known/duadp.json".

- id: duadp-node.txt.url
  title: A TXT record gives the manifest's absolute URL
  level: must
  basis: stated
  cite: duadp-spec#dns
  needs: [duadp-node.txt.version]
  each: txt
  when: { properties: { fields: { required: [v], properties: { v: { const: duadp1 } } } } }
  ifNone: not-applicable
  schema:
    properties:
      fields:
        properties:
          url:
            allOf:
              - not: { pattern: "[;,]$" }
                description: the absolute URL of the manifest
                reason: wrong-separator
                message: the mark at the end of {found} becomes part of the URL
              - format: web-url
                description: the absolute URL of the manifest
                reason: not-a-web-url
                message: url= is not an absolute URL
        if: { required: [manifest] }
        then: { required: [url], message: the record has no url= (there is manifest=) }
        else: { required: [url], message: the record has no url= }
  pointer: ""
  fix: Add url= with the full URL of the manifest, after a space.

- id: duadp-node.txt.capabilities
  include: txt-capabilities
  title: A TXT record hints only at what its node offers
  level: should
  cite: duadp-spec#dns
  needs: [duadp-node.manifest.endpoints]
  message: cap= hints at {found}, which the manifest does not offer
  fix: Bring cap= into line with "capabilities" in the manifest.

- id: duadp-node.txt.no-secrets
  include: txt-no-secrets
  level: should
  cite: duadp-spec#security
