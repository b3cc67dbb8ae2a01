/** Whose trouble an inconclusive finding probably is. `ours` is this machine, its network, or a limit of this tool. */
export type Trouble = 'ours' | 'publisher' | 'third-party' | 'unknown';

export interface Advice {
  trouble: Trouble;
  nextStep: string;
}

export interface Reason {
  means: string;
  /** What a finding says when this reason leaves its check undecided. Some reasons fail a check elsewhere. */
  inconclusive: Advice;
}

function rowFor(trouble: Trouble): (means: string, nextStep: string) => Reason {
  return (means, nextStep) => ({ means, inconclusive: { trouble, nextStep } });
}

const ours = rowFor('ours');
const publisher = rowFor('publisher');
const thirdParty = rowFor('third-party');
const unknown = rowFor('unknown');

const COMPARE_NETWORKS = 'Try again, and from another network. If it is the same there, tell the publisher.';
const TRY_RESOLVER = 'Try another resolver with --resolver. If all agree, the name servers of the domain are at fault.';
const CHECK_BY_HAND = 'Test it with a client that can. The publisher need change nothing.';

/** Reason codes, which are stable. `docs/reasons.md` is written from this table. */
export const REASONS = {
  // Connections
  timeout: unknown(
    'No reply came in time.',
    'Try again with a longer --timeout, and from another network. If it is the same there, tell the publisher.',
  ),
  'connection-refused': publisher(
    'Nothing accepted the connection.',
    'Check that the server is running on that port, and that no firewall on either side rejects the connection.',
  ),
  'connection-lost': unknown('The connection ended before the reply did.', COMPARE_NETWORKS),
  'network-error': ours(
    'This machine could not make the connection.',
    "Check this machine's network, routes and firewall, then try again.",
  ),
  'proxy-failed': ours(
    'The proxy could not be reached, or opened no tunnel to the server.',
    'Check the URL and credentials in --proxy, and that the proxy allows CONNECT to an IP address on that port.',
  ),
  'private-address': ours(
    'The address is not public, so this tool did not connect to it.',
    'If the server is your own, give --allow-private. A public domain needs a public address.',
  ),
  'credential-withheld': ours(
    'A redirect leads to another origin, where this tool sends no credential.',
    'Audit the origin that the redirect leads to, or serve the endpoint without the redirect.',
  ),
  'plain-http': publisher(
    'The URL is plain HTTP, which this tool does not speak.',
    'Serve it over HTTPS, and publish that URL.',
  ),

  // DNS
  'dns-unanswered': unknown('No resolver gave an answer.', TRY_RESOLVER),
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
  ),
  'bot-challenge': thirdParty(
    'A filter in front of the site answered with a challenge for browsers.',
    "Ask the site's owner to exempt the discovery paths from the filter, since agents meet it too. On your own site, --header can carry a bypass token.",
  ),
  'rate-limited': ours('The server asked us to slow down.', 'Wait a while, then try again with a lower --rate.'),
  unavailable: publisher(
    'The server, or a gateway in front of it, is out of service for now.',
    'Try again later. If it lasts, the publisher should check the server behind the gateway.',
  ),
  'needs-credentials': ours('The list is not public.', 'Give credentials with --header.'),
  'no-reply': unknown('A request got no reply.', COMPARE_NETWORKS),
  'no-answer': unknown('A query that this check rests on got no usable answer.', COMPARE_NETWORKS),

  // Crawls
  'robots-disallow': publisher(
    "The site's robots.txt keeps this crawler out.",
    'Leave it out, or ask its owner to allow the discovery paths in robots.txt.',
  ),
  'robots-unreachable': unknown(
    'robots.txt could not be read, so a crawler may fetch nothing.',
    'Crawl again later, or run assay check on this one domain to see what its server does.',
  ),
  'opted-out': ours('The host is on the list given with --exclude.', 'Nothing, unless its owner asks to be included.'),
  'asked-to-wait': publisher('The server has asked to be left alone for a while.', 'Crawl again later.'),

  // This tool
  'limit-exceeded': ours(
    'Something is past a limit of this tool.',
    'What lies past the limit was not examined. Check it by other means, or publish it in smaller parts.',
  ),
  'too-many-redirects': publisher(
    'The redirects go on for longer than this tool follows them.',
    'Publish the final URL, or shorten the chain of redirects.',
  ),
  offline: ours('It needs the network, which this run does not use.', 'Run it again with the network.'),
  'not-recorded': ours("A replay needs an exchange that the report's evidence lacks.", 'Audit the target again.'),
  'internal-error': ours('This tool has a bug.', 'Report it, with the command and this message.'),
  blocked: unknown(
    'A check that this one needs could not be decided, and is hidden.',
    'Run again without --only and --skip, to see why that check was undecided.',
  ),

  // Keys, attestations and badges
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
  'needs-authorisation': ours(
    'The endpoint asks for credentials.',
    'If the endpoint is on the audited domain and you have credentials, give them with --header.',
  ),
  'needs-payment': ours('The endpoint asks for payment, which this tool does not make.', CHECK_BY_HAND),
  forbidden: unknown(
    'The endpoint refuses us, and does not say why.',
    'Give credentials with --header, or ask the publisher whether a filter stands in front of it.',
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
} satisfies Record<string, Reason>;

export type InconclusiveReason = keyof typeof REASONS;

/** For a check left open by a fault that is not its own subject, and for a code from a later release. */
const GENERAL_STEPS: Record<Trouble, string> = {
  ours: 'Mend what the finding names, then run again.',
  publisher: 'This check rests on the request that the finding names. Run again once the publisher has mended that.',
  'third-party': 'Try again later. If it lasts, tell whoever runs the server that the finding names.',
  unknown: 'Try again, and from another network.',
};

/** `owner` is whose server gave the trouble, where the reason alone would point at the wrong party or at none. */
export function adviceFor(reason: string, owner?: Trouble): Advice {
  const listed = Object.hasOwn(REASONS, reason) ? REASONS[reason as InconclusiveReason].inconclusive : undefined;
  const trouble = owner ?? listed?.trouble ?? 'unknown';
  return listed?.trouble === trouble ? listed : { trouble, nextStep: GENERAL_STEPS[trouble] };
}
