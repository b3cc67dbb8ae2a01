import type { AuditOptions, SuiteOptions } from '../audit/options.js';
import { UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { NETWORK_DEFAULTS, type NetworkOptions } from '../net/options.js';
import type { CrawlSummary } from '../store/model.js';

export interface CrawlProgress {
  /** Listed and discovered so far. */
  targets: number;
  done: number;
  /** Targets at which something is published, and passes or fails. */
  found: number;
  verdicts: CrawlSummary['verdicts'];
  /** Questions a second, while the resolver has made the crawl slow down. */
  dnsSlowedTo?: number;
}

export interface CrawlOptions
  extends SuiteOptions,
    Omit<NetworkOptions, 'credentials'>,
    Pick<AuditOptions, 'auditor' | 'trustAnchor' | 'endpoints' | 'queries'> {
  /** The SQLite file. An unfinished crawl in it is resumed. */
  db: string;
  /** Start a new crawl in the database, unless the latest is unfinished and has the same settings. */
  again?: boolean;
  /** Ask only DNS whether a listed domain publishes. */
  dnsOnly?: boolean;
  /** How many links to follow from the list. Default 3. */
  depth?: number;
  /** Links followed from one target. Default 100. */
  maxPeers?: number;
  /** Discovered targets under one registrable domain. Default 100. */
  maxHosts?: number;
  /** The most targets visited at once, by this process or by each worker. Default 200. */
  concurrency?: number;
  /** Further tries for an inconclusive target. Default 1. */
  retries?: number;
  /** Seconds to wait for a resolver or Redis that has stopped answering. Default 30. */
  patience?: number;
  /** Domains that have opted out, each with all that is under it. */
  exclude?: string[];
  /** Paths or URLs of further lists, read after the first. */
  moreLists?: string[];
  /** `text`, `zone`, `json`, or `agentroot` for the origin of a registry. Default: by each list's name. */
  listFormat?: string;
  /** Crawl the registrable domain of each listed name, so example.co.uk for www.example.co.uk. */
  registrable?: boolean;
  /** The header or number, from 1, of the column that holds the domains in a list file. */
  column?: string;
  /** Hand the visits to `assay worker` processes through this Redis. */
  redis?: string;
  /** Stops the crawl, which then rejects with the signal's reason. What is done is kept. */
  signal?: AbortSignal;
  /** Called after each commit. */
  onProgress?(progress: CrawlProgress): void;
  /** Gets one-line notes: unusable lines, pauses, caps. */
  onNotice?(message: string): void;
}

export type Notify = (message: string) => void;

export const CRAWL_DEFAULTS = {
  ...NETWORK_DEFAULTS,
  depth: 3,
  maxPeers: LIMITS.linksPerNode,
  maxHosts: 100,
  concurrency: 200,
  retries: 1,
  patience: 30,
  rate: 2,
};

export const CRAWL_RANGES = {
  depth: [0, 1000],
  maxPeers: [0, LIMITS.linksPerNode],
  maxHosts: [0, 1_000_000],
  concurrency: [1, 20_000],
  retries: [0, 6],
  patience: [0, 86_400],
} satisfies Record<string, [least: number, most: number]>;

type CrawlNumbers = typeof CRAWL_DEFAULTS;

/** Each as it is given, or else its default. One that is out of its range is refused. */
export function numbersIn(options: Partial<CrawlNumbers>): CrawlNumbers {
  const numbers = { ...CRAWL_DEFAULTS };
  for (const name of Object.keys(numbers) as (keyof CrawlNumbers)[]) numbers[name] = options[name] ?? numbers[name];
  for (const [name, [least, most]] of Object.entries(CRAWL_RANGES)) {
    const value = numbers[name as keyof typeof CRAWL_RANGES];
    if (!Number.isInteger(value) || value < least || value > most) {
      throw new UsageError(`${name} takes a whole number from ${least} to ${most}`);
    }
  }
  return numbers;
}

/** What a visitor needs, as plain JSON. It is picked member by member, so that no crawl can write or burst. */
export function visitOptions(options: Omit<CrawlOptions, 'db'>) {
  const { profile, only, skip, suite, at, auditor, trustAnchor, endpoints = false, queries = false } = options;
  const { resolver, ca, proxy, connectTo, header, contact, allowPrivate, exclude = [] } = options;
  const { timeout, rate, ipRate, dnsRate, concurrency, patience } = numbersIn(options);
  return {
    ...{ profile, only, skip, suite, at, auditor, trustAnchor, endpoints, queries, everyAddress: false },
    ...{ resolver, ca, proxy, connectTo, header, contact, allowPrivate, timeout, rate, ipRate, dnsRate },
    ...{ concurrency, patience, exclude },
  };
}

export type VisitOptions = ReturnType<typeof visitOptions>;

/** The crawl cannot go on for now, through no fault of its targets. The same command resumes it. */
export class CrawlStopped extends Error {
  override name = 'CrawlStopped';
}
