import type { Level } from '../model/check.js';
import type { Expiry } from '../model/report.js';
import type { Tier } from '../model/tiers.js';
import type { Cap, CrawlSummary, Method } from '../store/model.js';
import type { TargetStanding } from '../store/publishers.js';

export const SUMMARY_FORMAT = 1;

/** How a target came into the crawl. Only `listed` ones are a sample of anything, so only they give rates. */
export const GROUPS = ['listed', 'discovered', 'earlier'] as const;
export type SourceGroup = (typeof GROUPS)[number];

export const PUBLISHER_VERDICTS = ['pass', 'fail', 'inconclusive'] as const;
export type PublisherVerdict = (typeof PUBLISHER_VERDICTS)[number];

/** `none`: no DNS record leads to the document, so there is nothing to validate. */
export const DNSSEC_STATES = ['secure', 'insecure', 'bogus', 'undecided', 'none'] as const;

export const EXPIRY_KINDS = ['certificate', 'attestation', 'badge', 'resource'] as const;
/** They do not overlap: `month` is from the end of `week` to 30 days. */
export const HORIZONS = ['expired', 'week', 'month', 'quarter', 'later'] as const;
export type Horizon = (typeof HORIZONS)[number];

export const LINK_STATES = ['mutual', 'oneWay', 'subdomain', 'dead', 'undecided', 'notCrawled'] as const;
export type LinkState = (typeof LINK_STATES)[number];

export const CHANGES = ['started', 'stopped', 'regressed', 'fixed', 'firstSeen', 'notSeen'] as const;
export type PublisherChange = (typeof CHANGES)[number];

export type Counts<Key extends string> = Record<Key, number>;

export function zeros<Key extends string>(keys: readonly Key[]): Counts<Key> {
  return tableOf(keys, () => 0);
}

export function tableOf<Key extends string, Value>(
  keys: readonly Key[],
  make: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}

export function sum(counts: Counts<string> | number[]): number {
  return Object.values(counts).reduce((all, value) => all + value, 0);
}

export interface ProtocolFigures {
  id: string;
  title: string;
  publishers: Counts<SourceGroup>;
  verdicts: Counts<PublisherVerdict>;
  dnssec: Counts<(typeof DNSSEC_STATES)[number]>;
}

export interface FailureFigures {
  check: string;
  title: string;
  level: Level;
  publishers: number;
  /** The publishers of the check's profile, or all of them for a check that belongs to none. */
  of: number;
}

/** The commonest values of something that publishers name freely. */
export interface Ranking {
  distinct: number;
  top: { name: string; publishers: number; entries: number }[];
}

export interface FederationFigures {
  links: Counts<LinkState>;
  /** Publishers joined by links in either direction. */
  components: { count: number; largest: number; publishers: number };
  /** Publishers that can all reach each other along links. */
  cycles: { count: number; largest: number; publishers: number };
}

export interface CrawlFigures {
  id: number;
  startedAt: string;
  finished: boolean;
  method: Method;
  staging: boolean;
  suiteVersion: string;
  /** Whether its method, settings and suite are those of the reported crawl. Its list may still differ. */
  sameMethod: boolean;
  /** Those that it looked for. Adoption compares only between crawls that have the same. */
  profiles: string[];
  /** Its list is too short to give a rate of adoption. */
  spotCheck?: true;
  listed: Counts<TargetStanding>;
  publishers: Counts<PublisherVerdict>;
}

export interface Download {
  file: string;
  rows: number;
  bytes: number;
  /** Of the file as it is served, in hexadecimal. */
  sha256: string;
}

/** Every figure of an ecosystem report. `reports/crawl-summary.schema.json` describes it. */
export interface EcosystemSummary {
  format: typeof SUMMARY_FORMAT;
  kind: 'crawl-summary';
  tool: { name: string; version: string };
  crawl: CrawlSummary;
  population: Record<SourceGroup, Counts<TargetStanding>>;
  /** From here on, figures are over all publishers, of whatever group. */
  publishers: Counts<PublisherVerdict>;
  protocols: ProtocolFigures[];
  failures: FailureFigures[];
  /** Entries by claimed tier, then by proven tier. */
  tiers: Record<Tier, Counts<Tier>>;
  expiries: { from: string; kinds: Record<Expiry['kind'], Counts<Horizon>> };
  types: Ranking;
  capabilities: Ranking;
  federation: FederationFigures;
  /** The publishers with links that a cap kept the crawl from following. */
  caps: Counts<Cap>;
  /** Oldest first, and ending with the reported crawl. */
  history: CrawlFigures[];
  change?: { since: number; publishers: Counts<PublisherChange> };
  downloads: Download[];
}

/** Set when the reported crawl is a spot check. `survey` is the last finished crawl before it that is none. */
export function spotCheckIn({ history }: Pick<EcosystemSummary, 'history'>): { survey?: CrawlFigures } | undefined {
  if (!history.at(-1)?.spotCheck) return undefined;
  return { survey: history.findLast(({ spotCheck, finished }) => finished && !spotCheck) };
}
