# Documents that more than one profile cites. Each profile's own are in its folder.
rfc2782:
  title: RFC 2782, DNS SRV records
  url: https://www.rfc-editor.org/rfc/rfc2782
  sections:
    target: The format of the SRV RR, Target
    usage: Usage rules
rfc4035:
  title: RFC 4035, DNSSEC protocol
  url: https://www.rfc-editor.org/rfc/rfc4035
  sections:
    status: ["4.3, Determining Security Status of Data", "https://www.rfc-editor.org/rfc/rfc4035#section-4.3"]
    nsec: ["2.3, Including NSEC RRs in a Zone", "https://www.rfc-editor.org/rfc/rfc4035#section-2.3"]
rfc5280:
  title: RFC 5280, X.509 certificates
  url: https://www.rfc-editor.org/rfc/rfc5280
  sections:
    validity: ["4.1.2.5, Validity", "https://www.rfc-editor.org/rfc/rfc5280#section-4.1.2.5"]
rfc9110:
  title: RFC 9110, HTTP semantics
  url: https://www.rfc-editor.org/rfc/rfc9110
  sections:
    https-origins: ["4.3.3, https Origins", "https://www.rfc-editor.org/rfc/rfc9110#section-4.3.3"]
rfc8259:
  title: RFC 8259, JSON
  url: https://www.rfc-editor.org/rfc/rfc8259
  sections:
    objects: ["4, Objects", "https://www.rfc-editor.org/rfc/rfc8259#section-4"]
    encoding: ["8.1, Character Encoding", "https://www.rfc-editor.org/rfc/rfc8259#section-8.1"]
