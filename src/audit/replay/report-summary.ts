import { isObject, member } from '../../base/values.js';
import { sealOf } from '../../crypto/proof.js';
import { reportFault } from '../../engine/read-report.js';
import type { Suite } from '../../model/check.js';
import { parseJson } from '../../model/document.js';
import { parseSigned } from '../../model/input-size.js';
import { fault, type Problem } from '../../model/problems.js';
import { REPORT_FORMAT, type Report } from '../../model/report.js';
import { newerFormat } from '../../protocols/kit/badges/credential.js';
import type { ReportSummary } from '../../protocols/kit/badges/summary.js';
import { suiteFor } from '../suite.js';
import { eligibilityOf } from './eligibility.js';
import { reproduce } from './reproduce.js';

/** Why a value cannot be read as a `Report`. */
export function reportProblem(value: unknown): Problem | undefined {
  const flaw = reportFault(value);
  return (
    newerFormat(value, REPORT_FORMAT) ?? (flaw === undefined ? undefined : fault('malformed-report', `it ${flaw}`))
  );
}

/** `own` is a suite with the auditor's own checks, to replay their rows too. */
export async function summariseReport(body: Buffer, isOrdinary: boolean, own?: Suite): Promise<ReportSummary> {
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
  const { doubts, ...reproduction } = await reproduce(report, own ?? suite);
  const audit = { observedAt, suiteVersion: report.suite.version, optIns, reproduction };
  return { seal, audit: { ...audit, ...eligibilityOf(report, suite, doubts) } };
}
