import type { Target } from '../../base/target.js';
import type { Facts, Staged, Subject, Vocabulary } from '../../engine/facts.js';
import type { DnssecStatus } from '../../model/dnssec.js';
import type { DnsQuestion } from '../../model/exchange.js';
import type { Problem } from '../../model/problems.js';
import type { Agent, Expiry, Link, Run } from '../../model/report.js';
import type { Fetched, FetchOptions } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';
import type { SummariseReport } from './badges/summary.js';

/** What `lint` hands to a collector in place of the network. Every exchange then fails as `offline`. */
export type Given =
  | { kind: 'document'; fetched: Fetched }
  | { kind: 'txt'; records: { label: string; strings: string[]; line: number }[]; misplaced?: Problem }
  | { kind: 'manifest'; file: Subject<Staged>; discovery?: Subject };

export interface Collecting {
  /** In `lint` with no `--domain`, its `host` is empty. */
  target: Target;
  observer: Observer;
  run: Run;
  /** The time at which expiry is judged. */
  now: number;
  given?: Given;
  summariseReport: SummariseReport;
}

/** Something behind an entry that can be probed. */
export interface DeclaredEndpoint {
  /** `a2a` may be the service or its card. */
  kind: 'mcp' | 'a2a' | 'a2a-card' | 'skills-index' | 'skill-md';
  url: string;
  /** The entry that declares it. */
  declaredBy: Subject;
  /** For a card: the A2A endpoint that the entry gives beside it. */
  service?: string;
  transport?: string;
  tools?: string[];
}

export interface Collected {
  /** The domain that answers for the entries. */
  domain: string;
  /** Whether DNS at that domain leads to what was audited. */
  anchored: boolean;
  /** The target is a URL, and DNS did not say whether it leads there. */
  anchorUndecided: boolean;
  facts: Facts;
  dnssec?: DnssecStatus;
  documents: string[];
  agents: Omit<Agent, 'profile'>[];
  endpoints: DeclaredEndpoint[];
  links: Link[];
  omittedLinks?: number;
  expiries: Expiry[];
  notes: string[];
  /** Further facts, from probes that could disturb others. Called when all else in the audit is done. */
  last?(): Promise<Facts>;
}

/** What DNS says about a protocol at one domain. `declined` is an explicit "not offered". */
export type Announcement =
  | { says: 'yes' | 'declined' }
  | {
      says: 'no';
      /** Records at the name that belong to something else. */
      unrelated?: number;
      /** A wildcard answers for the name, and none of these, the places that it leads to, has a document. */
      wildcardLeadsTo?: Fetched[];
    }
  | { says: 'unknown'; problem: Problem };

/** A check that an earlier release failed more often. A baseline of that release must not go stale for it. */
export type EasedCheck = { check: string } & (
  | { /** Some of its findings are now this check's. */ into: string }
  | { /** Some of its findings at pointers that end so are now none at all. */ at: string }
);

/** The domain whose DNS leads to a URL, or why it cannot be told whether any does. */
export interface Backing {
  domain?: string;
  problem?: Problem;
}

export interface Protocol extends Vocabulary {
  title: string;
  /** The question that finds a publisher: `<prefix>.<domain>`. */
  record: { prefix: string; type: DnsQuestion['type']; isOptional?: boolean };
  wellKnown: string;
  /** How the document is fetched, so that detection and collection share one exchange. */
  fetchOptions?: FetchOptions;
  /** The `must` check that carries the cause when it cannot be told whether anything is published. */
  presenceCheck: string;
  easedChecks?: EasedCheck[];
  /** In a sweep of DNS alone, a domain that publishes nothing must cost one question. */
  announcement(domain: string, observer: Observer, isSweep?: boolean): Promise<Announcement>;
  /** Whether a JSON value is recognisably meant as this protocol's document. */
  recognises(value: unknown): boolean;
  /** Whether the joined text of a TXT record is meant for this protocol. */
  recognisesTxt(text: string): boolean;
  /** For a document at the well-known path of a host that has no record. Not given when the record is optional. */
  domainServed?(url: string, observer: Observer): Promise<Backing>;
  /** Signs of an attempt to publish. Asked when no profile is present, or a record that is needed is missing. */
  nearMisses?(domain: string, observer: Observer): Promise<string[]>;
  /** Called only when the profile is present. */
  collect(context: Collecting): Promise<Collected>;
}

/** Checks that run once over what all the present profiles declare. They have no verdict, so none is a `must`. */
export interface Companion extends Vocabulary {
  advisory: true;
  title: string;
  collect(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<Facts>;
}

/** A published entry, with its row for the report. */
export interface Entry {
  subject: Subject;
  agent: Omit<Agent, 'profile'>;
}
