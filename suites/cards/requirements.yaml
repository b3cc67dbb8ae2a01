# The levels are the sources' own. Caching, CORS, media types and what lies behind a document only warn.
- requirement: A card or index at its well-known path is JSON, served over HTTPS.
  cite: mcp-server-card#transport
  level: must
  checks: [cards.file.https, cards.file.reachable, cards.file.status, cards.file.parses]
- requirement: JSON that is sent over a network has no byte order mark.
  cite: rfc8259#encoding
  level: must
  checks: [cards.file.no-bom]
- requirement: The names in a JSON object are unique.
  cite: rfc8259#objects
  level: should
  checks: [cards.file.unique-keys]
- requirement: A domain announces a card or index by serving it at the well-known path.
  cite: a2a#well-known
  level: should
  checks: [cards.file.well-known]
- requirement: A client gets the same document at whichever address of the host it picks.
  cite: rfc9110#https-origins
  level: should
  checks: [cards.file.same-everywhere]
- requirement: The certificate is renewed before it expires.
  cite: rfc5280#validity
  level: should
  checks: [cards.file.certificate-lifetime]

- requirement: An A2A server offers a card.
  cite: a2a#discovery
  level: must
  unchecked: The well-known path is one of three ways to offer it, so its absence there is no fault.
- requirement: What the well-known path returns is an agent card, with the members that its edition requires.
  cite: a2a#well-known
  level: must
  checks: [cards.a2a.fields, cards.a2a.v0-3, cards.a2a.v1, cards.a2a.security-v0-3, cards.a2a.security-v1]
- requirement: What a card says in the words of the other edition, it also says in its own.
  cite: a2a#card
  level: should
  checks: [cards.a2a.mixed-v0-3, cards.a2a.mixed-v1, cards.a2a.mixed-security-v0-3, cards.a2a.mixed-security-v1]
- requirement: A binding is JSONRPC, GRPC or HTTP+JSON, or else a custom one that is named by a URI.
  cite: a2a#bindings
  level: should
  checks: [cards.a2a.binding-name]
- requirement: A card's signature is a JWS whose protected header has alg and kid.
  cite: a2a#signing
  level: must
  checks: [cards.a2a.signature-header]
- requirement: A card's signatures verify, and its addresses are public and serve their bindings.
  cite: a2a#interfaces
  level: must
  unchecked: The endpoint probes test these, under endpoints.a2a, and only warn.
- requirement: A card lists every binding of its agent, best first.
  cite: a2a#interfaces
  level: should
  unchecked: Neither a binding that is left out nor a preference can be seen from outside.
- requirement: A card holds no credentials.
  cite: a2a#well-known
  level: should
  checks: [cards.file.no-secrets]
- requirement: A card is served with a max-age and an ETag.
  cite: a2a#caching
  level: should
  checks: [cards.serving.card-caching]

- requirement: A server card has the v1 $schema, a namespaced name, a short description, and a version that is no range.
  cite: mcp-server-card#schema
  level: must
  checks: [cards.mcp.fields, cards.mcp.current]
- requirement: Its version is semantic.
  cite: mcp-server-card#schema
  level: should
  checks: [cards.mcp.semantic-version]
- requirement: Each of its remotes has a transport and a URL, and each header a name.
  cite: mcp-server-card#schema
  level: must
  checks: [cards.mcp.remotes]
- requirement: It holds no credentials or private endpoints.
  cite: mcp-server-card#disclosure
  level: must
  checks: [cards.mcp.no-secrets, cards.mcp.no-private-endpoint]
- requirement: CORS allows any origin, and exposes ETag.
  cite: mcp-server-card#cors
  level: must
  checks: [cards.serving.cors]
- requirement: CORS allows GET, and the headers Content-Type and If-None-Match.
  cite: mcp-server-card#cors
  level: must
  unchecked: Only the reply to a preflight shows these, and an audit sends no OPTIONS.
- requirement: It is served with Cache-Control and an ETag, and If-None-Match is honoured.
  cite: mcp-server-card#caching
  level: should
  checks: [cards.serving.card-caching, cards.serving.not-modified]
- requirement: It is served as application/mcp-server-card+json.
  cite: mcp-server-card#location
  level: should
  checks: [cards.file.media-type]
- requirement: Its name, version, transports and protocol versions agree with the live server.
  cite: mcp-server-card#consistency
  level: should
  unchecked: >-
    The endpoint probes compare the transports, under endpoints.mcp. They speak one revision with a server, and do not
    compare what it calls itself.

- requirement: A skills index is an object with a list of skills.
  cite: skills-discovery#index
  level: must
  checks: [cards.skills.shape]
- requirement: It has a $schema. Without one it is read as 0.1, and with an unknown one it is not read.
  cite: skills-discovery#versioning
  level: must
  checks: [cards.skills.schema, cards.skills.current, cards.skills.earlier-entry]
- requirement: Each entry has a name, a type, a description of up to 1,024 characters, a URL and a SHA-256 digest.
  cite: skills-discovery#index
  level: must
  checks: [cards.skills.entry, cards.skills.name]
- requirement: Clients can install each entry, as it has a known type and a name of its own.
  cite: skills-discovery#index
  level: should
  checks: [cards.skills.known-type, cards.skills.unique-name]
- requirement: A digest is that of the file's bytes, and a SKILL.md is a valid skill.
  cite: skills-discovery#digests
  level: must
  unchecked: The endpoint probes test these, under endpoints.skills, and only warn.
- requirement: An entry's description is that of the skill's front matter.
  cite: skills-discovery#index
  level: should
  unchecked: The probes compare a skill's name and digest with its entry, and not its prose.
- requirement: An archive is a .tar.gz or .zip with SKILL.md at its root, and no path or link that leads out of it.
  cite: skills-discovery#archives
  level: must
  unchecked: Archives are fetched for their digests, and never unpacked.
- requirement: The index is served as application/json.
  cite: skills-discovery#http
  level: must
  checks: [cards.file.media-type]
- requirement: A SKILL.md or archive has its own media type, and HEAD works as GET does.
  cite: skills-discovery#http
  level: must
  unchecked: The digest decides whether a file is the right one, and an audit sends no HEAD.
- requirement: A file that does not exist gives 404.
  cite: skills-discovery#http
  level: must
  checks: [cards.serving.missing-skill]
- requirement: The index is served with Cache-Control.
  cite: skills-discovery#http
  level: should
  checks: [cards.serving.index-caching]
