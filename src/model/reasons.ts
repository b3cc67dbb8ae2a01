/** Whose trouble an inconclusive finding probably is. `ours` is this machine, its network, or a limit of this tool. */
export type Trouble = 'ours' | 'publisher' | 'third-party' | 'unknown';

export interface Advice {
  trouble: Trouble;
  nextStep: string;
}

/** What the code asks of a reason. */
export const REASON_CLASSES = {
  failure: 'A request got no reply. The evidence records it under this code.',
  'publisher-fault': 'A failure that fails a check. Any other failure could be our own, and is inconclusive.',
  silence: 'Nothing came back that says what is published, and the cause may be on our side.',
  broken: 'The server is out of order. A crawl counts this, and a silence, as unreachable.',
  'cut-short': 'This tool stopped at one of its limits, so a document may be there.',
  refusal: "The site's owner keeps the crawler out, so the target is excluded.",
  transient: 'A crawl tries an absent target again.',
  lasting: 'Another try would meet the same, so a crawl makes none.',
  gone: 'There is no document, or no host, where one should be.',
  locked: 'The document is not public.',
  damaged: 'The server gave something that is meant as the document, however broken.',
  'proof-missing': 'A DNSSEC record did not arrive, and the resolver may have stripped it.',
  'left-out': 'An option of the run left the check out.',
};

type ReasonClass = keyof typeof REASON_CLASSES;

