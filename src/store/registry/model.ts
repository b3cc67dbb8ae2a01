import type { State } from '../../model/report.js';
import type { Tier } from '../../model/tiers.js';
import type { CheckProblem, CrawlVerdict, ProfileResult } from '../model.js';

/** Where a domain stands in one profile. Times are RFC 3339. */
export interface Listing {
  domain: string;
  profile: string;
  /** The domain or URL that was audited. */
  name: string;
  state: State;
  anchored: boolean;
  checkedAt: string;
  verifiedAt?: string;
  /** The permanent id of its latest report. */
  report?: string;
  /** The URL of its document. */
  document?: string;
  dnssec?: string;
  /** Its entries in the index, by type. */
  counts: Record<string, number>;
  /** When it was checked. */
  bestTier: Tier;
}

export interface Standing {
  domain: string;
  state: State;
  entries: number;
  submittedAt?: string;
  checkedAt?: string;
  verdict?: CrawlVerdict;
  reason?: string;
  /** The permanent id of the latest report there is. A re-check that finds nothing leaves none. */
  report?: string;
  profiles: Listing[];
}

export interface CheckResult {
  name: string;
  verdict: CrawlVerdict;
  reason?: string;
  checkedAt: string;
  /** The permanent id of this check's own report. */
  report?: string;
  problems: CheckProblem[];
  /** Those that it found, or that were found before. */
  profiles: ProfileResult[];
  entries: number;
}

export interface Counts {
  domains: Record<State, number>;
  /** Of verified domains. */
  byTld: Record<string, number>;
  /** By the state of their publisher. */
  entries: { profile: string; type: string; state: State; count: number }[];
}

export interface Paged {
  /** Counts from 1. */
  page: number;
  limit: number;
}

export interface Rows<T> {
  rows: T[];
  total: number;
}
