import { audit } from '../audit/auditor.js';
import { type LintInput, lint } from '../audit/lint/lint.js';
import type { AuditOptions } from '../audit/options.js';
import { distinct } from '../base/values.js';
import { type Lab, loadScenarios, startLab } from '../lab/lab.js';
import type { Outcome } from '../model/check.js';
import type { Report } from '../model/report.js';

/** A lab that serves only the named scenarios. */
export function labWith(...names: string[]): Promise<Lab> {
  return startLab({ scenarios: loadScenarios().filter(({ name }) => names.includes(name)) });
}

/** Audits a scenario as it asks, or lints the file in its `lint` option. Probes beyond discovery run only where it turns them on. */
export async function auditScenario(lab: Lab, name: string, more: AuditOptions = {}): Promise<Report> {
  const { target, options } = lab.site(name);
  const own = options as AuditOptions & { lint?: LintInput };
  if (own.lint) return (await lint(own.lint, own))[0] as Report;
  const connectTo = [...(own.connectTo ?? []), ...lab.options.connectTo];
  return audit(target, { ...lab.options, endpoints: false, queries: false, ...own, connectTo, ...more });
}

/** The distinct reasons of each row with an outcome, by check id. */
export function reasonsByCheck({ results }: Pick<Report, 'results'>, outcome: Outcome): Record<string, string[]> {
  const rows = results.filter((result) => result.outcome === outcome);
  return Object.fromEntries(
    rows.map(({ check, findings }) => [check, distinct(findings.map(({ reason }) => reason)).sort()]),
  );
}
