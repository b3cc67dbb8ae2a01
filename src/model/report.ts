import type { Result } from './check.js';
import type { DnssecStatus } from './dnssec.js';
import type { Evidence } from './evidence.js';
import type { Preview } from './preview.js';
import type { Tier } from './tiers.js';
import type { Verdict } from './verdict.js';

export const REPORT_FORMAT = 1;

/** Groups of checks that send more than discovery needs. Each is named after its flag. */
export type OptIn = 'endpoints' | 'queries' | 'canary' | 'allow-writes' | 'probe-limits';

/** All that an audit's results depend on, beside the target, the suite and the evidence. */
export interface Run {
  observedAt: string;
  /** The time at which expiry was judged, when it is not `observedAt`. */
  at?: string;
  profiles: string[];
  /** Those that `--profile` named. Not set when it was not given. */
  namedProfiles?: string[];
  /** If nothing is found, it looks whether the target publishes by a profile that is off. */
  looksFurther?: true;
  only: string[];
  skip: string[];
  /** Ids of the checks below `must` that `--require` made conditions of a badge. */
  required?: string[];
  /** Ids of the checks from `--suite`. */
  customChecks: { added: string[]; replaced: string[] };
  /** What makes this a staging run: flags, and this machine's own roots if a chain rested on them. Empty otherwise. */
  staging: string[];
  /** Set when the domain was answered from `--from`. Such a report earns no badge. */
  preview?: Preview;
  /** The proxy that carried every request, without its credentials. */
  proxy?: string;
  /** Each profile's document was fetched from every address of its host. */
  everyAddress?: true;
  /** DS records given with `--trust-anchor`. */
  trustAnchors: string[];
  /** DIDs whose badges count. */
  auditors: string[];
  /** In an audit for `certify`: the URL of the folder whose badges it is to decide on, and so does not read. */
  pendingBadges?: string;
  optIns: OptIn[];
  /** The names, never the values, of the credentials that write checks could use. */
  credentials?: string[];
  canary?: { url: string; rounds: number; wait?: number };
  /** What an OSSA manifest given with `--manifest` says about discovery. The rest of it stays private. */
  manifest?: { file: string; name?: string; discovery: unknown };
}

export interface UnprovenClaim {
  /** What is lacking, in words. */
  message: string;
  /** The finding that tells more, by its row and its index there. A claim can be unproven with no rule broken. */
  finding?: { check: string; index: number };
  /** The first to end of what was offered as proof. */
  expiry?: Omit<Expiry, 'subject'>;
}

/** An agent, tool, skill or other record that a domain publishes. */
export interface Agent {
  profile: string;
  /** An AgentRoot record's `id`. */
  name: string;
  /** What a badge names it by: its DID or GAID, or else its name. */
  identity: string;
  /** `agent`, `mcp`, `skill`, `tool` and so on, in lower case. */
  type: string;
  title?: string;
  description?: string;
  endpoint?: string;
  capabilities: string[];
  protocols: string[];
  status?: string;
  claimedTier: Tier;
  provenTier: Tier;
  /** SHA-256 of the entry, less the members that change after a badge is issued. */
  entryDigest?: string;
  /** The key that its signature verified under, as a did:key. */
  key?: string;
  /** When `provenTier` ends. */
  provenUntil?: string;
  /** Set when it is `audited`: the tier that it has without its badge, and when that ends. */
  withoutBadge?: { tier: Tier; until?: string };
  /** Set when it proves less than it claims. */
  unproven?: UnprovenClaim;
  /** Why it cannot earn a badge even when every check passes. */
  badgeObstacle?: string;
  /** Set with `Run.pendingBadges`: which of them it links to, and the document that holds its `trust`, if one does. */
  badgeLinks?: { pending: string[]; trustDocument?: string };
}

/** Another publisher that this one points to. */
export interface Link {
  kind: 'peer' | 'subdomain';
  /** What to audit: a domain, or a URL with no DNS behind it. */
  target: string;
  /** As published. */
  declared: string;
}

export interface Expiry {
  kind: 'certificate' | 'attestation' | 'badge' | 'resource';
  subject: string;
  at: string;
}

/** Why a profile counts as not published. */
export interface Absence {
  /** `no-record`, `not-offered`, or what the well-known path gave, such as `not-found`, `html-page` or `timeout`. */
  reason: string;
  tried: { place: string; found: string }[];
  /** A sentence to show beside the verdict, when "absent" alone would mislead. */
  caveat?: string;
  /** The domain whose document this host serves. */
  serves?: string;
}

export type State = 'verified' | 'unverified' | 'failed' | 'pending';

export interface Profile {
  id: string;
  title: string;
  verdict: Verdict;
  /** Not set when the profile is absent. */
  state?: State;
  /** The domain that answers for the entries. */
  domain?: string;
  /** Whether DNS at that domain leads to what was audited. */
  anchored?: boolean;
  /** Set when the target is a URL, and DNS did not say whether it leads there. */
  anchorUndecided?: true;
  dnssec?: DnssecStatus;
  /** The URLs of the documents that were audited. */
  documents: string[];
  absence?: Absence;
  /** Things seen that break no rule: ignored records, redirects, near misses. */
  notes: string[];
  links: Link[];
  /** Links past the limit, counted but not listed. */
  omittedLinks?: number;
  expiries: Expiry[];
}

/** What follows from the evidence. A replay must give the same. */
export interface Assessment {
  verdict: Verdict;
  profiles: Profile[];
  agents: Agent[];
  results: Result[];
  /** Profiles that were off, by which the target does publish. Looked for only when nothing else is found. */
  unaudited?: string[];
  /** The evidence holds a secret that the publisher leaked. */
  containsSecrets?: true;
}

export interface Report extends Assessment {
  format: typeof REPORT_FORMAT;
  /** A `lint` report is about a local file, and holds no evidence. */
  kind: 'audit' | 'lint';
  /** `build` names the code that made the report. Reports of 0.1.0 have none. */
  tool: { name: string; version: string; build?: string };
  suite: { version: string; digest: string };
  target: string;
  run: Run;
  evidence: Evidence;
}
