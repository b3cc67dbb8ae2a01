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

interface Row<Class extends ReasonClass = ReasonClass> {
  means: string;
  classes: Class[];
  /** What a finding says when this reason leaves its check inconclusive. Some such reasons fail a check elsewhere. */
  inconclusive?: Advice;
}

function row<Class extends ReasonClass = never>(means: string, ...classes: Class[]): Row<NoInfer<Class>> {
  return { means, classes };
}

function inconclusiveRow(trouble: Trouble) {
  return <Class extends ReasonClass = never>(means: string, nextStep: string, ...classes: Class[]) => ({
    ...row(means, ...classes),
    inconclusive: { trouble, nextStep },
  });
}

const ours = inconclusiveRow('ours');
const publisher = inconclusiveRow('publisher');
const thirdParty = inconclusiveRow('third-party');
const unknown = inconclusiveRow('unknown');

const COMPARE_NETWORKS = 'Try again, and from another network. If it is the same there, tell the publisher.';
const TRY_RESOLVER = 'Try another resolver with --resolver. If all agree, the name servers of the domain are at fault.';
const CHECK_BY_HAND = 'Test it with a client that can. The publisher need change nothing.';

/** Every reason code of this release. Codes are stable, and `docs/reasons.md` is written from this table. */
export const REASONS = {
  // Connections
  'no-address': row('The host has no address in DNS.', 'failure', 'publisher-fault', 'broken', 'gone'),
  'certificate-expired': row('The certificate has expired.', 'failure', 'publisher-fault', 'broken'),
  'certificate-name-mismatch': row('The certificate names another host.', 'failure', 'publisher-fault', 'broken'),
  'certificate-chain-incomplete': row('The chain lacks an issuer.', 'failure', 'publisher-fault', 'broken'),
  'certificate-untrusted': row('The certificate is not trusted.', 'failure', 'publisher-fault', 'broken'),
  'tls-handshake': row(
    'The server does not speak TLS, or refuses the handshake.',
    'failure',
    'publisher-fault',
    'broken',
  ),
  'bad-http': row('The reply is not valid HTTP.', 'failure', 'publisher-fault', 'broken'),
  'bad-compression': row('The body is not compressed as its header says.', 'failure', 'publisher-fault', 'damaged'),
  'certificate-not-yet-valid': row('The certificate is valid only from a later date.'),
  'address-refuses': row('One address of a host refuses connections, while another serves the document.'),
  'content-differs': row('Two addresses of a host serve different content.'),
  'unreachable-address': row('The address is one that other hosts cannot reach, such as localhost.'),
  timeout: unknown(
    'No reply came in time.',
    'Try again with a longer --timeout, and from another network. If it is the same there, tell the publisher.',
    'failure',
    'silence',
  ),
  'connection-refused': publisher(
    'Nothing accepted the connection.',
    'Check that the server is running on that port, and that no firewall on either side rejects the connection.',
    'failure',
    'silence',
  ),
  'connection-lost': unknown('The connection ended before the reply did.', COMPARE_NETWORKS, 'failure', 'silence'),
  'network-error': ours(
    'This machine could not make the connection.',
    "Check this machine's network, routes and firewall, then try again.",
    'failure',
    'silence',
    'transient',
  ),
  'proxy-failed': ours(
    'The proxy could not be reached, or opened no tunnel to the server.',
    'Check the URL and credentials in --proxy, and that the proxy allows CONNECT to an IP address on that port.',
    'failure',
    'silence',
    'transient',
  ),
  'private-address': ours(
    'The address is not public, so this tool did not connect to it.',
    'If the server is your own, give --allow-private. A public domain needs a public address.',
    'failure',
    'silence',
    'lasting',
  ),
  'credential-withheld': ours(
    'A redirect leads to another origin, where this tool sends no credential.',
    'Audit the origin that the redirect leads to, or serve the endpoint without the redirect.',
    'failure',
  ),
  'plain-http': publisher(
    'The URL is plain HTTP, which this tool does not speak.',
    'Serve it over HTTPS, and publish that URL.',
  ),

  // DNS
  'no-record': row('DNS has no record at the name where the protocol looks.'),
  'target-is-alias': row('The target of an SRV record is a CNAME.'),
  'not-a-host-name': row('The target of an SRV record is an address or a URL.'),
  unsigned: row('The zone is not signed: its parent has no DS record for it.'),
  'unsupported-algorithm': row('The zone is signed only with algorithms or digests that this tool does not validate.'),
  'no-anchor': row('No trust anchor covers the name.'),
  'impossible-name': row('The name cannot exist in DNS.'),
  'opt-out': row('The name falls in an NSEC3 opt-out span, which proves nothing.'),
  'nsec3-iterations': row('The zone uses so many NSEC3 iterations that it counts as unsigned.'),
  'dnskey-missing': row('The zone has a DS record but no DNSKEY.', 'proof-missing'),
  'signature-missing': row('A DNS record or a resource that must be signed has no signature.', 'proof-missing'),
  'denial-missing': row('Nothing signed proves that a name or a record does not exist.', 'proof-missing'),
  'ds-mismatch': row('No DNSKEY of the zone matches its DS record.'),
  'key-missing': row('A record is signed by no key that the chain of trust leads to.'),
  'signature-expired': row('The signature on a DNS record has expired.'),
  'signature-early': row('The signature on a DNS record is not valid yet.'),
  'signature-invalid': row('The signature on a DNS record does not match the record.'),
  'address-bogus': row('DNSSEC is broken for the address of a host.'),
  'denied-by-nsec': row('The zone serves a record, and also signs a proof that it does not exist.'),
  'dns-unanswered': unknown('No resolver gave an answer.', TRY_RESOLVER, 'failure', 'silence', 'transient'),
  'dns-refused': unknown('The resolver gave an error for a record in the chain of trust.', TRY_RESOLVER),
  'rcode-mismatch': ours(
    "The resolver's reply disagrees with the signed proof in it.",
    'Try a resolver that does not rewrite answers, with --resolver.',
  ),
  'resolver-lacks-dnssec': ours(
    'The resolver passes on no DNSSEC records.',
    'Name a resolver that does, with --resolver.',
  ),
  'dnssec-undecided': unknown('It is not known whether DNSSEC vouches for a key.', TRY_RESOLVER),

  // Replies that say nothing of what is published
  'blocked-everywhere': thirdParty(
    'The site answers 403 at every path that we tried, as a CDN or firewall does to a client that it blocks.',
    "Try from another network, or ask the site's owner to let agents through. On your own site, check that the files are public; --header can carry a bypass token.",
    'silence',
  ),
  'bot-challenge': thirdParty(
    'A filter in front of the site answered with a challenge for browsers.',
    "Ask the site's owner to exempt the discovery paths from the filter, since agents meet it too. On your own site, --header can carry a bypass token.",
    'silence',
  ),
  'rate-limited': ours(
    'The server asked us to slow down.',
    'Wait a while, then try again with a lower --rate.',
    'silence',
    'transient',
  ),
  unavailable: publisher(
    'The server, or a gateway in front of it, is out of service for now.',
    'Try again later. If it lasts, the publisher should check the server behind the gateway.',
    'silence',
  ),
  'needs-credentials': ours('The list is not public.', 'Give credentials with --header.', 'locked'),
  'no-reply': unknown('A request got no reply.', COMPARE_NETWORKS),
  'no-answer': unknown('A query that this check rests on got no usable answer.', COMPARE_NETWORKS),

  // Documents
  'not-found': row('Nothing is served at the URL.', 'gone'),
  'server-error': row('The server failed, with a status of 500 or above.', 'broken'),
  'unexpected-status': row('The reply has a status that the protocol does not give there.', 'gone'),
  'redirect-loop': row('The redirects go round in a loop.', 'gone'),
  'html-page': row('An HTML page is served in place of the document, probably by a catch-all route.', 'gone'),
  'empty-body': row('The body or the file is empty.', 'gone'),
  'too-large': row('The document is larger than the protocol allows.', 'damaged'),
  'not-utf8': row('The document is not UTF-8 text.', 'damaged'),
  'invalid-json': row('The document is not JSON.', 'damaged'),
  'invalid-yaml': row('The document is not YAML.'),
  'byte-order-mark': row('The document starts with a byte order mark.'),
  'duplicate-key': row('An object or a record gives one key twice.'),
  'wrong-media-type': row('The reply has the wrong Content-Type.'),
  'other-json': row('The reply is JSON, but not the kind of document that belongs there.'),
  'other-profile': row('The document at the URL belongs to another protocol.'),
  'serves-another-domain': row('The host serves the document of another domain.'),
  'not-offered': row('Something is not offered: the publisher says so, or declares it and does not serve it.'),
  'domain-mismatch': row('The document names a domain other than the one that it belongs to.'),
  'other-host': row('The document is served by a host other than its domain.'),
  'secret-published': row('A private key or a token is published.'),

  // Values
  missing: row('A required member or field is missing.'),
  'wrong-type': row('A value has the wrong JSON type.'),
  'wrong-value': row('A value is not one of those allowed.'),
  'bad-format': row('A text does not have the required format.'),
  'out-of-range': row('A number, a length or a count is outside its bounds.'),
  'no-allowed-form': row('A value has none of the forms that are allowed.'),
  'not-allowed': row('A member or a value is not allowed there.'),
  invalid: row('A value breaks its schema in some other way.'),
  duplicate: row('Something that must be unique appears twice.'),
  mismatch: row('Two values that must agree do not.'),
  'not-a-subset': row('A list has items that the list which it draws on lacks.'),
  'none-found': row('The check requires at least one subject, and there is none.'),
  blank: row('A text that should describe something is empty.'),
  'too-long': row('A file is longer than is advised.'),
  placeholder: row('A placeholder from an example was left in.'),
  'not-a-web-url': row('A value is not an absolute HTTPS URL.'),
  'credentials-in-url': row('A URL has a user name or a password in it.'),
  expired: row('A certificate, an attestation or a badge has expired.'),
  'expires-soon': row('A certificate, a signature or an attestation is about to expire.'),
  'not-yet-valid': row('An attestation or a badge is valid only from a later date.'),

  // TXT records
  'wrong-name': row('The record has a name at which no client looks.'),
  'wrong-version': row('The record does not start with the version tag of its protocol.'),
  'unknown-version': row('The version tag names a version that does not exist.'),
  'older-dialect': row("The version tag is that of the protocol's former name."),
  'version-not-first': row('The version tag is not the first field.'),
  'wrong-separator': row('The fields are divided by the wrong character.'),
  'missing-space': row('The strings of the record join with no space between two fields.'),
  'leading-space': row('The value starts with a space.'),
  'invisible-character': row('An invisible character was pasted into the value.'),
  quoted: row('Quotes were pasted into the value.'),
  'zone-line': row('A whole line of a zone file was pasted as the value.'),
  'stray-word': row('A word in the record is not a key=value field.'),
  'raw-space': row('A value has a space in it, where "+" belongs.'),
  'backslash-space': row('A value escapes a space with a backslash.'),
  'key-case': row('A key is not in lower case.'),
  'repeated-key': row('A key is given twice, and the first is used.'),
  'deprecated-key': row('A key has been replaced by a newer name.'),
  'no-mode': row('The record neither points to a document nor describes an entry.'),
  'several-pointers': row('Several records point to different documents.'),
  'pointer-beside-inline': row('One record points to a document, while others describe entries.'),
  'not-well-known': row('The record points somewhere other than the well-known path.'),
  'custom-type': row('An entry has a custom type, which the hosted registry refuses.'),
  'unknown-capability': row('A hint in the record names a capability that no agent has.'),
  'unknown-tier': row('The record names a tier that does not exist.'),
  overclaimed: row('The record claims a higher tier than any agent proves.'),
  'not-a-label': row('A hint that must be one DNS label is not.'),

  // Manifests and registries
  'not-listed': row('An agent or a peer is missing from the list that should hold it.'),
  'listed-but-disabled': row('An agent is published, though its manifest disables it.'),
  differs: row("A published entry differs from the agent's manifest."),
  'agents-differ': row('Two registries of one domain list different agents.'),
  'own-peer': row('A node lists itself as a peer.'),

  // Crawls
  'robots-disallow': publisher(
    "The site's robots.txt keeps this crawler out.",
    'Leave it out, or ask its owner to allow the discovery paths in robots.txt.',
    'failure',
    'refusal',
    'lasting',
  ),
  'robots-unreachable': unknown(
    'robots.txt could not be read, so a crawler may fetch nothing.',
    'Crawl again later, or run assay check on this one domain to see what its server does.',
    'failure',
    'silence',
  ),
  'opted-out': ours(
    'The host is on the list given with --exclude.',
    'Nothing, unless its owner asks to be included.',
    'failure',
    'refusal',
    'lasting',
  ),
  'asked-to-wait': publisher(
    'The server has asked to be left alone for a while.',
    'Crawl again later.',
    'failure',
    'silence',
    'transient',
  ),

  // This tool
  'needs-opt-in': row('The check runs only with a flag that was not given.', 'left-out'),
  'not-selected': row('The check was left out by --only or --skip.', 'left-out'),
  'needs-token': row('The check needs a write token that was not set.'),
  'url-target': row('The check is about DNS, and the target is a URL.'),
  'other-domain': row('The request would go to a host outside the audited domain, so it was not sent.'),
  'would-write': row('The request might change something on the server, so it was not sent.'),
  'limit-exceeded': ours(
    'Something is past a limit of this tool.',
    'What lies past the limit was not examined. Check it by other means, or publish it in smaller parts.',
    'failure',
    'cut-short',
    'lasting',
  ),
  'too-many-redirects': publisher(
    'The redirects go on for longer than this tool follows them.',
    'Publish the final URL, or shorten the chain of redirects.',
    'cut-short',
    'lasting',
  ),
  offline: ours('It needs the network, which this run does not use.', 'Run it again with the network.', 'failure'),
  'not-recorded': ours(
    "A replay needs an exchange that the report's evidence lacks.",
    'Audit the target again.',
    'failure',
  ),
  'internal-error': ours('This tool has a bug.', 'Report it, with the command and this message.'),
  blocked: unknown(
    'A check that this one needs could not be decided, and is hidden.',
    'Run again without --only and --skip, to see why that check was undecided.',
  ),

  // Keys, attestations and badges
  'malformed-did': row('A value is not a well-formed DID.'),
  'did-mismatch': row('A DID document has the id of another DID.'),
  'legacy-did-document': row('A DID document has a form from before DID 1.0.'),
  'unknown-method': row('A DID document refers to a verification method that it does not have.'),
  'other-controller': row('A DID is not controlled by the node that lists it.'),
  'other-manifest': row("The service in a node's DID document leads to another manifest."),
  'no-key': row('No usable key is published.'),
  'no-root-key': row('The domain publishes no root key that counts.'),
  'malformed-key': row('A key is not a well-formed Ed25519 key.'),
  'small-order-key': row('A key has small order, so anyone can sign for it.'),
  'private-key-published': row('A key is published with its private half.'),
  'not-a-whole-key': row('A TLSA record does not hold a whole public key.'),
  'unsigned-key': row('A key in DNS proves nothing, as DNSSEC does not vouch for it.'),
  'key-not-listed': row("The signer's DID document does not list the key for assertions."),
  'key-not-published': row('The key given beside a signature is not one that the signer publishes.'),
  'wrong-key-purpose': row('The key that signed is not listed under "assertionMethod".'),
  'not-signed': row('The document has no proof.'),
  'malformed-proof': row('A proof does not have the form that its cryptosuite requires.'),
  'bad-signature': row('A signature does not verify.'),
  'no-canonical-form': row('What is signed has no canonical form under RFC 8785.'),
  altered: row('A signed document holds something that cannot be what was signed.'),
  'file-differs': row('A file is not the one whose digest was signed.'),
  'wrong-hash': row('A stated hash is not that of the resource.'),
  'no-signer': row('A signature names no DID to take the key from.'),
  'other-signer': row("The key belongs to a DID other than the signer's."),
  'wrong-signer': row('A resource is signed by a DID other than the one that it names as signer.'),
  'anonymous-signer': row('The signer is a bare key, which ties it to no domain.'),
  'claim-disproved': row('An agent claims a tier that its attestations cannot support.'),
  'no-badge': row('An agent claims to be audited, but shows no badge.'),
  'no-credential': row('An audit attestation neither holds a badge nor links to one.'),
  'not-a-badge': row('The document is not a badge.'),
  'malformed-badge': row('A badge does not have the required form.'),
  'issuer-mismatch': row('A badge is signed by someone other than its issuer.'),
  'unrecognised-issuer': row('The issuer is not one that --auditor names.'),
  'self-issued': row('The publisher issued the badge to itself.'),
  'staging-badge': row('The badge comes from a staging run, and counts only in another.'),
  borrowed: row('The badge was issued for another domain, profile or agent.'),
  'entry-changed': row('The entry has changed since its badge was issued.'),
  'lasts-too-long': row('The badge would last longer than any badge may.'),
  revoked: row('The issuer has revoked the badge.'),
  'another-list': row('The status list is not the one that the issuer made for its URL.'),
  'not-a-report': row('The document is JSON, but not a report.'),
  'malformed-report': row('A report does not have the required form.'),
  'report-replaced': row('The report is not the one that the badge was issued on.'),
  'unsupported-by-report': row('The report does not bear out what the badge says.'),
  'not-reproduced': row("A replay of a report's evidence does not give its results."),
  'unsupported-key': ours('This tool does not read that kind of key.', CHECK_BY_HAND),
  'unsupported-did-method': ours(
    'This tool does not resolve that DID method.',
    'Resolve the DID with a tool that knows its method, or publish a did:web or a did:key.',
  ),
  'unknown-algorithm': ours('This tool does not verify that algorithm.', CHECK_BY_HAND),
  'unknown-extension': ours('A signature has a critical extension that this tool does not know.', CHECK_BY_HAND),
  'no-key-set': publisher(
    'A signature does not say where its key is.',
    'Add "jku" to the protected header, so that any client can find the key.',
  ),
  'root-key-unobserved': unknown(
    'A place that may hold the root key could not be read.',
    'Try again once the place that the finding names can be read.',
  ),
  'target-outside-domain': unknown(
    'A key is on a host outside the domain, and DNSSEC may or may not vouch for that host.',
    TRY_RESOLVER,
  ),
  'undeclared-format': publisher(
    'An attestation does not verify, and does not say which bytes it signs.',
    'Sign the entry with assay attest, which declares its format.',
  ),
  'domain-unknown': ours(
    'The target is a URL, so the domain that an attestation is signed for is not known.',
    'Audit the domain whose SRV record leads to this URL.',
  ),
  'newer-format': ours('The document comes from a newer release.', 'Upgrade assay.'),
  'partly-reproduced': ours(
    'This release cannot confirm all that another release, or another suite, reported.',
    'Verify it with the release and the --suite that made it, or ask the auditor for a new audit.',
  ),
  'status-unknown': thirdParty(
    "The auditor's status list could not be read, so the badge may have been revoked.",
    'Try again later. If it lasts, and this machine can reach other sites, tell the auditor.',
  ),
  'report-unavailable': thirdParty(
    'The report behind a badge could not be read.',
    'Try again later. If it lasts, and this machine can reach other sites, tell the auditor.',
  ),
  'stale-list': thirdParty("The auditor's status list is out of date.", 'Ask the auditor to publish a new one.'),

  // Endpoints
  'not-an-address': row('An endpoint is neither a URL nor a host and port.'),
  'sign-in-page': row('An endpoint leads to a sign-in page for browsers.'),
  'host-refused': row('The server refuses its own public host name.'),
  'redirect-drops-post': row('An endpoint redirects in a way that turns a POST into a GET.'),
  'redirect-to-http': row('An endpoint redirects to plain HTTP.'),
  'not-mcp': row('The endpoint does not answer as an MCP server.'),
  'wrong-transport': row('The server speaks a transport other than the declared one.'),
  'legacy-transport': row('The server speaks only the deprecated SSE transport.'),
  'other-origin': row('An SSE stream names an endpoint on another origin.'),
  'not-accepted': row('The server does not answer a notification with 202.'),
  'not-ended': row('The server does not end a session properly when asked to.'),
  'no-tool-list': row('The server does not list its tools.'),
  'cursor-loop': row('The pages of the tool list never end.'),
  'tool-not-served': row('The entry declares a tool that the server does not list.'),
  'bad-schema': row('The schema of a tool does not compile.'),
  'bad-header-parameter': row('A tool uses "x-mcp-header" in a way that clients refuse.'),
  'no-metadata': row('An endpoint that uses OAuth has no protected resource metadata.'),
  'other-resource': row('The reply describes a resource other than the one that was asked for.'),
  'not-a-card': row('The document is JSON, but not an A2A card.'),
  'older-path': row('The card is served only at the older well-known path.'),
  'not-in-card': row('The card does not list the declared endpoint.'),
  'unknown-binding': row('The card names a binding that A2A does not define.'),
  'binding-not-probed': row('This tool does not speak the binding of an interface.'),
  'not-a2a': row('The endpoint does not answer as an A2A server.'),
  'version-not-supported': row('The server does not support the version of A2A that its card declares.'),
  'not-public-key': row('A card is signed with an algorithm that no client can verify.'),
  'key-not-found': row('The key set lacks the key that a signature names.'),
  'unusable-key': row('The key that a signature names does not suit its algorithm.'),
  'signature-mismatch': row('A signature matches no known form of the card.'),
  'signed-as-served': row('A signature covers the card as served, and not the form that A2A specifies.'),
  'signed-without-empty-values': row("A signature covers the card less all its empty values, unlike A2A's form."),
  'no-absolute-url': row('An entry of a skills index has no absolute URL.'),
  'digest-mismatch': row('A skill does not have the digest that its index gives.'),
  'no-front-matter': row('A SKILL.md does not open with YAML front matter.'),
  'not-a-mapping': row('The front matter of a SKILL.md is not a mapping of fields to values.'),
  'name-mismatch': row('A skill calls itself by a name other than the one that it is listed under.'),
  'needs-authorisation': ours(
    'The endpoint asks for credentials.',
    'If the endpoint is on the audited domain and you have credentials, give them with --header.',
  ),
  'needs-payment': ours('The endpoint asks for payment, which this tool does not make.', CHECK_BY_HAND),
  forbidden: unknown(
    'The endpoint refuses us, and does not say why.',
    'Give credentials with --header, or ask the publisher whether a filter stands in front of it.',
    'locked',
  ),
  'binding-unconfirmed': publisher(
    "An A2A endpoint's reply does not show which protocol it speaks.",
    "Answer a request for an unknown task with A2A's own error, or confirm the endpoint with an A2A client.",
  ),
  'no-common-version': ours(
    'The server speaks no MCP revision that this tool knows.',
    'Upgrade assay, or test the server with a client of its revision.',
  ),
  'handshake-unfinished': unknown(
    'The server did not take the message that ends the MCP handshake, so it was asked nothing more.',
    'See the finding of endpoints.mcp.initialized, which shows its answer.',
  ),
  'stream-suspended': ours('The server wants its stream resumed, which this tool does not do.', CHECK_BY_HAND),

  // Lists and writes
  'not-a-list': row('The reply is not the list that belongs there.'),
  'wrong-list': row('A list holds a resource of another kind.'),
  'differs-from-list': row('A resource served by name is not the signed one that the list holds.'),
  'wrong-total': row('The stated total of a list is not the number of its items.'),
  'wrong-default': row('A list does not use the default page and limit.'),
  'wrong-page-meta': row('The "meta" of a page does not describe the page that was asked for.'),
  'wrong-page-size': row('A page has the wrong number of items.'),
  'over-limit': row('A reply has more items than its limit.'),
  'pages-overlap': row('One page repeats an item of another.'),
  'no-ceiling': row("A list grants a limit above the protocol's maximum."),
  'below-one': row('A list states a page or a limit below 1.'),
  'filter-ignored': row('A filter lets through a resource that does not match it.'),
  'match-missing': row('A filter or a search leaves out a resource that matches it.'),
  'not-three-parts': row('A GAID does not have a domain, a type and a name.'),
  'foreign-gaid': row("A GAID is outside the node's namespace."),
  'leads-elsewhere': row('A GAID would not resolve to the resource that bears it.'),
  'other-subject': row('A look-up is answered with something other than what was asked for.'),
  'shared-account': row('Two autonomous agents share one account.'),
  'wrong-verdict': row('The node calls a valid manifest invalid, or an invalid one valid.'),
  'failure-as-success': row('A request that failed gets a status of success.'),
  accepted: row('The node accepts a write that it must refuse.'),
  'wrong-reply': row('The reply to a write does not have the specified form.'),
  'not-applied': row('An update is accepted, but not served.'),
  'wrong-tier': row('A published resource gets the wrong tier.'),
  'unearned-tier': row('The node gives a resource a tier that it has not earned.'),
  'still-served': row('A revoked or deleted resource is still served.'),
  'never-served': row('The test resource was never served, so its removal shows nothing.'),
  'cannot-revoke': row('The node does not let an update revoke a resource, which it need not.'),
  'page-unread': unknown(
    'A page of a list could not be read, so its items were not examined.',
    'See the finding on that page, and try again once it can be read.',
  ),
  'pages-repeat': publisher(
    'The pages of a list repeat items, so some were never seen.',
    'Give the list a stable order, or try again while it is not changing.',
  ),
  'pages-end-early': publisher(
    'The pages of a list end before its stated total.',
    'Make the total agree with the pages, or try again while the list is not changing.',
  ),
  'unclear-reply': publisher(
    'A reply to a write shows neither that a rule is kept nor that it is broken.',
    "Look in the node's log for why it answered so.",
  ),
  'own-headers': ours('A write with no token may have been let in by --header.', 'Run again without --header.'),
  'token-refused': ours('The write token may not register a peer.', 'Set ASSAY_WRITE_TOKEN to a token that may.'),

  // The mesh and the canary
  'no-results': row('The reply to a query holds no list of results.'),
  'not-an-agent': row("A result is not an agent's entry."),
  'own-agent-missing': row('A registry does not find an agent that it publishes.'),
  'lacks-capability': row('A result lacks the capability that the query asked for.'),
  'lacks-protocol': row('A result lacks the protocols that the query asked for.'),
  'below-minimum': row('A result is below the tier that the query asked for.'),
  'too-many-results': row('A reply has more results than the query allowed.'),
  misranked: row('A result comes after one of a lower tier.'),
  'invented-agent': row('A result is published by no registry in the mesh.'),
  'altered-by-node': row('A node changes an entry or a resource that it passes on.'),
  'endpoint-changed': row('A result has an endpoint other than the published one.'),
  'tier-raised': row('A result has a higher tier than the published one.'),
  'claim-passed-on': row('A node passes on an agent whose claimed tier has no support.'),
  'not-limited': row('A burst of queries meets no rate limit.'),
  'wrong-status': row('A burst of queries is refused with a status other than 429.'),
  'no-retry-after': row('A 429 has no Retry-After header.'),
  'bad-retry-after': row('A Retry-After header is neither a number of seconds nor a date.'),
  'peer-not-asked': row('A node does not forward a query to its peer.'),
  'peer-asked': row('A node forwards a request that was not federated.'),
  'passed-on': row('A node forwards a query that should have stopped with it.'),
  unbounded: row('A query goes on being forwarded round a loop.'),
  'results-dropped': row("A node asks its peer, but leaves the peer's results out."),
  'source-missing': row('A federated reply does not name the peer that it draws on.'),
  'reply-held': row("A silent peer holds up the node's reply."),
  'reply-broken': row("A faulty peer breaks the node's reply."),
  'reply-oversized': row("A node passes on all of a peer's oversized reply."),
  'still-asked': row('A node goes on asking a peer that it should have given up.'),
  'still-healthy': row('A node has given up on a peer, but lists it as healthy.'),
  'manifest-not-read': row('A node admits a peer without reading its manifest.'),
  admitted: row('A node admits a peer from beyond its hop limit.'),
  gossiped: row('A node hands out a peer that it should not have admitted.'),
  'no-peers': row('A node says that it gossips, but gives a new peer no list of peers.'),
  'publisher-not-found': unknown(
    'An agent in a reply may come from a registry that was not read.',
    "Audit the registry's peers, to find the one that publishes it.",
  ),
  'canary-not-listed': ours(
    'The node has not been set up with the canary as a peer.',
    'Add the --canary URL to the peers of the node, and run again.',
  ),
  'canary-not-healthy': ours(
    'The node holds the canary to be down, perhaps since an earlier run.',
    "Reset the canary's status on the node, and run again.",
  ),
  'canary-unreachable': ours(
    'The node may be unable to reach the canary.',
    'Check that the --canary URL can be reached from the node, and that the node trusts its certificate.',
  ),
  'canary-not-reached': unknown(
    'A probe did not reach the canary.',
    "Reset the canary's status and any rate limit on the node, and run again.",
  ),
  'canary-passed-over': unknown(
    'The node asks other peers, but not the canary.',
    'Make the canary the only peer of the node, and run again.',
  ),
  'echo-refused': unknown(
    'The node refused a query that the canary sent back, without saying that it saw a loop.',
    "Look in the node's log for why, and let the canary's queries through any filter.",
  ),
  'rounds-used-up': ours(
    "A query came by several routes, and used up the canary's rounds.",
    'Raise --canary-rounds, or make the canary the only peer.',
  ),
  'crowded-out': ours(
    "The reply was full, so the canary's agent may have been cut from it.",
    'Run against a staging node with fewer agents and peers.',
  ),
  'below-trust-level': ours(
    "The canary's agent is below the tier that the node takes from peers.",
    'In staging, set "federation.trust_level" to self-declared.',
  ),
  'already-a-peer': ours(
    'The node already has the applicant as a peer, perhaps since an earlier run.',
    "Remove the canary from the node's peers, and run again.",
  ),
  'refused-anyway': unknown(
    'The node refuses a sound applicant too, so its refusal of an unsound one shows nothing.',
    'Let the node admit a second peer on the host of the canary, and run again.',
  ),
};

type Table = typeof REASONS;
export type Reason = keyof Table;
export type ReasonOf<Class> = { [Code in Reason]: Class extends Table[Code]['classes'][number] ? Code : never }[Reason];
export type InconclusiveReason = {
  [Code in Reason]: Table[Code] extends { inconclusive: Advice } ? Code : never;
}[Reason];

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