/** Every reason code of this release. Codes are stable, and `docs/reasons.md` is written from these tables. */
const MEANINGS = {
  // Connections
  'no-address': ['The host has no address in DNS.', 'failure', 'publisher-fault', 'broken', 'gone'],
  'certificate-expired': ['The certificate has expired.', 'failure', 'publisher-fault', 'broken'],
  'certificate-name-mismatch': ['The certificate names another host.', 'failure', 'publisher-fault', 'broken'],
  'certificate-chain-incomplete': ['The chain lacks an issuer.', 'failure', 'publisher-fault', 'broken'],
  'certificate-untrusted': ['The certificate is not trusted.', 'failure', 'publisher-fault', 'broken'],
  'tls-handshake': ['The server does not speak TLS, or refuses the handshake.', 'failure', 'publisher-fault', 'broken'],
  'bad-http': ['The reply is not valid HTTP.', 'failure', 'publisher-fault', 'broken'],
  'bad-compression': ['The body is not compressed as its header says.', 'failure', 'publisher-fault', 'damaged'],
  'certificate-not-yet-valid': ['The certificate is valid only from a later date.'],
  'address-refuses': ['One address of a host refuses connections, while another serves the document.'],
  'content-differs': ['Two addresses of a host serve different content.'],
  'unreachable-address': ['The address is one that other hosts cannot reach, such as localhost.'],
  timeout: ['No reply came in time.', 'failure', 'silence'],
  'connection-refused': ['Nothing accepted the connection.', 'failure', 'silence'],
  'connection-lost': ['The connection ended before the reply did.', 'failure', 'silence'],
  'network-error': ['This machine could not make the connection.', 'failure', 'silence', 'transient'],
  'out-of-files': ['This machine had no file descriptor left for the connection.', 'failure', 'silence', 'transient'],
  'clock-in-doubt': ["Servers disagree with this machine's clock, and are too few to tell which is wrong."],
  'proxy-failed': [
    'The proxy could not be reached, or opened no tunnel to the server.',
    'failure',
    'silence',
    'transient',
  ],
  'private-address': [
    'The address is not public, so this tool did not connect to it.',
    'failure',
    'silence',
    'lasting',
  ],
  'credential-withheld': ['A redirect leads to another origin, where this tool sends no credential.', 'failure'],
  'plain-http': ['The URL is plain HTTP, which this tool does not speak.'],

  // DNS
  'no-record': ['DNS has no record at the name where the protocol looks.'],
  'target-is-alias': ['The target of an SRV record is a CNAME.'],
  'not-a-host-name': ['The target of an SRV record is an address or a URL.'],
  unsigned: ['The zone is not signed: its parent has no DS record for it.'],
  'unsupported-algorithm': ['The zone is signed only with algorithms or digests that this tool does not validate.'],
  'no-anchor': ['No trust anchor covers the name.'],
  'impossible-name': ['The name cannot exist in DNS.'],
  'opt-out': ['The name falls in an NSEC3 opt-out span, which proves nothing.'],
  'nsec3-iterations': ['The zone uses so many NSEC3 iterations that it counts as unsigned.'],
  'dnskey-missing': ['The zone has a DS record but no DNSKEY.', 'proof-missing'],
  'signature-missing': ['A DNS record or a resource that must be signed has no signature.', 'proof-missing'],
  'denial-missing': ['Nothing signed proves that a name or a record does not exist.', 'proof-missing'],
  'ds-mismatch': ['No DNSKEY of the zone matches its DS record.'],
  'key-missing': ['A record is signed by no key that the chain of trust leads to.'],
  'signature-expired': ['The signature on a DNS record has expired.'],
  'signature-early': ['The signature on a DNS record is not valid yet.'],
  'signature-invalid': ['The signature on a DNS record does not match the record.'],
  'address-bogus': ['DNSSEC is broken for the address of a host.'],
  'denied-by-nsec': ['The zone serves a record, and also signs a proof that it does not exist.'],
  'dns-unanswered': ['No resolver gave an answer.', 'failure', 'silence', 'transient'],
  'dns-refused': ['The resolver gave an error for a record in the chain of trust.'],
  'rcode-mismatch': ["The resolver's reply disagrees with the signed proof in it."],
  'resolver-lacks-dnssec': ['The resolver passes on no DNSSEC records.'],
  'dnssec-undecided': ['It is not known whether DNSSEC vouches for a key.'],

  // Replies that say nothing of what is published
  'blocked-everywhere': [
    'The site answers 403 at every path that we tried, as a CDN or firewall does to a client that it blocks.',
    'silence',
  ],
  'bot-challenge': ['A filter in front of the site answered with a challenge for browsers.', 'silence'],
  'rate-limited': ['The server asked us to slow down.', 'silence', 'transient'],
  unavailable: ['The server, or a gateway in front of it, is out of service for now.', 'silence'],
  'needs-credentials': ['The list is not public.', 'locked'],
  'no-answer': ['A query that this check rests on got no usable answer.'],

  // Documents
  'not-found': ['Nothing is served at the URL.', 'gone'],
  'server-error': ['The server failed, with a status of 500 or above.', 'broken'],
  'unexpected-status': ['The reply has a status that the protocol does not give there.', 'gone'],
  'redirect-loop': ['The redirects go round in a loop.', 'gone'],
  'sent-elsewhere': [
    'The path redirects to a page of another site, as at a parked domain. A crawl does not follow that.',
    'failure',
    'publisher-fault',
    'gone',
  ],
  'html-page': ['An HTML page is served in place of the document, probably by a catch-all route.', 'gone'],
  'empty-body': ['The body or the file is empty.', 'gone'],
  'too-large': ['The document is larger than the protocol allows.', 'damaged'],
  'not-utf8': ['The document is not UTF-8 text.', 'damaged'],
  'invalid-json': ['The document is not JSON.', 'damaged'],
  'invalid-yaml': ['The document is not YAML.'],
  'byte-order-mark': ['The document starts with a byte order mark.'],
  'duplicate-key': ['An object or a record gives one key twice.'],
  'wrong-media-type': ['The reply has the wrong Content-Type.'],
  'other-json': ['The reply is JSON, but not the kind of document that belongs there.'],
  'other-profile': ['The document at the URL belongs to another protocol.'],
  'serves-another-domain': ['The host serves the document of another domain.'],
  'not-offered': ['Something is not offered: the publisher says so, or declares it and does not serve it.'],
  'domain-mismatch': ['The document names a domain other than the one that it belongs to.'],
  'other-host': ['The document is served by a host other than its domain.'],
  'secret-published': ['A private key or a token is published.'],

  // Values
  missing: ['A required member or field is missing.'],
  'wrong-type': ['A value has the wrong JSON type.'],
  'wrong-value': ['A value is not one of those allowed.'],
  'bad-format': ['A text does not have the required format.'],
  'out-of-range': ['A number, a length or a count is outside its bounds.'],
  'no-allowed-form': ['A value has none of the forms that are allowed.'],
  'not-allowed': ['A member or a value is not allowed there.'],
  invalid: ['A value breaks its schema in some other way.'],
  duplicate: ['Something that must be unique appears twice.'],
  mismatch: ['Two values that must agree do not.'],
  'not-a-subset': ['A list has items that the list which it draws on lacks.'],
  'none-found': ['The check requires at least one subject, and there is none.'],
  blank: ['A text that should describe something is empty.'],
  'too-long': ['A file is longer than is advised.'],
  placeholder: ['A placeholder from an example was left in.'],
  'not-a-web-url': ['A value is not an absolute HTTPS URL.'],
  'credentials-in-url': ['A URL has a user name or a password in it.'],
  expired: ['A certificate, an attestation or a badge has expired.'],
  'expires-soon': ['A certificate, a signature or an attestation is about to expire.'],
  'not-yet-valid': ['An attestation or a badge is valid only from a later date.'],

  // TXT records
  'wrong-name': ['The record has a name at which no client looks.'],
  'wrong-version': ['The record does not start with the version tag of its protocol.'],
  'unknown-version': ['The version tag names a version that does not exist.'],
  'older-dialect': ["The version tag is that of the protocol's former name."],
  'version-not-first': ['The version tag is not the first field.'],
  'wrong-separator': ['The fields are divided by the wrong character.'],
  'missing-space': ['The strings of the record join with no space between two fields.'],
  'leading-space': ['The value starts with a space.'],
  'invisible-character': ['An invisible character was pasted into the value.'],
  quoted: ['Quotes were pasted into the value.'],
  'zone-line': ['A whole line of a zone file was pasted as the value.'],
  'stray-word': ['A word in the record is not a key=value field.'],
  'raw-space': ['A value has a space in it, where "+" belongs.'],
  'backslash-space': ['A value escapes a space with a backslash.'],
  'key-case': ['A key is not in lower case.'],
  'repeated-key': ['A key is given twice, and the first is used.'],
  'deprecated-key': ['A key has been replaced by a newer name.'],
  'no-mode': ['The record neither points to a document nor describes an entry.'],
  'several-pointers': ['Several records point to different documents.'],
  'pointer-beside-inline': ['One record points to a document, while others describe entries.'],
  'not-well-known': ['The record points somewhere other than the well-known path.'],
  'custom-type': ['An entry has a custom type, which the hosted registry refuses.'],
  'unknown-capability': ['A hint in the record names a capability that no agent has.'],
  'unknown-tier': ['The record names a tier that does not exist.'],
  overclaimed: ['The record claims a higher tier than any agent proves.'],
  'not-a-label': ['A hint that must be one DNS label is not.'],

  // Manifests and registries
  'not-listed': ['An agent or a peer is missing from the list that should hold it.'],
  'listed-but-disabled': ['An agent is published, though its manifest disables it.'],
  differs: ["A published entry differs from the agent's manifest."],
  'agents-differ': ['Two registries of one domain list different agents.'],
  'own-peer': ['A node lists itself as a peer.'],

  // Crawls
  'robots-disallow': ["The site's robots.txt keeps this crawler out.", 'failure', 'refusal', 'lasting'],
  'robots-unreachable': ['robots.txt could not be read, so a crawler may fetch nothing.', 'failure', 'silence'],
  'opted-out': ['The host is on the list given with --exclude.', 'failure', 'refusal', 'lasting'],
  'asked-to-wait': ['The server has asked to be left alone for a while.', 'failure', 'silence', 'transient'],

  // This tool
  'needs-opt-in': ['The check runs only with a flag that was not given.', 'left-out'],
  'not-selected': ['The check was left out by --only or --skip.', 'left-out'],
  'badge-pending': ['The badge is one that this audit is to decide on, so it was not read.', 'left-out'],
  'needs-token': ['The check needs a write token that was not set.'],
  'url-target': ['The check is about DNS, and the target is a URL.'],
  'other-domain': ['The request would go to a host outside the audited domain, so it was not sent.'],
  'would-write': ['The request might change something on the server, so it was not sent.'],
  'limit-exceeded': ['Something is past a limit of this tool.', 'failure', 'cut-short', 'lasting'],
  'too-many-redirects': ['The redirects go on for longer than this tool follows them.', 'cut-short', 'lasting'],
  preview: ['A preview cannot show it. Audit the domain once it is deployed.', 'failure', 'left-out'],
  'source-unreadable': ['The folder or the dev server of a preview could not be read.', 'failure', 'silence'],
  offline: ['It needs the network, which this run does not use.', 'failure'],
  'not-recorded': ["A replay needs an exchange that the report's evidence lacks.", 'failure'],
  'internal-error': ['This tool has a bug.'],
  blocked: ['A check that this one needs could not be decided, and is hidden.'],

  // Keys, attestations and badges
  'malformed-did': ['A value is not a well-formed DID.'],
  'did-mismatch': ['A DID document has the id of another DID.'],
  'legacy-did-document': ['A DID document has a form from before DID 1.0.'],
  'unknown-method': ['A DID document refers to a verification method that it does not have.'],
  'other-controller': ['A DID is not controlled by the node that lists it.'],
  'other-manifest': ["The service in a node's DID document leads to another manifest."],
  'no-key': ['No usable key is published.'],
  'no-root-key': ['The domain publishes no root key that counts.'],
  'malformed-key': ['A key is not a well-formed Ed25519 key.'],
  'small-order-key': ['A key has small order, so anyone can sign for it.'],
  'private-key-published': ['A key is published with its private half.'],
  'not-a-whole-key': ['A TLSA record does not hold a whole public key.'],
  'unsigned-key': ['A key in DNS proves nothing, as DNSSEC does not vouch for it.'],
  'key-not-listed': ["The signer's DID document does not list the key for assertions."],
  'key-not-published': ['The key given beside a signature is not one that the signer publishes.'],
  'wrong-key-purpose': ['The key that signed is not listed under "assertionMethod".'],
  'not-signed': ['The document has no proof.'],
  'malformed-proof': ['A proof does not have the form that its cryptosuite requires.'],
  'bad-signature': ['A signature does not verify.'],
  'no-canonical-form': ['What is signed has no canonical form under RFC 8785.'],
  altered: ['A signed document holds something that cannot be what was signed.'],
  'file-differs': ['A file is not the one whose digest was signed.'],
  'wrong-hash': ['A stated hash is not that of the resource.'],
  'no-signer': ['A signature names no DID to take the key from.'],
  'other-signer': ["The key belongs to a DID other than the signer's."],
  'wrong-signer': ['A resource is signed by a DID other than the one that it names as signer.'],
  'anonymous-signer': ['The signer is a bare key, which ties it to no domain.'],
  'claim-disproved': ['An agent claims a tier that its attestations cannot support.'],
  'no-badge': ['An agent claims to be audited, but shows no badge.'],
  'no-credential': ['An audit attestation neither holds a badge nor links to one.'],
  'not-a-badge': ['The document is not a badge.'],
  'malformed-badge': ['A badge does not have the required form.'],
  'issuer-mismatch': ['A badge is signed by someone other than its issuer.'],
  'unrecognised-issuer': ['The issuer is not one that --auditor names.'],
  'self-issued': ['The publisher issued the badge to itself.'],
  'staging-badge': ['The badge comes from a staging run, and counts only in another.'],
  borrowed: ['The badge was issued for another domain, profile or agent.'],
  'grounds-unconfirmed': ['An entry is as it was audited, but could not earn a badge today.'],
  'entry-changed': ['The entry has changed since its badge was issued.'],
  'lasts-too-long': ['The badge would last longer than any badge may.'],
  revoked: ['The issuer has revoked the badge.'],
  'another-list': ['The status list is not the one that the issuer made for its URL.'],
  'not-a-report': ['The document is JSON, but not a report.'],
  'malformed-report': ['A report does not have the required form.'],
  'report-replaced': ['The report is not the one that the badge was issued on.'],
  'unsupported-by-report': ['The report does not bear out what the badge says.'],
  'not-reproduced': ["A replay of a report's evidence does not give its results."],
  'unsupported-key': ['This tool does not read that kind of key.'],
  'unsupported-did-method': ['This tool does not resolve that DID method.'],
  'unknown-algorithm': ['This tool does not verify that algorithm.'],
  'unknown-extension': ['A signature has a critical extension that this tool does not know.'],
  'no-key-set': ['A signature does not say where its key is.'],
  'clocks-differ': ["A proof is dated far from this machine's time, and either clock may be wrong."],
  'root-key-unobserved': ['A place that may hold the root key could not be read.'],
  'target-outside-domain': ['A key is on a host outside the domain, and DNSSEC may or may not vouch for that host.'],
  'undeclared-format': ['An attestation does not verify, and does not say which bytes it signs.'],
  'domain-unknown': ['The target is a URL, so the domain that an attestation is signed for is not known.'],
  'newer-format': ['The document comes from a newer release.'],
  'partly-reproduced': ['This release cannot confirm all that another release, or another suite, reported.'],
  'status-unknown': ["The auditor's status list could not be read, so the badge may have been revoked."],
  'report-unavailable': ['The report behind a badge could not be read.'],
  'stale-list': ["The auditor's status list is out of date."],

  // Endpoints
  'not-an-address': ['An endpoint is neither a URL nor a host and port.'],
  'sign-in-page': ['An endpoint leads to a sign-in page for browsers.'],
  'host-refused': ['The server refuses its own public host name.'],
  'redirect-drops-post': ['An endpoint redirects in a way that turns a POST into a GET.'],
  'redirect-to-http': ['An endpoint redirects to plain HTTP.'],
  'not-mcp': ['The endpoint does not answer as an MCP server.'],
  'wrong-transport': ['The server speaks a transport other than the declared one.'],
  'legacy-transport': ['The server speaks only the deprecated SSE transport.'],
  'other-origin': ['An SSE stream names an endpoint on another origin.'],
  'not-accepted': ['The server does not answer a notification with 202.'],
  'not-ended': ['The server does not end a session properly when asked to.'],
  'no-tool-list': ['The server does not list its tools.'],
  'cursor-loop': ['The pages of the tool list never end.'],
  'tool-not-served': ['The entry declares a tool that the server does not list.'],
  'bad-schema': ['The schema of a tool does not compile.'],
  'bad-header-parameter': ['A tool uses "x-mcp-header" in a way that clients refuse.'],
  'no-metadata': ['An endpoint that uses OAuth has no protected resource metadata.'],
  'other-resource': ['The reply describes a resource other than the one that was asked for.'],
  'not-a-card': ['The document is JSON, but not an A2A card.'],
  'older-path': ['The card is served only at the older well-known path.'],
  'not-in-card': ['The card does not list the declared endpoint.'],
  'unknown-binding': ['The card names a binding that A2A does not define.'],
  'binding-not-probed': ['This tool does not speak the binding of an interface.'],
  'not-a2a': ['The endpoint does not answer as an A2A server.'],
  'version-not-supported': ['The server does not support the version of A2A that its card declares.'],
  'not-public-key': ['A card is signed with an algorithm that no client can verify.'],
  'key-not-found': ['The key set lacks the key that a signature names.'],
  'unusable-key': ['The key that a signature names does not suit its algorithm.'],
  'signature-mismatch': ['A signature matches no known form of the card.'],
  'signed-as-served': ['A signature covers the card as served, and not the form that A2A specifies.'],
  'signed-without-empty-values': ["A signature covers the card less all its empty values, unlike A2A's form."],
  'no-absolute-url': ['An entry of a skills index has no absolute URL.'],
  'digest-mismatch': ['A skill does not have the digest that its index gives.'],
  'no-front-matter': ['A SKILL.md does not open with YAML front matter.'],
  'not-a-mapping': ['The front matter of a SKILL.md is not a mapping of fields to values.'],
  'name-mismatch': ['A skill calls itself by a name other than the one that it is listed under.'],
  'needs-authorisation': ['The endpoint asks for credentials.'],
  'needs-payment': ['The endpoint asks for payment, which this tool does not make.'],
  forbidden: ['The endpoint refuses us, and does not say why.', 'locked'],
  'binding-unconfirmed': ["An A2A endpoint's reply does not show which protocol it speaks."],
  'no-common-version': ['The server speaks no MCP revision that this tool knows.'],
  'handshake-unfinished': [
    'The server did not take the message that ends the MCP handshake, so it was asked nothing more.',
  ],
  'stream-suspended': ['The server wants its stream resumed, which this tool does not do.'],

  // Lists and writes
  'not-a-list': ['The reply is not the list that belongs there.'],
  'wrong-list': ['A list holds a resource of another kind.'],
  'differs-from-list': ['A resource served by name is not the signed one that the list holds.'],
  'wrong-total': ['The stated total of a list is not the number of its items.'],
  'wrong-default': ['A list does not use the default page and limit.'],
  'wrong-page-meta': ['The "meta" of a page does not describe the page that was asked for.'],
  'wrong-page-size': ['A page has the wrong number of items.'],
  'over-limit': ['A reply has more items than its limit.'],
  'pages-overlap': ['One page repeats an item of another.'],
  'no-ceiling': ["A list grants a limit above the protocol's maximum."],
  'below-one': ['A list states a page or a limit below 1.'],
  'filter-ignored': ['A filter lets through a resource that does not match it.'],
  'match-missing': ['A filter or a search leaves out a resource that matches it.'],
  'not-three-parts': ['A GAID does not have a domain, a type and a name.'],
  'foreign-identity': ['An entry has an identity that names a host outside the domain that lists it.'],
  'foreign-gaid': ["A GAID is outside the node's namespace."],
  'leads-elsewhere': ['A GAID would not resolve to the resource that bears it.'],
  'other-subject': ['A look-up is answered with something other than what was asked for.'],
  'shared-account': ['Two autonomous agents share one account.'],
  'wrong-verdict': ['The node calls a valid manifest invalid, or an invalid one valid.'],
  'failure-as-success': ['A request that failed gets a status of success.'],
  accepted: ['The node accepts a write that it must refuse.'],
  'wrong-reply': ['The reply to a write does not have the specified form.'],
  'not-applied': ['An update is accepted, but not served.'],
  'wrong-tier': ['A published resource gets the wrong tier.'],
  'unearned-tier': ['The node gives a resource a tier that it has not earned.'],
  'still-served': ['A revoked or deleted resource is still served.'],
  'never-served': ['The test resource was never served, so its removal shows nothing.'],
  'cannot-revoke': ['The node does not let an update revoke a resource, which it need not.'],
  'page-unread': ['A page of a list could not be read, so its items were not examined.'],
  'pages-repeat': ['The pages of a list repeat items, so some were never seen.'],
  'pages-end-early': ['The pages of a list end before its stated total.'],
  'unclear-reply': ['A reply to a write shows neither that a rule is kept nor that it is broken.'],
  'own-headers': ['A write with no token may have been let in by --header.'],
  'token-refused': ['The write token may not register a peer.'],

  // The mesh and the canary
  'no-results': ['The reply to a query holds no list of results.'],
  'not-an-agent': ["A result is not an agent's entry."],
  'own-agent-missing': ['A registry does not find an agent that it publishes.'],
  'lacks-capability': ['A result lacks the capability that the query asked for.'],
  'lacks-protocol': ['A result lacks the protocols that the query asked for.'],
  'below-minimum': ['A result is below the tier that the query asked for.'],
  'too-many-results': ['A reply has more results than the query allowed.'],
  misranked: ['A result comes after one of a lower tier.'],
  'invented-agent': ['A result is published by no registry in the mesh.'],
  'altered-by-node': ['A node changes an entry or a resource that it passes on.'],
  'endpoint-changed': ['A result has an endpoint other than the published one.'],
  'tier-raised': ['A result has a higher tier than the published one.'],
  'claim-passed-on': ['A node passes on an agent whose claimed tier has no support.'],
  'not-limited': ['A burst of queries meets no rate limit.'],
  'wrong-status': ['A burst of queries is refused with a status other than 429.'],
  'no-retry-after': ['A 429 has no Retry-After header.'],
  'bad-retry-after': ['A Retry-After header is neither a number of seconds nor a date.'],
  'peer-not-asked': ['A node does not forward a query to its peer.'],
  'peer-asked': ['A node forwards a request that was not federated.'],
  'passed-on': ['A node forwards a query that should have stopped with it.'],
  unbounded: ['A query goes on being forwarded round a loop.'],
  'results-dropped': ["A node asks its peer, but leaves the peer's results out."],
  'source-missing': ['A federated reply does not name the peer that it draws on.'],
  'reply-held': ["A silent peer holds up the node's reply."],
  'reply-broken': ["A faulty peer breaks the node's reply."],
  'reply-oversized': ["A node passes on all of a peer's oversized reply."],
  'still-asked': ['A node goes on asking a peer that it should have given up.'],
  'still-healthy': ['A node has given up on a peer, but lists it as healthy.'],
  'manifest-not-read': ['A node admits a peer without reading its manifest.'],
  admitted: ['A node admits a peer from beyond its hop limit.'],
  gossiped: ['A node hands out a peer that it should not have admitted.'],
  'no-peers': ['A node says that it gossips, but gives a new peer no list of peers.'],
  'publisher-not-found': ['An agent in a reply may come from a registry that was not read.'],
  'canary-not-listed': ['The node has not been set up with the canary as a peer.'],
  'canary-not-healthy': ['The node holds the canary to be down, perhaps since an earlier run.'],
  'canary-unreachable': ['The node may be unable to reach the canary.'],
  'canary-not-reached': ['A probe did not reach the canary.'],
  'canary-passed-over': ['The node asks other peers, but not the canary.'],
  'echo-refused': ['The node refused a query that the canary sent back, without saying that it saw a loop.'],
  'rounds-used-up': ["A query came by several routes, and used up the canary's rounds."],
  'crowded-out': ["The reply was full, so the canary's agent may have been cut from it."],
  'below-trust-level': ["The canary's agent is below the tier that the node takes from peers."],
  'already-a-peer': ['The node already has the applicant as a peer, perhaps since an earlier run.'],
  'refused-anyway': ['The node refuses a sound applicant too, so its refusal of an unsound one shows nothing.'],
} as const satisfies Record<string, readonly [means: string, ...classes: ReasonClass[]]>;

