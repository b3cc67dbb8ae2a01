- id: memo.dnssec.not-bogus
  include: dnssec-not-bogus
  level: must
  cite: rfc4035#status

- id: memo.txt.present
  title: A TXT record of version 1 names an agent and its URL
  level: must
  basis: stated
  cite: https://memo.example/spec#record
  needs: [memo.dnssec.not-bogus]
  each: txt
  ifNone: fail
  schema:
    required: [v, name, url]
    properties: { v: { const: memo1 }, url: { format: https-url } }
  fix: Publish "v=memo1 name=<name> url=https://<endpoint>" at _memo.<domain>.
