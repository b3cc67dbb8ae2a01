# What is asked of a skills index and of a skill, wherever they were found.

skills-index-shape:
  title: The index is an object with a list of skills
  basis: stated
  each: skillIndexes
  ifNone: not-applicable
  schema:
    type: object
    required: [skills]
    properties: { skills: { type: array } }
  fix: Put the entries in a top-level "skills" array.

skills-index-entry:
  title: Each entry of the index leads to a skill, in a known form
  basis: stated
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

skills-required-fields:
  title: Each skill has a valid name and description
  basis: stated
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
