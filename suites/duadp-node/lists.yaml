- id: duadp-node.list.served
  title: Each declared list answers with JSON, on every page
  level: must
  basis: stated
  cite: duadp-spec#conformance
  needs: [duadp-node.manifest.endpoint-urls]
  each: pages
  ifNone: not-applicable
  predicate: stage
  options: { stage: served }
  note: "A list that asks for credentials, or is plain HTTP, leaves this undecided: both are allowed."
  fix: Serve the list at this URL, or take it out of "endpoints".

- id: duadp-node.list.public
  title: Each list can be read without credentials
  level: should
  basis: stated
  cite: duadp-spec#security
  needs: [duadp-node.manifest.endpoint-urls]
  each: pages
  when:
    anyOf: [{ required: [encoding] }, { required: [ownStatus], properties: { ownStatus: { enum: [401, 403] } } }]
  ifNone: not-applicable
  schema:
    properties:
      ownStatus:
        allOf:
          - not: { const: 401 }
            description: status 200
            reason: needs-credentials
            message: the server asks for credentials (401); for staging, give --header
          - not: { const: 403 }
            description: status 200
            reason: forbidden
            message: access is forbidden (403)
  pointer: ""
  fix: Let anyone read the list.

- id: duadp-node.list.data
  title: Each page holds its resources in "data"
  level: must
  basis: stated
  cite: duadp-spec#envelope
  needs: [duadp-node.list.served]
  each: envelopes
  ifNone: not-applicable
  schema: { type: object, required: [data], properties: { data: { type: array } } }
  fix: 'Answer with { "data": [ … ], "meta": { … } }.'

- id: duadp-node.list.meta
  title: Each page has "meta" with its counts and the name of the node
  level: must
  basis: stated
  cite: duadp-spec#envelope
  needs: [duadp-node.list.data]
  each: envelopes
  ifNone: not-applicable
  schema:
    required: [meta]
    properties:
      meta:
        type: object
        required: [total, page, limit, node_name]
        properties:
          total: { type: integer }
          page: { type: integer }
          limit: { type: integer }
          node_name: { type: string }
  fix: Give "meta" the integers "total", "page" and "limit", and the string "node_name".

- id: duadp-node.list.node-id
  title: Each page has "meta.node_id"
  level: should
  basis: stated
  cite: duadp-spec#envelope
  needs: [duadp-node.list.meta]
  each: envelopes
  ifNone: not-applicable
  schema: { properties: { meta: { required: [node_id], properties: { node_id: { type: string } } } } }
  note: The prose demands it, but one of its own examples lacks it and the schemas make it optional.
  fix: Add the node's DID or URI to "meta" as "node_id".

- id: duadp-node.list.bounds
  title: Each page keeps to the bounds of the schemas
  level: should
  basis: stated
  cite: duadp-api#schemas
  needs: [duadp-node.list.meta]
  each: envelopes
  ifNone: not-applicable
  schema:
    properties:
      data: true
      meta: { properties: { total: { minimum: 0 }, page: { minimum: 1 }, limit: { minimum: 1 } } }
    additionalProperties: false
  fix: Count pages from 1, and put anything beside "data" into "meta".

- id: duadp-node.list.total
  title: '"meta.total" counts the resources on all pages'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.meta]
  each: totals
  ifNone: not-applicable
  predicate: same
  options: { field: total, as: counted }
  pointer: /meta/total
  reason: wrong-total
  message: '"meta.total" is {found}, but the pages hold {items} in all'
  note: Every page is read, whatever "meta.total" says.
  fix: Count every match before the page is cut from them.

- id: duadp-node.paging.pages
  title: '"page" and "limit" cut a list into pages'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: paging
  where: { tries: pages }
  ifNone: not-applicable
  predicate: as-asked
  note: A static list is not asked to page.
  fix: Skip (page - 1) × limit resources, return the next limit, and repeat both in "meta".

- id: duadp-node.paging.defaults
  title: With no parameters, a list gives its first page at the default size
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: paging
  where: { tries: defaults }
  when: { required: [page, limit], properties: { page: { type: integer }, limit: { type: integer } } }
  ifNone: not-applicable
  schema:
    anyOf:
      - properties: { page: { const: 1 }, limit: { const: 20 }, count: { maximum: 20 } }
      - properties: { page: { const: 1 }, limit: { const: 50 }, count: { maximum: 50 } }
    description: page 1 and a limit of 20
  reason: wrong-default
  message: with no parameters, the list gives page {page}, limit {limit} and {items}
  note: 50 is taken too, which the reference node and the TypeScript server use.
  fix: Default to page=1 and limit=20.

