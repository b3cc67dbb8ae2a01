import { compareText, countUp } from '../../base/values.js';
import type { Report } from '../../model/report.js';
import type { Side } from './model.js';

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
