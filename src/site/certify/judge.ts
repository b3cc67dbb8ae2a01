import type { Client } from '../../badges/practice/client.js';
import type { Holder } from '../../badges/practice/review.js';
import type { Signer } from '../../crypto/signer.js';
import { namedMessage } from '../../model/finding-names.js';
import type { Agent, Report } from '../../model/report.js';
import { type Tier, withBadge } from '../../model/tiers.js';
import type { Verdict } from '../../model/verdict.js';
import { isPublisher } from '../../protocols/kit/rules/badges.js';
import { counts, type FailOn, gate, worstVerdict } from '../../render/gate/gate.js';
import { gateNotes } from '../../render/gate-notes.js';

export interface Strictness {
  failOn?: FailOn;
  minTier?: Tier;
}

/**
 * The audit did not read the site's own badges. This is what `check` would make of the client once it does, from the
 * ledger as it now stands.
 */
export function judgeClient(
  client: Client,
  report: Report,
  issuer: Signer,
  { failOn = 'must', minTier }: Strictness,
): { verdict: Verdict; problems: string[] } {
  const linked = client.holders.filter(({ agent }) => agent.badgeLinks?.pending.length);
  const showsOwn = (holder: Holder): boolean =>
    client.isCovered(holder) && !!holder.agent.badgeLinks?.pending.every((url) => client.urlsOf(holder).includes(url));
  const isIndependent = !isPublisher(issuer, { domain: report.target, dids: report.agents.map(({ key }) => key) });
  const ends = new Map<Agent, string | undefined>(
    linked.filter(showsOwn).map(({ agent, record }) => [agent, record?.badge.validUntil]),
  );
  const agents = report.agents.map((agent) => {
    const end = isIndependent && !agent.badgeObstacle && ends.get(agent);
    return end ? withBadge(agent, end) : agent;
  });
  const gated = gate({ ...report, agents }, failOn, [], undefined, minTier);

  const counted = report.results.filter((row) => counts(row, report, failOn));
  const unread = counted.filter(({ findings }) => findings.some(({ reason }) => reason === 'badge-pending'));
  const misled = linked.filter(({ agent }) => !ends.has(agent)).map(({ agent }) => agent);
  const failsFor = ({ profile, claimedTier }: Agent): boolean =>
    (claimedTier === 'audited' || failOn === 'should') && unread.some((row) => row.profile === profile);

  const explained = new Set(client.obstacles.map(({ check }) => check));
  const rows = counted.filter(
    ({ check, outcome }) => ['fail', 'inconclusive', 'error'].includes(outcome) && !explained.has(check),
  );
  const problems = [
    ...rows.map(({ check, outcome, findings: [first] }) => `${check}: ${first ? namedMessage(first) : outcome}`),
    ...gateNotes(gated),
    ...misled.map(
      ({ name, profile, badgeLinks }) =>
        `${name} (${profile}) links to ${badgeLinks?.pending.join(', ')}, where no badge counts for it`,
    ),
  ];
  // An audit that saw nothing found no agent either, which is not worth saying twice.
  const obstacles = client.obstacles.filter(({ check }) => check || report.agents.length > 0 || explained.size === 1);
  return {
    verdict: worstVerdict([gated.status, misled.some(failsFor) ? 'fail' : 'pass']),
    problems: [...obstacles.map(({ message }) => message), ...problems],
  };
}