- id: duadp-node.paging.ceiling
  title: No page holds more than 100 resources
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: paging
  where: { tries: ceiling }
  ifNone: not-applicable
  schema: { properties: { size: { maximum: 100, description: "at most 100, or status 400" } } }
  reason: no-ceiling
  message: a limit of {size} is granted
  fix: Lower a larger limit to 100, or refuse it with 400.

- id: duadp-node.paging.floor
  title: A "limit" or "page" below 1 is refused or raised
  level: should
  basis: stated
  cite: duadp-api#schemas
  needs: [duadp-node.list.data]
  each: paging
  where: { tries: floor }
  ifNone: not-applicable
  schema:
    if: { properties: { limit: { minimum: 1 }, page: { minimum: 1 } } }
    then:
      properties:
        surplus: { maximum: 0, reason: over-limit, message: "the page has {count} items, which is past its limit" }
    else:
      if: { properties: { limit: { minimum: 1 } } }
      then:
        properties:
          page:
            minimum: 1
            description: 1 or more, or status 400
            reason: below-one
            message: '"meta.page" is {found}, on a page of {items}'
      else:
        properties:
          limit:
            minimum: 1
            description: 1 or more, or status 400
            reason: below-one
            message: '"meta.limit" is {found}, on a page of {items}'
  note: It is tried with limit=0, limit=-1 and page=0. SQLite reads a negative limit as no limit at all.
  fix: Refuse such a value with 400, or put 1 or the default in its place.

- id: duadp-node.filter.search
  title: '"search" finds resources by name and description'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: filters
  where: { filter: search }
  ifNone: not-applicable
  predicate: heeds-one-value
  fix: Return the resources whose name or description has the words, and no others.

- id: duadp-node.filter.category
  title: '"category" filters a list'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: filters
  where: { filter: category }
  ifNone: not-applicable
  predicate: heeds-one-value
  fix: Return only the resources with that "metadata.category".

- id: duadp-node.filter.tag
  title: '"tag" filters a list'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: filters
  where: { filter: tag }
  ifNone: not-applicable
  predicate: heeds-one-value
  fix: Return only the resources with that tag in "metadata.tags".

- id: duadp-node.filter.several-tags
  title: '"tag" takes several tags, divided by commas'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: filters
  ifNone: not-applicable
  predicate: heeds-several-values
  note: Nothing says whether all or any must match, so two tags of one resource are tried. It is due either way.
  fix: Split "tag" at its commas, and match each part.

- id: duadp-node.filter.trust-tier
  title: '"trust_tier" filters a list'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: filters
  where: { filter: trust_tier }
  ifNone: not-applicable
  predicate: heeds-one-value
  fix: Return only the resources with that "metadata.trust_tier".

- id: duadp-node.filter.capability
  title: '"capability" filters a list'
  level: should
  basis: stated
  cite: duadp-spec#lists
  needs: [duadp-node.list.data]
  each: filters
  where: { filter: capability }
  ifNone: not-applicable
  predicate: heeds-one-value
  note: It is in the prose, though not in the OpenAPI definition.
  fix: Return only the resources with that capability.

- id: duadp-node.filter.protocol
  title: '"protocol" filters the list of tools'
  level: should
  basis: stated
  cite: duadp-api#schemas
  needs: [duadp-node.list.data]
  each: filters
  where: { filter: protocol }
  ifNone: not-applicable
  predicate: heeds-one-value
  note: It is in the OpenAPI definition alone.
  fix: Return only the tools with that "spec.protocol".

- id: duadp-node.item.by-name
  title: A listed resource is served by its name
  level: should
  basis: stated
  cite: duadp-spec#by-name
  needs: [duadp-node.list.data]
  each: items
  ifNone: not-applicable
  predicate: as-listed
  fix: Answer <list>/<name> with the resource itself, as the list has it.

