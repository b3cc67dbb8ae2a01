import { getHeapStatistics } from 'node:v8';
import { UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { compareText, countUp, listAt, member } from '../../base/values.js';
import { readJsonWithin, reportFault } from '../../engine/read-report.js';
import { REPORT_FORMAT, type Report } from '../../model/report.js';
import type { Side } from './model.js';

/** Room for two files, at several times what a parsed value takes. */
const HEAP_BYTES_PER_VALUE = 512;

/** The reports in a file: one, signed or not, or a batch. */
export function readReports(file: string): [Report, ...Report[]] {
  // A batch grows with its targets, so it may pass the limit for one report as far as this process has the memory.
  const room = getHeapStatistics().heap_size_limit / HEAP_BYTES_PER_VALUE;
  const value = readJsonWithin(file, Math.max(LIMITS.signedValues, room));
  const isBatch = member(value, 'kind') === 'batch';
  if (isBatch && Number(member(value, 'format')) > REPORT_FORMAT) {
    throw new UsageError(`${file} is from a newer release; upgrade assay to read it`);
  }
  const reports = isBatch ? listAt(value, 'reports') : [value];
  const fault = reports.length === 0 ? 'holds no report' : reports.map(reportFault).find(Boolean);
  if (fault) throw new UsageError(`${file} ${fault}`);
  return reports as [Report, ...Report[]];
}

export function reportSide(file: string, reports: [Report, ...Report[]]): Side {
  const [{ run, suite }] = reports;
  const totals = new Map<string, number>();
  for (const { target } of reports) countUp(totals, target);
  const targets = reports
    .map((report) => ({
      name: report.target,
      part: report.profiles.map(({ id, domain }) => `${id} ${domain}`).join(),
      isOneOfMany: totals.get(report.target) !== 1,
      publishes: report.verdict !== 'absent',
      read: () => ({ verdict: report.verdict, report, profiles: report.run.profiles }),
    }))
    .sort((a, b) => compareText(a.name, b.name) || compareText(a.part, b.part));
  return { label: { file, at: run.observedAt }, run, suiteDigest: suite.digest, targets: targets.values() };
}
