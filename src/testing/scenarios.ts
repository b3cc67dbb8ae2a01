import { expect } from 'vitest';
import { audit } from '../audit/auditor.js';
import { type LintInput, lint } from '../audit/lint/lint.js';
import type { AuditOptions } from '../audit/options.js';
import { assessmentOf, replay } from '../audit/replay/replay.js';
import { distinct } from '../base/values.js';
import { type Lab, type LabSettings, loadScenarios, type Scenario, startLab } from '../lab/lab.js';
import type { Outcome, Result } from '../model/check.js';
import type { Report } from '../model/report.js';
import { closedAfterUse } from './lifetime.js';

/** A lab that lasts for the current test or file. */
export async function labOf(scenarios: Scenario[], settings?: LabSettings): Promise<Lab> {
  return closedAfterUse(await startLab({ scenarios, ...settings }));
}

/** The same with the named scenarios, and the auditor's own site. */
export function labWith(...names: string[]): Promise<Lab> {
  return labOf(loadScenarios().filter(({ name }) => name === 'trust-auditor' || names.includes(name)));
}

/** Audits a scenario as it asks, or lints the file in its `lint` option. Probes beyond discovery run only where it turns them on. */
export async function auditScenario(lab: Lab, name: string, more: AuditOptions = {}): Promise<Report> {
  const { target, options } = lab.site(name);
  const own = options as AuditOptions & { lint?: LintInput };
  if (own.lint) return (await lint(own.lint, own))[0] as Report;
  const connectTo = [...(own.connectTo ?? []), ...lab.options.connectTo];
  return audit(target, { ...lab.options, endpoints: false, queries: false, ...own, connectTo, ...more });
}

/** Audits a scenario in a lab of its own. */
export async function auditAlone(name: string, more?: AuditOptions): Promise<Report> {
  return auditScenario(await labWith(name), name, more);
}

/** As it would be read from a file. */
export const stored = <T>(value: T): T => JSON.parse(JSON.stringify(value));

export async function expectReplays(report: Report): Promise<void> {
  expect(await replay(stored(report))).toEqual(assessmentOf(report));
}

export function rowOf({ results }: Pick<Report, 'results'>, id: string): Result | undefined {
  return results.find(({ check }) => check === id);
}

/** The distinct reasons of each row with an outcome, by check id. */
export function reasonsByCheck({ results }: Pick<Report, 'results'>, outcome: Outcome): Record<string, string[]> {
  const rows = results.filter((result) => result.outcome === outcome);
  return Object.fromEntries(
    rows.map(({ check, findings }) => [check, distinct(findings.map(({ reason }) => reason)).sort()]),
  );
}
