import type { Level } from '../../model/check.js';
import type { Report } from '../../model/report.js';
import type { CrawlVerdict } from '../../store/model.js';

export const DIFF_FORMAT = 1;

export const CHANGE_KINDS = [
  'regressed',
  'gone',
  'key-changed',
  'endpoint-changed',
  'new',
  'fixed',
  'undecided',
] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** One difference at one target. `undecided` is one that cannot be laid at the publisher's door. */
export interface Change {
  kind: ChangeKind;
  target: string;
  profile: string;
  check?: string;
  level?: Level;
  agent?: string;
  before?: string;
  after?: string;
  message: string;
  /** Whether it makes the exit code 1. */
  regression: boolean;
}

/** What one side knows of one target. A crawl keeps no report of a target at which it found nothing. */
export interface TargetResult {
  verdict: CrawlVerdict;
  reason?: string;
  report?: Report;
  /** The profiles that were looked for. */
  profiles: string[];
  dnsOnly?: boolean;
}

export interface SideTarget {
  name: string;
  /** A linted zone file has a report for each protocol and name in it, which this tells apart. */
  part?: string;
  isOneOfMany?: boolean;
  /** When neither side does, there is nothing to read. */
  publishes: boolean;
  read(): TargetResult;
}

/** A report, a batch or a crawl. */
export interface Side {
  label: { file: string; crawl?: number; at: string };
  run: Omit<Report['run'], 'observedAt'>;
  suiteDigest: string;
  isUnfinished?: boolean;
  /** In order of name, then of part. */
  targets: Iterator<SideTarget>;
}

export type Summary = Record<ChangeKind | 'targets' | 'regressions', number>;

export interface Diff {
  before: Side['label'];
  after: Side['label'];
  /** Ways in which the two sides are not alike. */
  notes: string[];
  /** Can be read once. */
  changes: Iterable<Change>;
  /** Complete once `changes` has been read. */
  summary: Summary;
}
