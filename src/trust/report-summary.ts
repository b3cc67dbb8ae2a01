import { suiteFor } from '../audit/suite.js';
import { parseJson } from '../observe/json.js';
import { fault, type Problem } from '../observe/problems.js';
import { reportFault } from '../report/read.js';
import { REPORT_FORMAT, type Report } from '../report/report.js';
import { isObject, member } from '../values.js';
import { newerFormat } from './credential.js';
import { type Eligibility, eligibilityOf } from './eligibility.js';
import { type Seal, sealOf } from './proof.js';
import { type Reproduction, reproduce } from './reproduce.js';
import { parseSigned } from './signed-json.js';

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

/** Why a value cannot be read as a `Report`. */
export function reportProblem(value: unknown): Problem | undefined {
  const flaw = reportFault(value);
  return (
    newerFormat(value, REPORT_FORMAT) ?? (flaw === undefined ? undefined : fault('malformed-report', `it ${flaw}`))
  );
}

/** `isOrdinary` holds it to the limits of a published document. */
export async function summariseReport(body: Buffer, isOrdinary: boolean): Promise<ReportSummary> {
  const { document, problem: unreadable } = isOrdinary ? parseJson(body, { isFetched: true }) : parseSigned(body);
  if (!document) return { problem: unreadable };
  const { value } = document;
  if (!isObject(value) || member(value, 'results') === undefined) {
    return { problem: fault('not-a-report', 'this is JSON, but not a report') };
  }
  const seal = sealOf(value, document.duplicateKeys());
  const problem = reportProblem(value);
  if (problem) return { seal, problem };

  const report = value as unknown as Report;
  const suite = await suiteFor();
  const { observedAt, optIns } = report.run;
  const { doubts, ...reproduction } = await reproduce(report, suite);
  const audit = { observedAt, suiteVersion: report.suite.version, optIns, reproduction };
  return { seal, audit: { ...audit, ...eligibilityOf(report, suite, doubts) } };
}
