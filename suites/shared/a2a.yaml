# What A2A asks of a card, wherever it was found.

a2a-card-fields:
  title: The card has the fields that every edition of A2A requires
  basis: stated
  each: cards
  ifNone: not-applicable
  schema:
    required: [name, description, version, capabilities, defaultInputModes, defaultOutputModes, skills]
    properties:
      name: { type: string }
      description: { type: string }
      version: { type: string }
      capabilities:
        type: object
        properties:
          streaming: { type: boolean }
          pushNotifications: { type: boolean }
          extendedAgentCard: &flag-or-null { type: [boolean, "null"], description: true or false }
          extensions:
            type: array
            items:
              type: object
              properties:
                uri: { type: string }
                description: &text-or-null { type: [string, "null"], description: a string }
                required: *flag-or-null
                params: { type: [object, "null"], description: an object }
      documentationUrl: *text-or-null
      iconUrl: *text-or-null
      defaultInputModes: &texts { type: array, items: { type: string } }
      defaultOutputModes: *texts
      provider:
        type: object
        required: [organization, url]
        properties: { organization: { type: string }, url: { type: string } }
      securitySchemes: { type: object }
      signatures: { type: array }
      skills:
        type: array
        items:
          type: object
          required: [id, name, description, tags]
          properties:
            id: { type: string }
            name: { type: string }
            description: { type: string }
            tags: *texts
            examples: *texts
            inputModes: *texts
            outputModes: *texts
  fix: Add or correct the fields named. Each skill needs "id", "name", "description" and "tags".

a2a-card-v0-3:
  title: A 0.3 card gives its URL and protocol version
  basis: stated
  each: v03Cards
  ifNone: not-applicable
  schema:
    required: [url, protocolVersion]
    properties:
      url: &filled { type: string, minLength: 1, description: a string that is not empty }
      protocolVersion: *filled
      preferredTransport: *filled
      additionalInterfaces:
        type: array
        items: { type: object, required: [url, transport], properties: { url: *filled, transport: *filled } }
      supportedInterfaces:
        items:
          required: [protocolBinding]
          properties:
            protocolBinding:
              { description: 'a binding such as "JSONRPC", since clients of 1.0 read this list and not "url"' }
  note: A card is held to 0.3 unless it has "supportedInterfaces" or claims version 1.
  fix: >-
    Give "url" and "protocolVersion" (A2A 0.3), or list the addresses in "supportedInterfaces" (1.0). A card with
    neither dates from 0.2.

a2a-card-v1:
  title: A 1.0 card lists its interfaces, and leaves no required list empty
  basis: stated
  each: v1Cards
  ifNone: not-applicable
  schema:
    required: [supportedInterfaces]
    properties:
      supportedInterfaces:
        type: array
        minItems: 1
        description: a list of one or more interfaces
        items:
          type: object
          required: [url, protocolBinding, protocolVersion]
          properties:
            url: *filled
            protocolBinding: *filled
            protocolVersion: { type: string, pattern: '^\d{1,3}\.\d{1,3}', description: 'a version such as "1.0"' }
            tenant: { type: string }
      defaultInputModes: &some { minItems: 1, description: a list of one or more items }
      defaultOutputModes: *some
      skills: { <<: *some, items: { properties: { tags: *some } } }
    if:
      {
        required: [supportsAuthenticatedExtendedCard],
        properties: { supportsAuthenticatedExtendedCard: { const: true } },
      }
    then:
      properties:
        capabilities:
          required: [extendedAgentCard]
          properties:
            { extendedAgentCard: { description: 'true, which is how 1.0 says "supportsAuthenticatedExtendedCard"' } }
  fix: >-
    Give each item of "supportedInterfaces" a "url", a "protocolBinding" and a "protocolVersion", and put something in
    each required list.

a2a-security-v0-3:
  title: A 0.3 card writes its security schemes and requirements as 0.3 has them
  basis: stated
  each: v03Cards
  ifNone: not-applicable
  schema:
    properties:
      securitySchemes:
        additionalProperties:
          type: object
          required: [type]
          properties:
            type:
              enum: [apiKey, http, oauth2, openIdConnect, mutualTLS]
              description: one of "apiKey", "http", "oauth2", "openIdConnect" and "mutualTLS", as A2A 0.3 has it
            description: *text-or-null
          allOf:
            - if: { required: [type], properties: { type: { const: apiKey } } }
              then:
                {
                  required: [in, name],
                  properties: { in: &key-place { enum: [header, query, cookie] }, name: *filled },
                }
            - if: { required: [type], properties: { type: { const: http } } }
              then: &http { required: [scheme], properties: { scheme: *filled, bearerFormat: *text-or-null } }
            - if: { required: [type], properties: { type: { const: openIdConnect } } }
              then: &open-id { required: [openIdConnectUrl], properties: { openIdConnectUrl: *filled } }
            - if: { required: [type], properties: { type: { const: oauth2 } } }
              then:
                required: [flows]
                properties:
                  oauth2MetadataUrl: *text-or-null
                  flows:
                    type: object
                    description: an object with "authorizationCode", "clientCredentials", "implicit" or "password"
                    anyOf:
                      - { required: [authorizationCode] }
                      - { required: [clientCredentials] }
                      - { required: [implicit] }
                      - { required: [password] }
                    properties:
                      authorizationCode:
                        type: object
                        required: [authorizationUrl, tokenUrl, scopes]
                        properties: &flow
                          authorizationUrl: &flow-url { type: string, minLength: 1, description: a URL }
                          deviceAuthorizationUrl: *flow-url
                          tokenUrl: *flow-url
                          refreshUrl: { type: [string, "null"], description: a URL }
                          pkceRequired: { type: [boolean, "null"], description: true or false }
                          scopes:
                            type: object
                            description: an object that gives each scope a description
                            additionalProperties: { type: string }
                      clientCredentials: &token-flow { type: object, required: [tokenUrl, scopes], properties: *flow }
                      implicit: { type: object, required: [authorizationUrl, scopes], properties: *flow }
                      password: *token-flow
      security: &security
        type: [array, "null"]
        description: 'a list such as [{"oauth":["read"]}], under "security", as A2A 0.3 has it'
        items: { type: object, additionalProperties: *texts }
      skills:
        items:
          properties: { security: *security }
          <<: &needs-security
            if:
              {
                required: [securityRequirements],
                properties: { securityRequirements: &stated { type: array, minItems: 1 } },
              }
            then: { required: [security], properties: { security: *security } }
    <<: *needs-security
  note: Clients refuse a card with a scheme in the form of 1.0. A card may give both forms.
  fix: >-
    Write each scheme as OpenAPI does, such as {"type":"http","scheme":"bearer"}, and list what is required under
    "security".

