- requirement: The domain serves JSON at /.well-known/roster.json, over HTTPS.
  cite: https://roster.example/spec#file
  level: must
  checks: [roster.file.https, roster.file.reachable, roster.file.status, roster.file.parses]

- requirement: Each item of "roster" has a name and an HTTPS URL.
  cite: https://roster.example/spec#agents
  level: must
  checks: [roster.file.agents]