const COMPARE_NETWORKS = 'Try again, and from another network. If it is the same there, tell the publisher.';
const TRY_RESOLVER = 'Try another resolver with --resolver. If all agree, the name servers of the domain are at fault.';
const CHECK_BY_HAND = 'Test it with a client that can. The publisher need change nothing.';

/** By whose trouble it is: what to do when a reason leaves its check inconclusive. Some fail a check elsewhere. */
const NEXT_STEPS = {
  ours: {
    'network-error': "Check this machine's network, routes and firewall, then try again.",
    'out-of-files': 'Raise the limit with ulimit -n, or audit fewer targets at once.',
    'clock-in-doubt': "Check this machine's clock. If it is right, run assay check on the domain.",
    'proxy-failed':
      'Check the URL and credentials in --proxy, and that the proxy allows CONNECT to an IP address on that port.',
    'private-address': 'If the server is your own, give --allow-private. A public domain needs a public address.',
    'credential-withheld': 'Audit the origin that the redirect leads to, or serve the endpoint without the redirect.',
    'rcode-mismatch': 'Try a resolver that does not rewrite answers, with --resolver.',
    'resolver-lacks-dnssec': 'Name a resolver that does, with --resolver.',
    'rate-limited': 'Wait a while, then try again with a lower --rate.',
    'needs-credentials': 'Give credentials with --header.',
    'opted-out': 'Nothing, unless its owner asks to be included.',
    'limit-exceeded':
      'What lies past the limit was not examined. Check it by other means, or publish it in smaller parts.',
    'source-unreadable':
      'Start the dev server, or correct --from. In a folder, make the file readable, and copy in what a link leads to.',
    offline: 'Run it again with the network.',
    'not-recorded': 'Audit the target again.',
    'internal-error': 'Report it, with the command and this message.',
    'unsupported-key': CHECK_BY_HAND,
    'unsupported-did-method': 'Resolve the DID with a tool that knows its method, or publish a did:web or a did:key.',
    'unknown-algorithm': CHECK_BY_HAND,
    'unknown-extension': CHECK_BY_HAND,
    'domain-unknown': 'Audit the domain whose SRV record leads to this URL.',
    'newer-format': 'Upgrade assay.',
    'partly-reproduced': 'Verify it with the release and the --suite that made it, or ask the auditor for a new audit.',
    'needs-authorisation':
      'If the endpoint is on the audited domain and you have credentials, give them with --header.',
    'needs-payment': CHECK_BY_HAND,
    'no-common-version': 'Upgrade assay, or test the server with a client of its revision.',
    'stream-suspended': CHECK_BY_HAND,
    'own-headers': 'Run again without --header.',
    'token-refused': 'Set ASSAY_WRITE_TOKEN to a token that may.',
    'canary-not-listed': 'Add the --canary URL to the peers of the node, and run again.',
    'canary-not-healthy': "Reset the canary's status on the node, and run again.",
    'canary-unreachable':
      'Check that the --canary URL can be reached from the node, and that the node trusts its certificate.',
    'rounds-used-up': 'Raise --canary-rounds, or make the canary the only peer.',
    'crowded-out': 'Run against a staging node with fewer agents and peers.',
    'below-trust-level': 'In staging, set "federation.trust_level" to self-declared.',
    'already-a-peer': "Remove the canary from the node's peers, and run again.",
  },
  publisher: {
    'connection-refused':
      'Check that the server is running on that port, and that no firewall on either side rejects the connection.',
    'plain-http': 'Serve it over HTTPS, and publish that URL.',
    unavailable: 'Try again later. If it lasts, the publisher should check the server behind the gateway.',
    'robots-disallow': 'Leave it out, or ask its owner to allow the discovery paths in robots.txt.',
    'asked-to-wait': 'Crawl again later.',
    'too-many-redirects': 'Publish the final URL, or shorten the chain of redirects.',
    'no-key-set': 'Add "jku" to the protected header, so that any client can find the key.',
    'undeclared-format': 'Sign the entry with assay attest, which declares its format.',
    'binding-unconfirmed':
      "Answer a request for an unknown task with A2A's own error, or confirm the endpoint with an A2A client.",
    'pages-repeat': 'Give the list a stable order, or try again while it is not changing.',
    'pages-end-early': 'Make the total agree with the pages, or try again while the list is not changing.',
    'grounds-unconfirmed': 'Run assay check on the domain, which says what is wrong or could not be seen.',
    'unclear-reply': "Look in the node's log for why it answered so.",
  },
  'third-party': {
    'blocked-everywhere':
      "Try from another network, or ask the site's owner to let agents through. On your own site, check that the files are public; --header can carry a bypass token.",
    'bot-challenge':
      "Ask the site's owner to exempt the discovery paths from the filter, since agents meet it too. On your own site, --header can carry a bypass token.",
    'status-unknown': 'Try again later. If it lasts, and this machine can reach other sites, tell the auditor.',
    'report-unavailable': 'Try again later. If it lasts, and this machine can reach other sites, tell the auditor.',
    'stale-list': 'Ask the auditor to publish a new one.',
  },
  unknown: {
    'clocks-differ': "Check this machine's clock. If it is right, tell the publisher that its server's is not.",
    timeout:
      'Try again with a longer --timeout, and from another network. If it is the same there, tell the publisher.',
    'connection-lost': COMPARE_NETWORKS,
    'dns-unanswered': TRY_RESOLVER,
    'dns-refused': TRY_RESOLVER,
    'dnssec-undecided': TRY_RESOLVER,
    'no-answer': COMPARE_NETWORKS,
    'robots-unreachable': 'Crawl again later, or run assay check on this one domain to see what its server does.',
    blocked: 'Run again without --only and --skip, to see why that check was undecided.',
    'root-key-unobserved': 'Try again once the place that the finding names can be read.',
    'target-outside-domain': TRY_RESOLVER,
    forbidden: 'Give credentials with --header, or ask the publisher whether a filter stands in front of it.',
    'handshake-unfinished': 'See the finding of endpoints.mcp.initialized, which shows its answer.',
    'page-unread': 'See the finding on that page, and try again once it can be read.',
    'publisher-not-found': "Audit the registry's peers, to find the one that publishes it.",
    'canary-not-reached': "Reset the canary's status and any rate limit on the node, and run again.",
    'canary-passed-over': 'Make the canary the only peer of the node, and run again.',
    'echo-refused': "Look in the node's log for why, and let the canary's queries through any filter.",
    'refused-anyway': 'Let the node admit a second peer on the host of the canary, and run again.',
  },
} satisfies Record<Trouble, Partial<Record<Reason, string>>>;

