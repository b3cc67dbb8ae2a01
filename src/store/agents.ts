import type { Agent } from '../model/report.js';
import { withBadge } from '../model/tiers.js';
import { withoutNulls } from './statements.js';

/**
 * The columns of `agents`, named `entry`, that `agentFrom` reads. `proven_until` is the end of the
 * signature. A crawl by 0.1.0 may list several badges and not say which proved the tier, so the first to end counts.
 */
export const AGENT_COLUMNS = `profile, name, identity, type, title, description, endpoint, capabilities, protocols, status,
  claimed_tier AS claimedTier, proven_tier AS provenTier, entry_digest AS entryDigest, key, proven_until AS provenUntil,
  iif(proven_tier = 'audited', (SELECT min(at) FROM expiries
    WHERE target = entry.target AND profile = entry.profile AND kind = 'badge' AND subject = entry.name
      AND unixepoch(at) > (SELECT checked_at FROM targets WHERE targets.id = entry.target)), NULL) AS badgeUntil`;

export function agentFrom<T extends Agent = Agent>(row: unknown): T {
  const columns = row as Record<'capabilities' | 'protocols', string> & { badgeUntil: string | null };
  const { capabilities, protocols, badgeUntil } = columns;
  const agent = withoutNulls<T>({
    ...columns,
    capabilities: JSON.parse(capabilities),
    protocols: JSON.parse(protocols),
    badgeUntil: null,
  });
  return badgeUntil
    ? withBadge({ ...agent, provenTier: agent.key ? 'org-verified' : 'self-declared' }, badgeUntil)
    : agent;
}
