- id: cards.skills.shape
  include: skills-index-shape
  level: must
  cite: skills-discovery#index
  needs: [cards.file.parses]
  each: indexes
  when: { properties: { $schema: { const: "https://schemas.agentskills.io/discovery/0.2.0/schema.json" } } }

- id: cards.skills.schema
  title: An index in the form of 0.2 has a $schema
  level: must
  basis: stated
  cite: skills-discovery#versioning
  needs: [cards.skills.shape]
  each: indexes
  ifNone: not-applicable
  when:
    type: object
    required: [skills]
    properties: { skills: { contains: { type: object, required: [url], not: { required: [files] } } } }
  schema: { required: [$schema] }
  message: there is no "$schema", so clients read the index as 0.1, in which an entry has "files" and no "url"
  fix: &name-it Set "$schema" to https://schemas.agentskills.io/discovery/0.2.0/schema.json.

- id: cards.skills.entry
  title: Each entry of a 0.2 index has a type, a URL and a digest
  level: must
  basis: stated
  cite: skills-discovery#index
  needs: [cards.skills.shape]
  each: currentSkills
  ifNone: not-applicable
  schema:
    type: object
    required: [type, url, digest]
    properties:
      type: { enum: [skill-md, archive] }
      url: { type: string, minLength: 1, description: "a URL, which may be relative" }
      digest: { type: string, pattern: "^sha256:[0-9a-f]{64}$", description: '"sha256:" and 64 lower-case hex digits' }
  fix: Give each entry "name", "type", "description", "url" and "digest".

- id: cards.skills.earlier-entry
  include: skills-index-entry
  title: Each entry of an index with no $schema leads to a skill, in a known form
  level: must
  cite: skills-discovery#index
  needs: [cards.skills.shape, cards.skills.schema]
  each: earlierSkills

- id: cards.skills.name
  include: skills-required-fields
  title: Each entry of the index has a valid name and description
  level: must
  cite: skills-discovery#index
  needs: [cards.skills.shape]
  each: listedSkills

- id: cards.skills.current
  title: The index is one of version 0.2
  level: should
  basis: stated
  cite: skills-discovery#versioning
  needs: [cards.skills.schema]
  each: indexes
  ifNone: not-applicable
  schema:
    allOf:
      - required: [$schema]
        message: with no "$schema", the index is read as 0.1, which has no digests
      - properties:
          $schema:
            const: https://schemas.agentskills.io/discovery/0.2.0/schema.json
            message: clients do not know the schema {found}, so they read none of the skills, and nor does this audit
  reason: not-current-index
  fix: *name-it

- id: cards.skills.known-type
  title: Each entry of the index has a type that clients know
  level: should
  basis: implied
  cite: skills-discovery#index
  needs: [cards.skills.shape]
  each: indexItems
  ifNone: not-applicable
  when: { type: object, required: [type], properties: { type: { type: string, minLength: 1 } } }
  schema: { properties: { type: { enum: [skill-md, archive] } } }
  message: clients skip an entry of type {found}, and so does this audit
  fix: Use "skill-md" for a lone SKILL.md, or "archive" for a .tar.gz or .zip.

- id: cards.skills.unique-name
  title: No two entries of the index have one name
  level: should
  basis: implied
  cite: skills-discovery#index
  needs: [cards.skills.shape]
  each: listedSkills
  ifNone: not-applicable
  predicate: unique
  options: { field: name }
  fix: Give each skill a name of its own.
