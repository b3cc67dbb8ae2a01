import { distinct } from '../../base/values.js';
import { keyOfEntry } from '../../engine/naming.js';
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

const keysOf = (agent: Agent): string[] => [agent.name, keyOfEntry(agent)];

/** An entry answers for the rows of its own profile, and for those that all profiles share. */
const answersFor = ({ profile }: Agent, row: Result): boolean => row.profile === profile || !protocolOf(row.profile);

/** A pass under a name that two entries have may be the other's, so it is listed for neither. */
function sorterOf(row: Result, agents: Agent[]): (agent: Agent) => keyof Standing | undefined {
  const { passed = [], unmet = true } = row.byEntry ?? {};
  const bearers = new Map<string, number>();
  for (const key of agents.filter((agent) => answersFor(agent, row)).flatMap(keysOf)) {
    bearers.set(key, (bearers.get(key) ?? 0) + 1);
  }
  // A name that no entry has may be another name for any of them.
  if (unmet === true || unmet.some((key) => !bearers.has(key))) return () => 'unmet';
  const [good, bad] = [new Set(passed === true ? [] : passed), new Set(unmet)];
  return (agent) => {
    if (keysOf(agent).some((key) => bad.has(key))) return 'unmet';
    const passes = keysOf(agent).filter((key) => good.has(key));
    if (passed === true || passes.some((key) => bearers.get(key) === 1)) return 'passed';
    return passes.length > 0 ? undefined : 'notApplicable';
  };
}

export function standingsOn(required: string[], { results, agents }: Assessment): (agent: Agent) => Standing {
  const rows = results
    .filter(({ check }) => required.includes(check))
    .map((row) => [row, sorterOf(row, agents)] as const);
  return (agent) => {
    const standing: Standing = { passed: [], notApplicable: [], unmet: [] };
    for (const [row, sort] of rows.filter(([row]) => answersFor(agent, row))) {
      const kind = sort(agent);
      if (kind === 'unmet') standing.unmet.push(row);
      else if (kind) standing[kind].push(row.check);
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