- id: duadp-node.item.unknown
  title: A name that does not exist gets 404
  level: should
  basis: stated
  cite: duadp-api#schemas
  needs: [duadp-node.list.data]
  each: unknownNames
  ifNone: not-applicable
  schema: { properties: { status: { const: 404, description: status 404 } } }
  reason: unexpected-status
  message: a name that does not exist gets {status}
  fix: Answer 404 when no resource has the name.

- id: duadp-node.error.json
  title: An error is a JSON object
  level: must
  basis: stated
  cite: duadp-spec#envelope
  needs: [duadp-node.list.data]
  each: errors
  ifNone: not-applicable
  schema:
    properties:
      content:
        allOf:
          - not: { const: HTML }
            description: application/json
            reason: html-page
            message: the {status} is an HTML page
          - const: a JSON object
            reason: invalid-json
            message: the body of the {status} is no JSON object
    if: { properties: { content: { const: a JSON object } } }
    then:
      properties:
        mediaType: { const: application/json, reason: wrong-media-type, message: "the {status} is served as {found}" }
  note: Errors are provoked with an unknown name and with limit=abc. A node may also ignore such a limit.
  fix: 'Catch every failure, and answer { "error": "…", "code": "…" } as application/json. Check that "limit" is a number.'

- id: duadp-node.error.message
  title: An error has a message in "error"
  level: must
  basis: stated
  cite: duadp-spec#envelope
  needs: [duadp-node.error.json]
  each: errors
  ifNone: not-applicable
  schema: { properties: { body: { required: [error], properties: { error: { type: string } } } } }
  fix: Put the message in "error", as a string.

- id: duadp-node.error.code
  title: An error has a "code"
  level: should
  basis: stated
  cite: duadp-spec#envelope
  needs: [duadp-node.error.json]
  each: errors
  ifNone: not-applicable
  schema: { properties: { body: { required: [code], properties: { code: { type: string } } } } }
  note: The prose demands it, but the OpenAPI definition makes it optional and no official server sends it.
  fix: Add a string "code" that programs can rely on, such as "not_found".

- id: duadp-node.validate.judges
  title: The validation endpoint tells a sound manifest from an unsound one
  revision: 2
  level: should
  basis: stated
  cite: duadp-spec#validation
  needs: [duadp-node.manifest.endpoint-urls]
  optIn: queries
  each: validations
  where: { isSubtle: false }
  ifNone: not-applicable
  schema:
    allOf:
      - if: { properties: { manifest: { const: sound } } }
        then:
          properties: { valid: { const: true, reason: wrong-verdict, message: "{sent} is not called valid: {said}" } }
      - if: { properties: { manifest: { const: unsound }, status: { not: { enum: [400, 422] } } } }
        then:
          properties: { valid: { const: false, reason: wrong-verdict, message: "{sent} is not called invalid" } }
      - if: { properties: { manifest: { const: none } } }
        then:
          properties: { status: { enum: [400, 422], reason: unexpected-status, message: "{sent} gets {status}" } }
  note: The manifests are sent as JSON text, which is also YAML.
  fix: Answer 200 with "valid" for a string in "manifest", and 400 when there is none.

- id: duadp-node.validate.schema
  title: The validation endpoint holds a manifest to the OSSA schema
  level: should
  basis: implied
  cite: duadp-spec#validation
  needs: [duadp-node.manifest.endpoint-urls]
  optIn: queries
  each: validations
  where: { isSubtle: true }
  ifNone: not-applicable
  schema:
    if: { properties: { status: { enum: [400, 422] } } }
    else: { properties: { valid: { const: false, reason: wrong-verdict, message: "{sent} is not called invalid" } } }
  note: Each manifest has one fault, in "apiVersion", "kind" or "metadata.name".
  fix: Check the manifest against the OSSA schema, values too, and answer with "valid" false when it fails.

- id: duadp-node.validate.reply
  title: The validation endpoint's reply has the defined members
  level: should
  basis: stated
  cite: duadp-spec#validation
  needs: [duadp-node.validate.judges]
  optIn: queries
  each: validationReplies
  ifNone: not-applicable
  schema:
    required: [valid]
    properties:
      valid: { type: boolean }
      errors: { type: array, items: { type: string } }
      warnings: { type: array, items: { type: string } }
  fix: Give "errors" and "warnings" as arrays of strings.
