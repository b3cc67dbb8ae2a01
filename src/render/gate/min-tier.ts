import type { Result } from '../../model/check.js';
import type { Agent, Report } from '../../model/report.js';
import { meetsTier, type Tier } from '../../model/tiers.js';
import { hadTrouble } from './trouble.js';

/** An agent that claims the tier of `--min-tier`, or a higher one, and does not prove that tier. */
export interface Unproven {
  agent: Agent;
  /** `inconclusive` when what would prove it may be among what could not be seen. */
  status: 'fail' | 'inconclusive';
}

function leavesOpen({ outcome, level, findings, omitted, undecided }: Result, name: string): boolean {
  const isNamed = findings.some(({ entries }) => entries?.includes(name));
  if (outcome === 'fail') return !!undecided && !isNamed;
  if (outcome === 'skipped') return isNamed;
  if (outcome !== 'inconclusive' && outcome !== 'error') return false;
  return isNamed || !!omitted || (level === 'must' && findings.some(({ entries }) => !entries));
}

export function unprovenAgents(report: Report, tier: Tier): Unproven[] {
  const { agents, results, run } = report;
  const short = agents.filter((one) => meetsTier(one.claimedTier, tier) && !meetsTier(one.provenTier, tier));
  // The rows that would tell may be hidden.
  const isPartial = run.only.length + run.skip.length > 0;
  const troubled = report.profiles.filter(({ id }) => isPartial && hadTrouble(report, id)).map(({ id }) => id);
  return short.map((agent) => {
    const isOpen = results.some((row) => row.profile === agent.profile && leavesOpen(row, agent.name));
    return { agent, status: isOpen || troubled.includes(agent.profile) ? 'inconclusive' : 'fail' };
  });
}
