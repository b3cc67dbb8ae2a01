<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="assay" tests="207" failures="1" errors="0" skipped="119">
<testsuite name="harbour.test" tests="2" failures="0" errors="0" skipped="1" timestamp="2026-12-31T06:31:15">
<properties><property name="verdict" value="fail"/><property name="suite" value="1.1.0"/><property name="staging" value="true"/></properties>
<testcase classname="harbour.test" name="something is published and could be examined"/>
<testcase classname="harbour.test" name="every baseline entry still fails"><skipped message="not applicable"></skipped></testcase>
</testsuite>
<testsuite name="harbour.test duadp" tests="91" failures="0" errors="0" skipped="42" timestamp="2026-12-31T06:31:15">
<properties><property name="verdict" value="fail"/><property name="suite" value="1.1.0"/><property name="staging" value="true"/></properties>
<testcase classname="harbour.test duadp" name="duadp.dnssec.not-bogus: DNSSEC, where it is used, is not broken"/>
<testcase classname="harbour.test duadp" name="duadp.srv.target-address: Each SRV target has an address"/>
<testcase classname="harbour.test duadp" name="duadp.document.https: The document is reached over HTTPS alone"/>
<testcase classname="harbour.test duadp" name="duadp.document.reachable: An SRV target answers, with a valid certificate"/>
<testcase classname="harbour.test duadp" name="duadp.document.status: The document is served to anyone, with status 200"/>
<testcase classname="harbour.test duadp" name="duadp.document.parses: The document is JSON"/>
<testcase classname="harbour.test duadp" name="duadp.agent.fields: An agent has a name, capabilities and protocols"/>
<testcase classname="harbour.test duadp" name="duadp.agent.did: An agent has a DID"/>
<testcase classname="harbour.test duadp" name="duadp.agent.endpoint: An agent has an HTTPS endpoint"/>
<testcase classname="harbour.test duadp" name="duadp.agent.name-unique: No two agents share a name"/>
<testcase classname="harbour.test duadp" name="duadp.agent.did-unique: No two agents share a DID"/>
<testcase classname="harbour.test duadp" name="duadp.agent.rate-limit: An agent&#39;s rate limits are positive integers"/>
<testcase classname="harbour.test duadp" name="duadp.agent.version: An agent has a semantic version"/>
<testcase classname="harbour.test duadp" name="duadp.agent.status: An agent gives its status"/>
<testcase classname="harbour.test duadp" name="duadp.agent.known-protocols: An agent&#39;s protocols are known ones"/>
<testcase classname="harbour.test duadp" name="duadp.mesh.answers: A query gets a list of agents"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.asks-peers: With federate true, declared peers are asked"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.merges: A peer&#39;s results are merged into the reply"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.stays-local: With federate false, no peer is asked"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.depth-bounded: A query that goes round a loop of peers comes to an end"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.no-duplicates: No agent is in a reply twice"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.merges-duplicates: An agent that the node and a peer both return is listed once"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.merges-repeats: An agent that a peer returns twice is listed once"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.unproven-claim: A peer&#39;s unproven claim does not meet trust_minimum"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.slow-peer: A slow peer does not hold the reply"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.failing-peer: A failing peer does not break the reply"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.max-results: A reply holds no more than max_results"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.oversized-peer: An oversized reply from a peer is not passed on"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.canary.malformed-peer: A malformed reply from a peer does not break the reply"><skipped message="runs only with --canary"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.dnssec.secure: The SRV and TXT answers are signed with DNSSEC"/>
<testcase classname="harbour.test duadp" name="duadp.dnssec.not-denied: A signed zone does not deny the record that it serves"/>
<testcase classname="harbour.test duadp" name="duadp.srv.present: An SRV record announces the domain"/>
<testcase classname="harbour.test duadp" name="duadp.srv.backs-url: A document that is audited by URL has DNS behind it"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.srv.target-not-alias: No SRV target is a CNAME"/>
<testcase classname="harbour.test duadp" name="duadp.srv.targets-agree: Every SRV target serves the same agents"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.txt.version: A TXT record beside the SRV starts with v=ossa1"/>
<testcase classname="harbour.test duadp" name="duadp.document.shape: The document gives its version, its organization and its agents"/>
<testcase classname="harbour.test duadp" name="duadp.txt.capabilities: The TXT record hints only at capabilities that the document has"/>
<testcase classname="harbour.test duadp" name="duadp.txt.trust: The TXT record claims no more trust than some agent proves"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.txt.no-secrets: A TXT record holds no secret"/>
<testcase classname="harbour.test duadp" name="duadp.document.no-bom: The document has no byte order mark"/>
<testcase classname="harbour.test duadp" name="duadp.document.media-type: The document is served as application/json"/>
<testcase classname="harbour.test duadp" name="duadp.document.unique-keys: No object in the document repeats a key"/>
<testcase classname="harbour.test duadp" name="duadp.document.no-secrets: The document holds no secret"/>
<testcase classname="harbour.test duadp" name="duadp.document.same-everywhere: Every address of the host serves the same document"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.document.certificate-lifetime: The certificate is not about to expire"/>
<testcase classname="harbour.test duadp" name="duadp.document.not-empty: The document lists an agent"/>
<testcase classname="harbour.test duadp" name="duadp.federation.peers: Peers are absolute HTTPS URLs"/>
<testcase classname="harbour.test duadp" name="duadp.federation.trust-level: The federation&#39;s trust level is a tier"/>
<testcase classname="harbour.test duadp" name="duadp.peer.distinct: No peer is listed twice"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.peer.not-self: The node is not its own peer"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.peer.serves-document: Each peer serves a document"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.manifest.parses: An OSSA manifest is YAML"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.manifest.shape: An OSSA manifest&#39;s discovery section has the right types"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.manifest.members: An OSSA manifest says whether discovery is on, and has no unknown members"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.manifest.agrees: The published entry agrees with the OSSA manifest"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.offered: A node with peers takes mesh queries"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.answers-federated: A federated query gets a list of agents"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.capability: Every result has the capability"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.trust-minimum: Every result meets trust_minimum"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.protocols: Every result offers one of the protocols"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.ranked: Higher tiers come first"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.finds-own: The node&#39;s own active agents are found"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.no-secrets: A reply holds no secret"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.no-relayed-secrets: A federated reply holds no secret"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.claims-stand: No result meets trust_minimum by a claim that is disproved"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.peer-results-match: Results from peers match the query"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.as-published: Results agree with what their publishers list"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.refuses-malformed: A malformed query gets 4xx"><skipped message="mesh queries were off, as with --no-queries"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.rate-limited: A flood gets 429"><skipped message="runs only with --probe-limits"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.mesh.retry-after: A 429 says when to come back"><skipped message="runs only with --probe-limits"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.trust.level: A trust claim names a known tier"/>
<testcase classname="harbour.test duadp" name="duadp.badge.present: An entry that claims audited shows a badge"/>
<testcase classname="harbour.test duadp" name="duadp.badge.readable: Each item of badges leads to a credential"/>
<testcase classname="harbour.test duadp" name="duadp.badge.authentic: A badge is signed by its issuer"/>
<testcase classname="harbour.test duadp" name="duadp.badge.subject: A badge was issued for this agent at this domain"/>
<testcase classname="harbour.test duadp" name="duadp.badge.current: A badge is in date, not revoked, and covers the entry as it stands"/>
<testcase classname="harbour.test duadp" name="duadp.badge.supported: A badge follows from the signed report that it names"/>
<testcase classname="harbour.test duadp" name="duadp.badge.others-valid: A badge that no claim rests on is valid too"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.badge.recognised: A badge is from a recognised third party"/>
<testcase classname="harbour.test duadp" name="duadp.badge.not-ending: A badge has more than 21 days left"/>
<testcase classname="harbour.test duadp" name="duadp.trust.identity: A trust claim is about the agent that makes it"/>
<testcase classname="harbour.test duadp" name="duadp.trust.complete: A trust claim gives its level and identity, and lists its badges"/>
<testcase classname="harbour.test duadp" name="duadp.trust.badge-url: An agent&#39;s trust_badge resolves"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test duadp" name="duadp.trust.no-secrets: No secret is published in a key, DID or trust_badge document"/>
<testcase classname="harbour.test duadp" name="duadp.attestation.present: An agent that claims org-verified or more has an attestation"/>
<testcase classname="harbour.test duadp" name="duadp.attestation.fields: An attestation has an issuer, an Ed25519 signature and its dates"/>
<testcase classname="harbour.test duadp" name="duadp.attestation.issued: An attestation is not dated in the future"/>
<testcase classname="harbour.test duadp" name="duadp.attestation.current: An attestation has not expired"/>
<testcase classname="harbour.test duadp" name="duadp.attestation.lifetime: An attestation has more than 30 days left"/>
<testcase classname="harbour.test duadp" name="duadp.attestation.signature: An attestation is signed by a root key of the domain"/>
</testsuite>
<testsuite name="harbour.test agentroot" tests="66" failures="1" errors="0" skipped="28" timestamp="2026-12-31T06:31:15">
<properties><property name="verdict" value="fail"/><property name="suite" value="1.1.0"/><property name="staging" value="true"/></properties>
<testcase classname="harbour.test agentroot" name="agentroot.badge.present: An entry that claims audited shows a badge"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.badge.readable: An entry&#39;s trust_badge and badges resolve"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.badge.valid: An entry&#39;s badge is authentic, current, its own, and follows from its report"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.badge.recognised: A badge is from a recognised third party"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.badge.not-ending: A badge has more than 21 days left"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.dnssec.not-bogus: DNSSEC, where it is used, is not broken"/>
<testcase classname="harbour.test agentroot" name="agentroot.dnssec.secure: The TXT record is signed with DNSSEC"/>
<testcase classname="harbour.test agentroot" name="agentroot.dnssec.not-denied: A signed zone does not deny the record that it serves"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.present: A TXT record announces the domain"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.backs-url: A zone file that is audited by URL has DNS behind it"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.txt.version: The record starts with v=ar1"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.fields: Fields are key=value, divided by spaces"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.mode: The record points to a zone file or describes something itself"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.one-source: The records do not leave clients to choose"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.pointer-location: The pointer leads to the domain&#39;s well-known path"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.manifest-key: The pointer uses manifest="/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.plain-spelling: The record is spelt so that all clients read it alike"/>
<testcase classname="harbour.test agentroot" name="agentroot.txt.no-secrets: A TXT record holds no secret"/>
<testcase classname="harbour.test agentroot" name="agentroot.inline.endpoint: An inline agent or A2A record has an endpoint"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.mcp-transport: An inline MCP record names its transport"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.mcp-endpoint: An inline record of a remote MCP server has an endpoint"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.skill-source: An inline skill says where it is"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.skill-member: An inline skill gives its place under a documented key"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.built-in-type: An inline record has a built-in type"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.name: An inline agent, MCP or A2A record has a name"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.urls-https: URLs in an inline record use TLS"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.inline.agent-protocol: An inline agent&#39;s protocol is a known one"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.zone.https: The zone file is at an HTTPS URL that needs no credentials"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.reachable: The zone file&#39;s host answers, with a valid certificate"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.status: The zone file is served with status 200"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.size: The zone file is at most 1 MB"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.parses: The zone file is JSON"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.base-fields: A record has a type, an id, a name and a description"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.id-format: An id uses lower-case letters, digits and hyphens"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.id-unique: No two records share an id"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.described: A record&#39;s name and description say something"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.type-spelling: A built-in type is spelt exactly"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.built-in-type: A record has a built-in type"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.urls-https: URLs in a record use TLS"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.hints: Optional hints have their documented values"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.agent-endpoint: An agent record has an endpoint"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.agent-protocol: An agent&#39;s protocol is a known one"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.mcp-transport: An MCP record names its transport"><failure message="&quot;transport&quot; is not one of &quot;sse&quot;, &quot;streamable-http&quot;, &quot;stdio&quot; (entry &quot;glossary&quot;)">problem   &quot;transport&quot; is not one of &quot;sse&quot;, &quot;streamable-http&quot;, &quot;stdio&quot;
entry     &quot;glossary&quot;
where     https://harbour.test/.well-known/agentroot.json#/records/0/transport (line 10)
found     &quot;websocket&quot;
expected  one of &quot;sse&quot;, &quot;streamable-http&quot;, &quot;stdio&quot;
fix       Set &quot;transport&quot; to streamable-http, sse or stdio.
rule      AgentRoot documentation, Record types https://www.agentroot.io/docs/protocol/records</failure></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.mcp-endpoint: A remote MCP server has an endpoint"><skipped message="blocked by agentroot.record.mcp-transport"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.mcp-install: A local MCP server says how to run it"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.mcp-tools: Listed MCP tools have a name and a description"/>
<testcase classname="harbour.test agentroot" name="agentroot.record.skill-source: A skill record says where its skills are"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.skill-member: A skill record gives its place under a documented member"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.skill-items: Listed skills are complete"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.a2a-endpoint: An A2A record has an endpoint"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.payment-endpoint: A payment record has an endpoint"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.record.searchable: A record lists what it can do"><skipped message="suggestion: &quot;tools&quot; is missing (entry &quot;glossary&quot;)">problem   &quot;tools&quot; is missing
entry     &quot;glossary&quot;
where     https://harbour.test/.well-known/agentroot.json#/records/0/tools (line 4)
found     only &quot;type&quot;, &quot;id&quot;, &quot;name&quot;, &quot;description&quot;, &quot;endpoint&quot;, &quot;transport&quot;
fix       List &quot;capabilities&quot; for an agent or A2A record, &quot;protocol&quot; for an agent, and &quot;tools&quot; for an MCP server.
rule      Doma documentation, AgentRoot, Overview https://docs.doma.xyz/agentic-commerce/agentroot</skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.zone.no-bom: The zone file has no byte order mark"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.media-type: The zone file is served as application/json"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.unique-keys: No object in the zone file repeats a key"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.no-secrets: The zone file holds no secret"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.same-everywhere: Every address of the host serves the same document"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.zone.certificate-lifetime: The certificate is not about to expire"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.shape: The zone file has a domain and an array of records"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.domain-matches: The zone file names the domain that points to it"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.served-by-domain: The zone file is served by the domain that it names"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.record-count: The zone file has at most 100 records"/>
<testcase classname="harbour.test agentroot" name="agentroot.zone.not-empty: The zone file lists something"/>
<testcase classname="harbour.test agentroot" name="agentroot.subdomain.list: Subdomain hints are an array of strings"/>
<testcase classname="harbour.test agentroot" name="agentroot.subdomain.label: A subdomain hint is a label, not a host name"><skipped message="not applicable"></skipped></testcase>
<testcase classname="harbour.test agentroot" name="agentroot.subdomain.announced: A hinted subdomain has its own TXT record"><skipped message="not applicable"></skipped></testcase>
</testsuite>
<testsuite name="harbour.test endpoints" tests="48" failures="0" errors="0" skipped="48" timestamp="2026-12-31T06:31:15">
<properties><property name="verdict" value="fail"/><property name="suite" value="1.1.0"/><property name="staging" value="true"/></properties>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.address: The A2A endpoint is an HTTPS URL that other hosts can reach"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.card-found: The agent serves a card"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.card-path: The card is not only at the older path"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.card-no-bom: The card has no byte order mark"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.card-fields: The card has the fields that every edition of A2A requires"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.card-v0-3: A 0.3 card gives its URL and protocol version"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.card-v1: A 1.0 card lists its interfaces, and leaves no required list empty"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.security-v0-3: A 0.3 card writes its security schemes and requirements as 0.3 has them"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.security-v1: A 1.0 card writes its security schemes and requirements as 1.0 has them"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.binding-name: Each binding in the card has a name that clients know"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.interface-address: Each address in the card uses TLS, and other hosts can reach it"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.card-lists-endpoint: A card that is found at the origin, or that the record names, lists the declared endpoint"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.interface-binding: Each address in the card answers in its declared binding"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.signature-header: Each signature of the card is a JWS that names its algorithm and key"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.signature-verifies: Each signature of the card verifies with a key from its key set"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.a2a.signature-form: The card is signed in the canonical form that A2A specifies"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.address: The MCP endpoint is an HTTPS URL that other hosts can reach"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.reachable: The MCP endpoint&#39;s host answers over HTTPS"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.protocol: The endpoint speaks MCP"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.discover-result: The result of server/discover gives versions and capabilities"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.initialize-result: The result of initialize gives a version, capabilities and the name of the server"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.initialized: The server accepts notifications/initialized"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.session-id: A session id is visible ASCII"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.session-end: The server ends a session on DELETE, or says that it does not"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.declared-transport: The server speaks the transport that its entry declares"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.current-transport: The server speaks Streamable HTTP"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.tool-list: The tools can be listed, to the last page"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.tool-pages: Each page of tools is a reply that clients accept"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.tool-fields: Each tool has a name and an input schema, and its members have their specified types"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.tool-schemas: Up to 2025-11-25, each tool&#39;s schemas describe objects, property by property"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.output-schema: Each tool&#39;s output schema compiles"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.header-parameters: Each argument that a tool wants as a header can be sent as one"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.declared-tools: The server lists every tool that its entry declares"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.auth-metadata: A server that uses OAuth serves its protected resource metadata"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.auth-servers: The metadata names the resource and an authorisation server"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.mcp.auth-resource: The metadata is for this endpoint"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.address: Each index and skill file is at an HTTPS URL that other hosts can reach"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.served: Each index and skill file is served, and an index is JSON"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.no-bom: No index or SKILL.md has a byte order mark"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.index-shape: The index is an object with a list of skills"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.index-entry: Each entry of the index leads to a skill, in a known form"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.index-urls: Each entry of the index has an absolute URL, as the AgentRoot CLI needs"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.digest: Each file has the digest that its index gives"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.front-matter: Each SKILL.md opens with YAML front matter"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.required-fields: Each skill has a valid name and description"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.optional-fields: A skill&#39;s optional fields have their specified types"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.name-matches: Each skill has the name under which it is listed or filed"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
<testcase classname="harbour.test endpoints" name="endpoints.skills.length: Each SKILL.md is at most 500 lines long"><skipped message="endpoint probes were off, as with --no-endpoints"></skipped></testcase>
</testsuite>
</testsuites>
