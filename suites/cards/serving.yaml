- id: cards.serving.card-caching
  title: An A2A card and a v1 server card are served with a max-age and an ETag
  level: should
  basis: stated
  cite: a2a#caching
  needs: [cards.file.parses]
  each: cardReplies
  ifNone: not-applicable
  schema:
    properties:
      headers:
        allOf:
          - { required: [cache-control], message: it is served with no Cache-Control }
          - { required: [etag], message: it is served with no ETag }
          - properties:
              cache-control:
                pattern: '(?:^|[\s,])[Mm][Aa][Xx]-[Aa][Gg][Ee]='
                description: a max-age
                message: its Cache-Control, {found}, has no max-age
  pointer: ""
  reason: not-cacheable
  fix: 'Send an ETag, and a header such as "Cache-Control: public, max-age=3600".'

- id: cards.serving.index-caching
  title: A skills index is served with Cache-Control
  level: should
  basis: stated
  cite: skills-discovery#http
  needs: [cards.file.parses]
  each: indexReplies
  ifNone: not-applicable
  schema: { properties: { headers: { required: [cache-control] } } }
  pointer: ""
  reason: not-cacheable
  message: it is served with no Cache-Control
  fix: 'Send a header such as "Cache-Control: public, max-age=3600".'

- id: cards.serving.not-modified
  title: A request for a v1 server card with its own ETag gets 304
  level: should
  basis: stated
  cite: mcp-server-card#caching
  needs: [cards.file.parses]
  each: conditionalReplies
  ifNone: not-applicable
  schema: { properties: { status: { const: 304 } } }
  pointer: ""
  reason: unexpected-status
  message: a request with the card's own ETag in If-None-Match gets {found}
  fix: Answer 304 when If-None-Match has the current ETag.

- id: cards.serving.cors
  title: A page of any origin can read a v1 server card and its ETag
  level: should
  basis: stated
  cite: mcp-server-card#cors
  needs: [cards.file.parses]
  each: crossOriginReplies
  ifNone: not-applicable
  schema:
    properties:
      headers:
        allOf:
          - { required: [access-control-allow-origin], message: it is served with no Access-Control-Allow-Origin }
          - properties:
              access-control-allow-origin: { const: "*", message: 'Access-Control-Allow-Origin is {found}, not "*"' }
          - if: { required: [etag, access-control-allow-origin] }
            then:
              required: [access-control-expose-headers]
              message: &unexposed Access-Control-Expose-Headers does not name ETag
              properties:
                access-control-expose-headers:
                  { pattern: '(?:^|,)\s*(?:[Ee][Tt][Aa][Gg]|\*)\s*(?:,|$)', description: ETag, message: *unexposed }
  pointer: ""
  reason: no-cors
  fix: 'Send "Access-Control-Allow-Origin: *" and "Access-Control-Expose-Headers: ETag".'

- id: cards.serving.missing-skill
  title: A skill that does not exist gets 404
  level: should
  basis: stated
  cite: skills-discovery#http
  needs: [cards.file.parses]
  each: missingSkillReplies
  ifNone: not-applicable
  schema: { properties: { status: { const: 404 } } }
  pointer: ""
  reason: unexpected-status
  message: a made-up skill gets {found}, so clients cannot tell that a skill has gone
  fix: Answer 404 for what the skills folder lacks, and keep catch-all routes out of it.
