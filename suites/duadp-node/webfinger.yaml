- id: duadp-node.webfinger.answers
  title: WebFinger answers for each listed GAID
  level: should
  basis: stated
  cite: duadp-spec#webfinger
  needs: [duadp-node.resource.shape]
  each: webfingerQueries
  ifNone: not-applicable
  predicate: answers
  fix: Answer /.well-known/webfinger?resource=<GAID>, with that GAID as "subject".

- id: duadp-node.webfinger.links
  title: Each WebFinger answer links to its resource
  level: should
  basis: stated
  cite: duadp-api#webfinger
  needs: [duadp-node.webfinger.answers]
  each: webfingerAnswers
  ifNone: not-applicable
  schema:
    required: [links]
    properties:
      links:
        type: array
        items:
          type: object
          required: [rel, href]
          properties: { rel: { type: string }, href: { type: string, format: uri } }
        contains: { required: [rel, href], properties: { rel: { const: self }, href: { format: web-url } } }
        description: a list with a link "self" to the resource's URL
  fix: Give each link "rel" and an absolute "href", and let "self" be the URL of the resource.

- id: duadp-node.webfinger.refuses
  title: WebFinger answers 404 for an unknown GAID, and 400 for none
  level: should
  basis: implied
  cite: rfc7033#query
  needs: [duadp-node.resource.shape]
  each: webfingerService
  when: { properties: { asks: { enum: [unknown, nothing] } } }
  ifNone: not-applicable
  schema:
    if: { properties: { asks: { const: unknown } } }
    then: { properties: { status: { const: 404, message: "a GAID that does not exist gets {status}" } } }
    else: { properties: { status: { const: 400, message: 'a query with no "resource" gets {status}' } } }
  reason: unexpected-status
  fix: Answer 404 for a resource that the node does not have, and 400 when "resource" is missing.

- id: duadp-node.webfinger.cors
  title: WebFinger can be read from a browser
  level: should
  basis: implied
  cite: rfc7033#cors
  needs: [duadp-node.resource.shape]
  each: webfingerService
  where: { asks: listed }
  ifNone: not-applicable
  schema: { properties: { headers: { required: [access-control-allow-origin] } } }
  message: the answer has no Access-Control-Allow-Origin header
  fix: 'Send "Access-Control-Allow-Origin: *".'
