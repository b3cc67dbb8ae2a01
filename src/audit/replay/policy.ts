import { distinct } from '../../base/values.js';
import type { Outcome, Result, Suite } from '../../model/check.js';
import { namedMessage } from '../../model/finding-names.js';
import type { Agent, Assessment, Report, Run } from '../../model/report.js';
import { protocolOf } from '../../protocols/index.js';
import type { RequiredChecks } from '../../protocols/kit/badges/credential.js';
import type { AuditPolicy } from '../../protocols/kit/badges/summary.js';

/** How one entry stands on the checks that `--require` named. */
export interface Standing extends RequiredChecks {
  /** The rows that failed for it, or could not be decided for it. */
  unmet: Result[];
}

function sorterOf(row: Result, names: Set<string>): (name: string) => keyof Standing {
  const { passed = [], unmet = true } = row.byEntry ?? {};
  // A name that no entry has may be another name for any of them.
  if (unmet === true || unmet.some((name) => !names.has(name))) return () => 'unmet';
  const [good, bad] = [new Set(passed === true ? names : passed), new Set(unmet)];
  return (name) => (bad.has(name) ? 'unmet' : good.has(name) ? 'passed' : 'notApplicable');
}

/** An entry answers for the rows of its own profile, and for those that all profiles share. */
export function standingsOn(required: string[], { results, agents }: Assessment): (agent: Agent) => Standing {
  const names = new Set(agents.map(({ name }) => name));
  const rows = results
    .filter(({ check }) => required.includes(check))
    .map((row) => [row, sorterOf(row, names)] as const);
  return ({ name, profile }) => {
    const standing: Standing = { passed: [], notApplicable: [], unmet: [] };
    for (const [row, sort] of rows.filter(([row]) => row.profile === profile || !protocolOf(row.profile))) {
      const kind = sort(name);
      if (kind === 'unmet') standing.unmet.push(row);
      else standing[kind].push(row.check);
    }
    return standing;
  };
}

/** Why a required row holds an entry back, in the words of the finding that is nearest to it. */
export function shortfallOf(row: Result, { name }: Agent, { results }: Assessment): string {
  const root = results.find(({ check }) => check === row.cause?.check) ?? row;
  const finding = root.findings.find(({ entries }) => entries?.includes(name) ?? true);
  const cause = finding ? namedMessage(finding) : 'it could not be decided for this entry';
  return `${row.check} is required, and did not pass: ${root === row ? '' : `${root.check}: `}${cause}`;
}

/** The required checks that anyone can replay. */
export function builtInRequired({ required = [], customChecks }: Run): string[] {
  return required.filter((check) => !customChecks.added.includes(check));
}

const UNSOUND: Outcome[] = ['fail', 'inconclusive', 'error', 'blocked'];

export function policyOf({ run, results }: Report, { checks }: Suite): AuditPolicy {
  const groups = new Map(checks.map(({ id, optIn }) => [id, optIn]));
  const isUnsound = ({ level, outcome }: Result): boolean => level !== 'may' && UNSOUND.includes(outcome);
  const binds = ({ check, level }: Result): boolean => level === 'must' || !!run.required?.includes(check);
  return {
    failedGroups: distinct(results.filter(isUnsound).flatMap(({ check }) => groups.get(check) ?? [])),
    houseRules: results
      .filter((row) => run.customChecks.added.includes(row.check) && binds(row))
      .map(({ check }) => check),
  };
}
