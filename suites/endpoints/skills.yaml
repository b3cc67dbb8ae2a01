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
  title: The index is an object with a list of skills
  level: should
  basis: stated
  cite: skills-discovery#index
  optIn: endpoints
  needs: [endpoints.skills.served]
  each: skillIndexes
  ifNone: not-applicable
  schema:
    type: object
    required: [skills]
    properties: { skills: { type: array } }
  fix: Put the entries in a top-level "skills" array.

- id: endpoints.skills.index-entry
  title: Each entry of the index leads to a skill, in a known form
  level: should
  basis: stated
  cite: skills-discovery#index
  optIn: endpoints
  needs: [endpoints.skills.index-shape]
  each: indexEntries
  ifNone: not-applicable
  schema:
    type: object
    properties:
      digest:
        &digest {
          type: string,
          pattern: "^sha256:[0-9a-f]{64}$",
          description: '"sha256:" and 64 lower-case hex digits',
        }
      files:
        type: array
        items:
          <<: &path
            pattern: '^(?![/\\]|[A-Za-z][\w+.-]*:[/\\]|(?:.*/)?\.\.(?:/|$))[^\\]*$'
            description: a path relative to the skill's folder and inside it, such as "SKILL.md" or "scripts/run.py"
          properties: { digest: *digest, path: *path }
    allOf:
      - description: 'in a known form: with a "url", with a "skill_md", or with a "name" and "files"'
        anyOf:
          - &has-url
            anyOf:
              - { required: [url], properties: { url: &filled { type: string, minLength: 1 } } }
              - { required: [skill_md], properties: { skill_md: *filled } }
              - { required: [skill_md_url], properties: { skill_md_url: *filled } }
              - { required: [file], properties: { file: *filled } }
          - { required: [name, files], properties: { name: *filled } }
      - if: *has-url
        else:
          properties:
            files:
              description: a list that has "SKILL.md", just so, as paths are relative to the skill's folder
              anyOf:
                - contains: { const: SKILL.md }
                - contains: { type: object, required: [path], properties: { path: { const: SKILL.md } } }
      - if: { required: [type], properties: { type: { enum: [skill-md, archive] } } }
        then: { required: [name, description, digest] }
  note: Known are index 0.1, both drafts of 0.2, and the fields that the AgentRoot CLI reads.
  fix: >-
    Give each entry "name", "type", "description", "url" and "digest", as version 0.2 of the index has them. In "files",
    write each path relative to the skill's folder, without the folder's name.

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
  title: Each skill has a valid name and description
  level: should
  basis: stated
  cite: agent-skills#front-matter
  optIn: endpoints
  needs: [endpoints.skills.front-matter]
  each: skills
  ifNone: not-applicable
  schema:
    required: [name, description]
    properties:
      name:
        type: string
        maxLength: 64
        pattern: "^[a-z0-9]+(-[a-z0-9]+)*$"
        description: up to 64 lower-case letters and digits, in words joined by single hyphens
      description: { type: string, maxLength: 1024, pattern: '\S', description: "text of 1 to 1,024 characters" }
  fix: Give a "name" such as fare-rules, and a "description" of what the skill does and when to use it.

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
