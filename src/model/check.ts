import type { Position } from './problems.js';
import type { Advice } from './reasons.js';

export const LEVELS = ['must', 'should', 'may'] as const;
export type Level = (typeof LEVELS)[number];

/** A check as its suite file gives it. `docs/writing-checks.md` explains each member. */
export interface CheckDefinition {
  id: string;
  title: string;
  level: Level;
  basis: 'stated' | 'implied' | 'convention';
  cite: string;
  include?: string;
  profile?: string;
  needs?: string[];
  each: string;
  where?: Record<string, string | number | boolean | null>;
  when?: Record<string, unknown>;
  ifNone: 'fail' | 'not-applicable';
  schema?: Record<string, unknown>;
  predicate?: string;
  options?: Record<string, string | number>;
  pointer?: string;
  position?: { line: number; column: number };
  reason?: string;
  message?: string;
  fix: string;
  note?: string;
  optIn?: string;
  forBadge?: false;
  revision?: number;
}

export interface Citation {
  id: string;
  document: string;
  section: string;
  url?: string;
}

export interface Check extends CheckDefinition {
  profile: string;
  needs: string[];
  citation: Citation;
  /** A digest of all that decides the outcome. */
  rule: string;
  /** Set on a check from `--suite`. */
  custom?: 'added' | 'replaced';
}

export interface Suite {
  version: string;
  /** Over the built-in checks. */
  digest: string;
  /** Each after the checks that it needs. */
  checks: Check[];
}

export type Outcome = 'pass' | 'fail' | 'not-applicable' | 'blocked' | 'skipped' | 'inconclusive' | 'error';

/** The members of `Advice` are set when the row is `inconclusive` or an `error`. */
export interface Finding extends Partial<Position>, Partial<Advice> {
  subject: string;
  /** The agents, records or resources that it is about, by the names that their publisher gave them. */
  entries?: string[];
  /** Entries past the limit, counted but not named. */
  omittedEntries?: number;
  /** The named item of a list, such as a tool or a skill, in which its place lies. */
  item?: string;
  reason: string;
  message: string;
  found?: string;
  expected?: string;
  /** Ids of exchanges in the report's evidence. */
  evidence?: string[];
}

export interface Result {
  check: string;
  profile: string;
  title: string;
  level: Level;
  outcome: Outcome;
  /** How many subjects were put to the test. */
  examined: number;
  findings: Finding[];
  /** Findings past the limit, counted but not listed. */
  omitted?: number;
  /** On a failing row: how many further things could not be seen. */
  undecided?: number;
  /** On a row that `--require` names: the entries that it passed, and those that it holds back. `true` is all. */
  byEntry?: Record<'passed' | 'unmet', string[] | true>;
  blockedBy?: string;
  /** The check at the root of a `blocked` row, whose outcome it takes. */
  cause?: { check: string; outcome: 'fail' | 'inconclusive' | 'error' };
  fix?: string;
  citation?: Citation;
  rule: string;
}
