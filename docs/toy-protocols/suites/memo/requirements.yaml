- requirement: A bogus DNS answer is not used.
  cite: rfc4035#status
  level: must
  checks: [memo.dnssec.not-bogus]

- requirement: Each TXT record at _memo.<domain> gives v=memo1, a name and an HTTPS URL.
  cite: https://memo.example/spec#record
  level: must
  checks: [memo.txt.present]
