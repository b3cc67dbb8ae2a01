import { compareText, countUp } from '../../base/values.js';
import type { Agent } from '../../model/report.js';
import { meetsTier } from '../../model/tiers.js';
import type { ProfileChange } from './checks.js';

/** What may be concluded, given how the two audits went. */
interface Certainty {
  /** Whether each side's list of agents is whole. */
  listedBefore: boolean;
  listedAfter: boolean;
  /** Why a lower tier may be no fault of the publisher's. */
  excuse?: string;
}

/** By type and name. Namesakes are paired in a fixed order, so that reordering a document changes nothing. */
function byName(agents: Agent[]): Map<string, Agent> {
  const rank = ({ identity, endpoint, key }: Agent): string => [identity, endpoint, key].join('\n');
  const seen = new Map<string, number>();
  return new Map(
    agents
      .toSorted((a, b) => compareText(a.name, b.name) || compareText(rank(a), rank(b)))
      .map((agent) => {
        const name = JSON.stringify([agent.type, agent.name]);
        return [`${name} ${countUp(seen, name)}`, agent];
      }),
  );
}

function* changesIn(before: Agent, after: Agent, excuse?: string): Generator<ProfileChange> {
  const change = (
    kind: ProfileChange['kind'],
    what: string,
    from?: string,
    to?: string,
    remark = '',
  ): ProfileChange => ({
    kind,
    agent: after.name,
    before: from,
    after: to,
    message: `${what} went from ${from ?? 'none'} to ${to ?? 'none'}${remark}`,
    regression: kind === 'regressed',
  });
  if (before.provenTier !== after.provenTier) {
    const tiers = [before.provenTier, after.provenTier] as const;
    if (meetsTier(after.provenTier, before.provenTier)) yield change('fixed', 'the proven tier', ...tiers);
    else if (excuse) yield change('undecided', 'the proven tier', ...tiers, `, but ${excuse}`);
    else yield change('regressed', 'the proven tier', ...tiers);
  }
  // A key that is no longer proven shows as a lower tier.
  if (before.key && after.key && before.key !== after.key)
    yield change('key-changed', 'the key', before.key, after.key);
  if (before.endpoint !== after.endpoint)
    yield change('endpoint-changed', 'the endpoint', before.endpoint, after.endpoint);
}

export function* agentDifferences(before: Agent[], after: Agent[], certainty: Certainty): Generator<ProfileChange> {
  const [earlier, later] = [byName(before), byName(after)];
  for (const [name, agent] of later) {
    const old = earlier.get(name);
    if (old) yield* changesIn(old, agent, certainty.excuse);
    else if (certainty.listedBefore) {
      yield { kind: 'new', agent: agent.name, message: `this ${agent.type} is now listed`, regression: false };
    }
  }
  for (const [name, agent] of earlier) {
    if (later.has(name) || !certainty.listedAfter) continue;
    yield { kind: 'gone', agent: agent.name, message: `this ${agent.type} is no longer listed`, regression: false };
  }
}
