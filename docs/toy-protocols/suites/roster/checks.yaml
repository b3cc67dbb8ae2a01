- id: roster.file.https
  include: fetch-https
  level: must
  cite: https://roster.example/spec#file

- id: roster.file.reachable
  include: fetch-reachable
  level: must
  cite: https://roster.example/spec#file
  needs: [roster.file.https]

- id: roster.file.status
  include: fetch-status
  level: must
  cite: https://roster.example/spec#file
  needs: [roster.file.reachable]

- id: roster.file.parses
  include: fetch-parses
  level: must
  cite: https://roster.example/spec#file
  needs: [roster.file.status]

- id: roster.file.agents
  title: The file lists agents, each with a name and an HTTPS URL
  level: must
  basis: stated
  cite: https://roster.example/spec#agents
  needs: [roster.file.parses]
  each: files
  ifNone: fail
  schema:
    type: object
    required: [roster]
    properties:
      roster:
        type: array
        items:
          type: object
          required: [name, url]
          properties: { name: { type: string }, url: { type: string, format: https-url } }
  fix: 'Write the file as { "roster": [{ "name": "…", "url": "https://…" }] }.'
