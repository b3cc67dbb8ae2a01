- id: endpoints.skills.address
  title: Each index and skill file is at an HTTPS URL that other hosts can reach
  level: should
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  each: skillDownloads
  ifNone: not-applicable
  predicate: public-address
  note: Judged from the text alone. An address that fails is never contacted.
  fix: Give the public https:// URL of the file.

- id: endpoints.skills.served
  title: Each index and skill file is served, and an index is JSON
  revision: 2
  level: should
  basis: implied
  cite: agentroot#record-types
  optIn: endpoints
  needs: [endpoints.skills.address]
  each: skillDownloads
  ifNone: not-applicable
  predicate: serves-file
  fix: >-
    Serve the file itself to anyone at this URL. Static hosts often leave out folders that start with a dot, or turn
    Markdown into HTML.

- id: endpoints.skills.no-bom
  title: No index or SKILL.md has a byte order mark
  level: should
  basis: implied
  cite: rfc8259#encoding
  optIn: endpoints
  needs: [endpoints.skills.served]
  each: skillDownloads
  ifNone: not-applicable
  when: { required: [firstBytes] }
  schema: { properties: { firstBytes: { not: { const: efbbbf } } } }
  reason: byte-order-mark
  message: the file starts with a byte order mark (EF BB BF), which parsers may reject
  position: { line: 1, column: 1 }
  fix: Save the file as UTF-8 without a byte order mark.

- id: endpoints.skills.index-shape
  include: skills-index-shape
  level: should
  cite: skills-discovery#index
  optIn: endpoints
  needs: [endpoints.skills.served]

- id: endpoints.skills.index-entry
  include: skills-index-entry
  level: should
  cite: skills-discovery#index
  optIn: endpoints
  needs: [endpoints.skills.index-shape]

- id: endpoints.skills.index-urls
  title: Each entry of the index has an absolute URL, as the AgentRoot CLI needs
  level: may
  basis: convention
  cite: agentroot#record-types
  optIn: endpoints
  needs: [endpoints.skills.index-entry]
  each: indexLinks
  ifNone: not-applicable
  schema:
    properties:
      url: { type: string, format: web-url, description: an absolute URL }
  reason: no-absolute-url
  message: the entry has no absolute URL, so the AgentRoot CLI finds no skill here
  note: The index formats allow relative references, which that client does not resolve.
  fix: Give each entry a "url" that starts with https://.

- id: endpoints.skills.digest
  title: Each file has the digest that its index gives
  level: should
  basis: stated
  cite: skills-discovery#digests
  optIn: endpoints
  needs: [endpoints.skills.served]
  each: skillListings
  ifNone: not-applicable
  predicate: same
  options: { field: digest, as: listedDigest }
  reason: digest-mismatch
  message: the bytes that are served do not have the digest that the index gives
  fix: >-
    Rebuild the index from the bytes that are served. A change of line endings, or a host that rewrites files, alters
    the digest.

- id: endpoints.skills.front-matter
  title: Each SKILL.md opens with YAML front matter
  level: should
  basis: stated
  cite: agent-skills#format
  optIn: endpoints
  needs: [endpoints.skills.served]
  each: skillDownloads
  ifNone: not-applicable
  predicate: has-front-matter
  fix: Start the file with a line of ---, then "name" and "description" in YAML, then another line of ---.

- id: endpoints.skills.required-fields
  include: skills-required-fields
  level: should
  cite: agent-skills#front-matter
  optIn: endpoints
  needs: [endpoints.skills.front-matter]

- id: endpoints.skills.optional-fields
  title: A skill's optional fields have their specified types
  level: may
  basis: stated
  cite: agent-skills#front-matter
  optIn: endpoints
  needs: [endpoints.skills.front-matter]
  each: skills
  ifNone: not-applicable
  schema:
    properties:
      license: { type: string }
      compatibility: { type: string, minLength: 1, maxLength: 500, description: text of 1 to 500 characters }
      metadata: { type: object, additionalProperties: { type: string } }
      allowed-tools: { type: string, description: one string of names divided by spaces }
  fix: Correct the fields named. In "metadata", put quotes round numbers such as "1.0".

- id: endpoints.skills.name-matches
  title: Each skill has the name under which it is listed or filed
  level: should
  basis: stated
  cite: agent-skills#front-matter
  optIn: endpoints
  needs: [endpoints.skills.required-fields]
  each: skillListings
  ifNone: not-applicable
  predicate: same
  options: { field: name, as: listedName }
  reason: name-mismatch
  message: the skill calls itself {found}, but is listed or filed as {expected}
  note: The folder counts only where the URL ends in skills/NAME/SKILL.md.
  fix: Use one name in the front matter, in the index and for the skill's folder.

- id: endpoints.skills.length
  title: Each SKILL.md is at most 500 lines long
  level: may
  basis: stated
  cite: agent-skills#disclosure
  optIn: endpoints
  needs: [endpoints.skills.served]
  each: skillTexts
  ifNone: not-applicable
  schema:
    properties:
      lines: { type: integer, maximum: 500, description: 500 or fewer }
  reason: too-long
  message: the file has {found} lines
  fix: Move reference material to files of its own, and link to them.
