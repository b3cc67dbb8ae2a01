import { prettyJson } from '../base/files.js';
import { REPORT_FORMAT } from '../model/report.js';
import { type Gated, worstVerdict } from './gate/gate.js';

/** One target's report as it is; several in a batch. */
export function renderJson(runs: Gated[]): string {
  const reports = runs.map(({ report }) => report);
  if (reports.length === 1) return prettyJson(reports[0]);
  const verdict = worstVerdict(reports.map((report) => report.verdict));
  return prettyJson({ format: REPORT_FORMAT, kind: 'batch', verdict, reports });
}