a2a-security-v1:
  title: A 1.0 card writes its security schemes and requirements as 1.0 has them
  basis: stated
  each: v1Cards
  ifNone: not-applicable
  schema:
    properties:
      securitySchemes:
        additionalProperties:
          type: object
          description: >-
            a scheme of A2A 1.0: an object with one of "apiKeySecurityScheme", "httpAuthSecurityScheme",
            "oauth2SecurityScheme", "openIdConnectSecurityScheme" and "mtlsSecurityScheme"
          oneOf:
            - { required: [apiKeySecurityScheme] }
            - { required: [httpAuthSecurityScheme] }
            - { required: [oauth2SecurityScheme] }
            - { required: [openIdConnectSecurityScheme] }
            - { required: [mtlsSecurityScheme] }
          patternProperties:
            SecurityScheme$: { type: object, properties: { description: *text-or-null } }
          allOf:
            - properties:
                apiKeySecurityScheme:
                  { required: [location, name], properties: { location: *key-place, name: *filled } }
                httpAuthSecurityScheme: *http
                openIdConnectSecurityScheme: *open-id
                oauth2SecurityScheme:
                  required: [flows]
                  properties:
                    oauth2MetadataUrl: *text-or-null
                    flows:
                      type: object
                      description: >-
                        an object with just one of "authorizationCode", "clientCredentials", "deviceCode", "implicit" and
                        "password"; each flow takes a scheme of its own
                      oneOf:
                        - { required: [authorizationCode] }
                        - { required: [clientCredentials] }
                        - { required: [deviceCode] }
                        - { required: [implicit] }
                        - { required: [password] }
                      # "scopes" is not demanded, since the SDKs leave an empty map out.
                      properties:
                        authorizationCode: { type: object, required: [authorizationUrl, tokenUrl], properties: *flow }
                        clientCredentials: { type: object, required: [tokenUrl], properties: *flow }
                        deviceCode: { type: object, required: [deviceAuthorizationUrl, tokenUrl], properties: *flow }
                        implicit: { type: object, properties: *flow }
                        password: { type: object, properties: *flow }
      securityRequirements: &requirements
        type: [array, "null"]
        description: 'a list such as [{"schemes":{"oauth":{"list":["read"]}}}], under "securityRequirements", as A2A 1.0 has it'
        items:
          type: object
          additionalProperties: false
          properties:
            schemes:
              type: object
              additionalProperties:
                type: object
                description: 'an object such as {"list":["read"]}'
                additionalProperties: false
                properties: { list: *texts }
      skills:
        items:
          properties: { securityRequirements: *requirements }
          <<: &needs-requirements
            if: { required: [security], properties: { security: *stated } }
            then: { required: [securityRequirements], properties: { securityRequirements: *requirements } }
    <<: *needs-requirements
  note: >-
    Clients drop what is in the form of 0.3 without a word, and then call the agent with no credentials. A card may give
    both forms.
  fix: >-
    Wrap each scheme in its kind, such as {"httpAuthSecurityScheme":{"scheme":"Bearer"}}, and list what is required
    under "securityRequirements", such as [{"schemes":{"bearer":{"list":[]}}}].

a2a-binding-name:
  title: Each binding in the card has a name that clients know
  basis: stated
  each: cardBindings
  ifNone: not-applicable
  schema:
    if: { required: [resembles] }
    then:
      properties:
        binding:
          enum: [JSONRPC, GRPC, HTTP+JSON]
          message: '{found} is not the name of an A2A binding; write {"resembles"}'
    else:
      if: { properties: { hasStandard: { const: false } } }
      then:
        properties:
          binding:
            pattern: '^[A-Za-z][A-Za-z\d+.-]*:\S+$'
            description: '"JSONRPC", "GRPC", "HTTP+JSON", or a URI'
            message: >-
              {found} is not the name of an A2A binding, and the card has none that is, so the official client cannot
              connect
  reason: unknown-binding
  pointer: ""
  note: Another name passes beside a standard binding, unless it resembles one.
  fix: Write JSONRPC, GRPC or HTTP+JSON, exactly so. Name a binding of your own by a URI.

a2a-signature-header:
  title: Each signature of the card is a JWS that names its algorithm and key
  basis: stated
  each: cardSignatures
  ifNone: not-applicable
  schema:
    required: [protected, signature]
    properties:
      protected:
        type: object
        description: a JSON object in base64url
        required: [alg, kid]
        properties: { alg: *filled, kid: *filled }
      signature: { type: string, pattern: '^[\w-]*$', description: base64url without padding }
  fix: Give each signature a "protected" header with "alg" and "kid", and a "signature", both in base64url.
