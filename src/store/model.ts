import { distinct } from '../base/values.js';
import type { Level } from '../model/check.js';
import type { DnssecStatus } from '../model/dnssec.js';
import type { Agent, Expiry, Link, Run, State } from '../model/report.js';
import type { Verdict } from '../model/verdict.js';
import type { StoredHolds } from './holds.js';

export type CrawlVerdict = Verdict | 'excluded';
export const CRAWL_VERDICTS = ['pass', 'fail', 'inconclusive', 'absent', 'excluded'] as const;

export type Method = 'full' | 'dns-only';

/** How a target came into a crawl. `earlier`: an earlier crawl found it, and nothing in this one leads to it. */
export type TargetSource = 'list' | ProfileLink['kind'] | 'earlier';

/** Each is named after its flag. */
export type Cap = 'depth' | 'max-peers' | 'max-hosts';

/** All that decides a crawl's results. It is resumed only under the same. */
export interface CrawlSettings {
  depth: number;
  maxPeers: number;
  maxHosts: number;
  run: Omit<Run, 'observedAt'>;
}

export interface CrawlSummary {
  /** Counts from 1 in its database. That of a dropped crawl is not used again. */
  id: number;
  method: Method;
  settings: CrawlSettings;
  toolVersion: string;
  suite: { version: string; digest: string };
  startedAt: string;
  /** Not set while it runs, or when it was stopped. */
  finishedAt?: string;
  repeatedLines: number;
  unusableLines: number;
  /** Listed and discovered, whether or not they have a result yet. */
  targets: number;
  /** Targets that have a result. */
  done: number;
  verdicts: Record<CrawlVerdict, number>;
}

export interface ProfileResult {
  id: string;
  /** `absent` only for a profile that an earlier crawl found here. */
  verdict: Verdict;
  state: State;
  domain?: string;
  anchored: boolean;
  /** As in the report. It decides the state that is stored, and is not stored itself. */
  anchorUndecided?: boolean;
  dnssec?: DnssecStatus['status'];
  omittedLinks: number;
}

/** A check that failed or could not be decided, with its first finding. */
export interface CheckProblem {
  check: string;
  profile: string;
  level: Level;
  outcome: 'fail' | 'inconclusive' | 'error';
  reason: string;
  message: string;
  findings: number;
}

export interface ProfileLink extends Omit<Link, 'kind'> {
  /** `served` leads from a host that is no publisher to the domain whose document it serves. */
  kind: Link['kind'] | 'served';
  profile: string;
  /** Why it was not followed. */
  cap?: Cap;
}

/** What is kept of a full audit for queries, beside the report itself. */
export interface AuditDetails {
  profiles: ProfileResult[];
  problems: CheckProblem[];
  agents: Agent[];
  links: ProfileLink[];
  expiries: (Expiry & { profile: string })[];
}

/** What was read, as JSON text in which leaked secrets are masked. */
export interface AsPublished {
  /** In the order of the report's `agents`. */
  entries: string[];
  /** Each profile's first document. Its `frame` is all of it but the lists of entries. */
  documents: { profile: string; url: string; frame?: string }[];
}

/** The caps that kept some of a target's links from being followed. */
export function capsMet({ profiles, links }: Pick<AuditDetails, 'profiles' | 'links'>): Cap[] {
  const overflow: Cap[] = profiles.some(({ omittedLinks }) => omittedLinks > 0) ? ['max-peers'] : [];
  return distinct([...links.flatMap(({ cap }) => cap ?? []), ...overflow]).sort();
}

/** One target to visit. Jobs and outcomes are plain JSON, as they may cross to a worker. */
export interface Job {
  id: number;
  name: string;
  /** Only listed targets get `--header`. */
  isListed: boolean;
  dnsOnly: boolean;
  /** It gets a report even if it publishes nothing, to say what was tried and what came near. */
  wantsReport?: boolean;
  /** Set when it is tried again because DNS gave no answer. */
  hasMissed?: boolean;
  /** Whether it has been listed. Then the look for it takes no short cut. */
  isKnown?: boolean;
  /** How many results it has had in this crawl. */
  attempts?: number;
  /** Set when it was put off before, to wait for this. */
  lane?: string;
}

/** What a visit learnt of the certificates that its network shows. */
export interface CertificatesSeen {
  /** Tells workers apart, whose networks may differ. */
  visitor: string;
  /** Set when it trusted no certificate, and one was what a network that inspects TLS would show. */
  unknown?: { issuer: string; site: string };
  /** Set when a chain rested on roots that only its machine has. */
  trustedBy?: string;
}

export interface Visited {
  tls?: CertificatesSeen;
  verdict: CrawlVerdict;
  reason?: string;
  /** Milliseconds since 1970. */
  at: number;
  /** Set when another try may give more: the milliseconds that a server asked us to wait, or 0. */
  retryAfter?: number;
  /** Why each profile that was not found is absent. Not set when one reason, which is no silence, stands for all. */
  absences?: Record<string, string>;
  /** Where a target that had no audit leads. */
  links?: ProfileLink[];
  audit?: AuditDetails & {
    isPublisher: boolean;
    containsSecrets: boolean;
    /** Gzipped JSON, in base64. */
    report: string;
    published: AsPublished;
  };
}

/** A visit that gave way names what was crowded: a host, an address, or the visitor's own memory. */
export type VisitOutcome = Visited | { lane: string };

/** Visits targets, in this process or through workers. */
export interface Visitor {
  /** How many visits to keep under way. It may change. */
  readonly capacity: number;
  /** Questions a second, while its resolver has made it slow down. */
  readonly dnsSlowedTo?: number;
  /** Before the first visit: where the waits that servers ask for outlast this run. */
  keepHoldsIn(holds: StoredHolds): void;
  /** Names hosts whose servers have answered before, for telling dead servers from a dead network. */
  recall?(hosts: string[]): void;
  visit(job: Job): Promise<VisitOutcome>;
  close(): Promise<void>;
}
