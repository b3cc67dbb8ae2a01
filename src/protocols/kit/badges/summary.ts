import type { Seal } from '../../../crypto/proof.js';
import type { Problem } from '../../../model/problems.js';
import type { Doubt, Reproduction } from '../../../model/reproduction.js';
import type { BadgeSubject, BadgeTerms, RequiredChecks } from './credential.js';

/** How one agent of a report stands towards a badge. */
export interface BadgeCandidate {
  name: string;
  subject: BadgeSubject;
  /** The latest time until which a badge may last. */
  until: number;
  /** The key that the publisher signed the agent with, as a did:key. */
  key?: string;
  /** What stands in the way of this agent alone. */
  obstacle?: string;
  doubt?: Doubt;
  required?: RequiredChecks;
}

/** What stands in the way of every agent of a report. */
export interface BadgeObstacle {
  /** Set when it is the outcome of a check. */
  check?: string;
  message: string;
  /** A badge that is marked as staging is not held back by it. */
  passesInStaging?: true;
  /** The build that made the report may not have needed this check for a badge. */
  isUncertain?: true;
}

export interface AuditPolicy {
  /** The opt-in groups in which a `must` or a `should` failed, or was not decided. */
  failedGroups: string[];
  houseRules: string[];
}

export interface Eligibility {
  /** Not set in a summary that 0.1.0 recorded. */
  policy?: AuditPolicy;
  obstacles: BadgeObstacle[];
  candidates: BadgeCandidate[];
}

/**
 * What is recorded in place of the signed report behind a badge, so that renewals do not nest. Its signature is
 * checked afterwards, from `seal`, so that a `did:web` is resolved through the recorded network like anything else.
 */
export interface ReportSummary {
  /** Not set when the body is no JSON object. */
  seal?: Seal;
  /** Why there is no `audit`. */
  problem?: Problem;
  audit?: Eligibility & { observedAt: string; suiteVersion: string; optIns: string[]; reproduction: Reproduction };
}

/** Replays a report, which takes a whole audit. `isOrdinary` holds it to the limits of a published document. */
export type SummariseReport = (body: Buffer, isOrdinary: boolean) => Promise<ReportSummary>;

/** The most that a badge may say of the audit behind it. */
export function termsOf(optIns: string[], policy?: AuditPolicy, required?: RequiredChecks): BadgeTerms {
  const { failedGroups = [], houseRules = [] } = policy ?? {};
  return {
    optIns: optIns.filter((group) => !failedGroups.includes(group)),
    ...(required && { required }),
    ...(houseRules.length > 0 && { houseRules }),
  };
}

/** Those that hold back a badge, which may be marked as staging. */
export function obstaclesTo(isStaging: boolean, obstacles: BadgeObstacle[]): BadgeObstacle[] {
  return obstacles.filter(({ passesInStaging }) => !(isStaging && passesInStaging));
}
