- id: cards.mcp.fields
  title: A v1 server card names its schema, and the server's name, description and version
  level: must
  basis: stated
  cite: mcp-server-card#schema
  needs: [cards.file.parses]
  each: serverCards
  ifNone: not-applicable
  schema:
    type: object
    required: [$schema, name, description, version]
    properties:
      $schema: &v1 { const: "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json" }
      name:
        type: string
        maxLength: 200
        pattern: '^[A-Za-z\d.-]+/[\w.-]+$'
        description: a reverse-DNS namespace, a slash and a name, such as com.example/weather, in up to 200 characters
      description: &short { type: string, minLength: 1, maxLength: 100, description: text of 1 to 100 characters }
      title: *short
      version:
        type: string
        maxLength: 255
        allOf:
          - not: { type: string, pattern: '^[\^~<>]|\|\||\d - \d|^v?(?:\d+\.){0,2}[xX*](?:\.|$)' }
            description: one version, such as "1.2.3"
            reason: version-range
            message: "{found} is a range of versions"
      websiteUrl: &url { type: string, format: uri }
      repository:
        type: object
        required: [url, source]
        properties: { url: *url, source: &text { type: string }, subfolder: *text, id: *text }
      icons:
        type: array
        items:
          type: object
          required: [src]
          properties:
            src: *url
            mimeType: *text
            sizes: &texts { type: array, items: *text }
            theme: { enum: [light, dark] }
      _meta: { type: object }
  note: A card is held to v1 when its "$schema" says so, or when it has no member of an older dialect.
  fix: Add or correct the members named. The description is one short line.

- id: cards.mcp.remotes
  title: Each remote of a v1 server card has a transport and a URL
  level: must
  basis: stated
  cite: mcp-server-card#schema
  needs: [cards.file.parses]
  each: serverCards
  ifNone: not-applicable
  when: { type: object, required: [remotes] }
  schema:
    properties:
      remotes:
        type: array
        items:
          type: object
          required: [type, url]
          properties:
            type: { enum: [streamable-http, sse] }
            url:
              type: string
              pattern: '^(?:https?://\S|\{[A-Za-z_]\w*\})\S*$'
              description: an HTTP(S) URL, or one that starts with a variable in braces
            supportedProtocolVersions: *texts
            variables: &variables
              type: object
              additionalProperties:
                type: object
                properties: &input
                  description: *text
                  value: *text
                  default: *text
                  placeholder: *text
                  choices: *texts
                  format: { enum: [string, number, boolean, filepath] }
                  isRequired: { type: boolean }
                  isSecret: { type: boolean }
            headers:
              type: array
              items: { type: object, required: [name], properties: { <<: *input, name: *text, variables: *variables } }
  fix: 'Write each remote as { "type": "streamable-http", "url": "https://…" }, and give each of its headers a "name".'

- id: cards.mcp.no-private-endpoint
  title: A v1 server card names no private endpoint
  level: must
  basis: stated
  cite: mcp-server-card#disclosure
  needs: [cards.file.parses]
  each: serverRemotes
  ifNone: not-applicable
  predicate: not-private
  note: Judged from the text alone. A deployment that is itself private may name hosts that are as private as it is.
  fix: Give the server's public https:// URL.

- id: cards.mcp.no-secrets
  include: fetch-no-secrets
  title: A v1 server card holds no credential
  level: must
  basis: stated
  cite: mcp-server-card#disclosure
  needs: [cards.file.parses]
  each: strictFetches

- id: cards.mcp.current
  title: The server card is not in an older dialect
  level: should
  basis: implied
  cite: mcp-server-card#schema
  needs: [cards.mcp.fields]
  each: anyServerCards
  ifNone: not-applicable
  schema: { required: [$schema], properties: { $schema: *v1 } }
  pointer: ""
  reason: older-server-card
  message: the card is in a dialect from before v1, which clients of the specification refuse
  note: Its endpoint is still listed and probed.
  fix: >-
    Give the v1 "$schema", a "name" such as com.example/weather, a "description" of up to 100 characters, a "version",
    and the endpoint under "remotes".

- id: cards.mcp.semantic-version
  title: A v1 server card has a semantic version
  level: should
  basis: stated
  cite: mcp-server-card#schema
  needs: [cards.mcp.fields]
  each: serverCards
  ifNone: not-applicable
  schema: { properties: { version: { type: string, format: semver } } }
  fix: Use a version such as 1.2.3.