export type Reason = keyof typeof MEANINGS;
export type ReasonOf<Class> = {
  [Code in Reason]: Class extends (typeof MEANINGS)[Code][number] ? Code : never;
}[Reason];
export type InconclusiveReason = { [Whose in Trouble]: keyof (typeof NEXT_STEPS)[Whose] }[Trouble];

interface Row {
  means: string;
  classes: ReasonClass[];
  inconclusive?: Advice;
}

export const REASONS: Record<string, Row> = Object.fromEntries(
  Object.entries(MEANINGS).map(([code, [means, ...classes]]) => [code, { means, classes }]),
);
for (const [trouble, steps] of Object.entries(NEXT_STEPS) as [Trouble, Record<string, string>][]) {
  for (const [code, nextStep] of Object.entries(steps)) (REASONS[code] as Row).inconclusive = { trouble, nextStep };
}

/** A custom suite, or a report from a later release, may have codes that the table lacks. They are in no class. */
const ROWS = new Map<unknown, Row>(Object.entries(REASONS));

/** Whether a reason is in any of the classes. */
export function hasClass<Class extends ReasonClass>(reason: unknown, ...classes: Class[]): reason is ReasonOf<Class> {
  return classes.some((wanted) => ROWS.get(reason)?.classes.includes(wanted));
}

/** Whether the reason for an absence says that the web server gave no answer, rather than "nothing here". */
export function isUnreachable(reason: unknown): boolean {
  return hasClass(reason, 'silence', 'broken');
}

/** For a check left open by a fault that is not its own subject, and for a code from a later release. */
const GENERAL_STEPS: Record<Trouble, string> = {
  ours: 'Mend what the finding names, then run again.',
  publisher: 'This check rests on the request that the finding names. Run again once the publisher has mended that.',
  'third-party': 'Try again later. If it lasts, tell whoever runs the server that the finding names.',
  unknown: 'Try again, and from another network.',
};

/** `owner` is whose server gave the trouble, where the reason alone would point at the wrong party or at none. */
export function adviceFor(reason: string, owner?: Trouble): Advice {
  const listed = ROWS.get(reason)?.inconclusive;
  const trouble = owner ?? listed?.trouble ?? 'unknown';
  return listed?.trouble === trouble ? listed : { trouble, nextStep: GENERAL_STEPS[trouble] };
}
