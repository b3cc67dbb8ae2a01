- requirement: A catalog is JSON, served over HTTPS at a well-known path.
  cite: ard#discovery
  level: must
  checks: [catalog.file.https, catalog.file.reachable, catalog.file.status, catalog.file.parses]

- requirement: JSON that is sent over a network has no byte order mark.
  cite: rfc8259#encoding
  level: must
  checks: [catalog.file.no-bom]

- requirement: The names within an object are unique.
  cite: rfc8259#objects
  level: should
  checks: [catalog.file.unique-keys]

- requirement: A catalog is public, so it holds no secret.
  cite: ard#discovery
  level: should
  checks: [catalog.file.no-secrets]

- requirement: A client gets the same catalog at whichever address of the host it picks.
  cite: rfc9110#https-origins
  level: should
  checks: [catalog.file.same-everywhere]

- requirement: The certificate is renewed before it ends.
  cite: rfc5280#validity
  level: should
  checks: [catalog.file.certificate-lifetime]

- requirement: An AI Catalog is served under its own media type.
  cite: ai-catalog#location
  level: should
  checks: [catalog.file.media-type]

- requirement: Any origin may read a catalog.
  cite: ard-guide#publishing
  level: may
  checks: [catalog.file.cors]

- requirement: A catalog is an object with an array of entries, which may be empty.
  cite: ard#discovery
  level: must
  checks: [catalog.file.entries]

- requirement: A publisher at the older path moves to ard.json.
  cite: ard#discovery
  level: should
  checks: [catalog.paths.ard]

- requirement: Clients that know only one of the two paths find the same artifacts.
  cite: ard#discovery
  level: should
  checks: [catalog.paths.ai-catalog, catalog.paths.agree]

- requirement: An Agentmap line in robots.txt names a source of entries.
  cite: ard#discovery
  level: should
  checks: [catalog.paths.agentmap]

- requirement: A consumer honours a link with rel="ard". Entries may also be in a page, or be found through DNS.
  cite: ard#discovery
  level: must
  unchecked: It binds consumers. We read no HTML, and the DNS names differ in each edition and have no grammar.

- requirement: An entry within a page states its @context.
  cite: ard#json-ld
  level: should
  unchecked: We read no HTML.

- requirement: An AI Catalog has a specVersion of the form Major.Minor.
  cite: ai-catalog#top-level
  level: must
  checks: [catalog.ai.spec-version]

- requirement: A host has a displayName.
  cite: ai-catalog#host
  level: must
  checks: [catalog.ai.host]

- requirement: Members that a specification does not define are allowed, though the schema of ARD 0.9 refuses them.
  cite: ard-0-9#schema
  level: may
  checks: [catalog.ai.ard-0-9]

- requirement: An entry has an identifier and a type, both strings.
  cite: ard#terms
  level: must
  checks: [catalog.entry.members]

- requirement: An ARD identifier is a urn:air whose publisher is a domain name.
  cite: ard#urn
  level: must
  checks: [catalog.ard.identifier]

- requirement: An AI Catalog identifier is a urn:air.
  cite: ai-catalog#entry
  level: should
  checks: [catalog.ai.identifier]

- requirement: The publisher in an identifier need not be the host that lists it.
  cite: ard#urn
  level: may
  checks: [catalog.entry.own-publisher]

- requirement: An ARD entry has a displayName.
  cite: ard#terms
  level: must
  checks: [catalog.ard.display-name]

- requirement: An ARD entry's type is a media type.
  cite: ard#terms
  level: must
  checks: [catalog.ard.media-type]

- requirement: A known type is used where one applies.
  cite: ai-catalog#entry
  level: should
  checks: [catalog.entry.current-type, catalog.ard.discovery-type]

- requirement: An entry has exactly one of url and data.
  cite: ard#value-or-reference
  level: must
  checks: [catalog.entry.content, catalog.ard.content, catalog.ai.content]

- requirement: An ARD entry has 2 to 5 representative queries.
  cite: ard#terms
  level: should
  checks: [catalog.ard.queries]

- requirement: An entry's optional members have their stated types.
  cite: ard#schema
  level: must
  checks: [catalog.entry.descriptions, catalog.ard.terms]

- requirement: An identifier, with its version if it has one, is unique in its catalog.
  cite: ai-catalog#versions
  level: must
  checks: [catalog.entry.unique]

- requirement: An entry's @id and identifier denote one resource.
  cite: ard#urn
  level: must
  checks: [catalog.ard.node-id]

- requirement: An entry's url serves the artifact, whose version is the entry's.
  cite: ai-catalog#entry
  level: should
  checks: [catalog.artifact.card-served, catalog.artifact.version]

- requirement: An artifact is served under the media type that its entry declares.
  cite: ai-catalog#entry
  level: should
  unchecked: The types of cards are not registered yet, and ARD says not to verify them strictly. Other artifacts are not fetched.

- requirement: A publisher has an identifier and a displayName.
  cite: ai-catalog#publisher
  level: must
  checks: [catalog.ai.publisher]

- requirement: The keys of extensions are URLs or reverse-DNS names.
  cite: ai-catalog#extensions
  level: must
  checks: [catalog.ai.extensions]

- requirement: A client limits the depth to which it follows nested catalogs.
  cite: ai-catalog#nesting
  level: should
  unchecked: It binds clients. A crawl follows them as links, within its caps.

- requirement: A trust manifest has an identity. Attestations have a type and a uri, and provenance a relation and a sourceId.
  cite: ard#trust
  level: must
  checks: [catalog.trust.shape]

- requirement: The identity's domain aligns with the publisher in the identifier.
  cite: ard#authority
  level: must
  checks: [catalog.trust.publisher, catalog.trust.exact-publisher]

- requirement: A trust manifest has a signature, an attestation, provenance or a trustSchema.
  cite: ai-catalog#validity
  level: must
  checks: [catalog.trust.evidence]

- requirement: A digest is an algorithm and lower-case hex, and is no shorter than SHA-256.
  cite: ai-catalog#digests
  level: must
  checks: [catalog.trust.digests]

- requirement: A trust manifest is stale once expiresAt has passed.
  cite: ai-catalog#manifest
  level: should
  checks: [catalog.trust.not-expired]

- requirement: A signed manifest has issuedAt, and a subject that repeats its entry and gives the artifact's digest.
  cite: ai-catalog#subject
  level: must
  checks: [catalog.signature.members, catalog.signature.subject, catalog.signature.digest]

- requirement: A signature is a detached compact JWS over the canonical manifest.
  cite: ai-catalog#signatures
  level: must
  checks: [catalog.signature.form]

- requirement: At the third level, an entry is signed with ES256, by an assertion key of its publisher's did:web.
  cite: ai-catalog#profile
  level: must
  checks: [catalog.signature.profile, catalog.signature.verifies]

- requirement: A catalog may have a signature of its own.
  cite: ai-catalog#top-level
  level: may
  unchecked: No rule says which key is to sign it.

- requirement: A registry answers POST /search, and GET /agents/<identifier>.
  cite: ard#search
  level: must
  unchecked: It binds registries, which are services apart from a catalog. An entry that names one is listed, and not queried.
