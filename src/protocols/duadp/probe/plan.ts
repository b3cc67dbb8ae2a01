import { compareText, distinct, remember } from '../../../base/values.js';
import type { Listing } from '../listings.js';
import { type Query, queryFor, unmetFilters } from '../query.js';

const OWN_CAPABILITIES = 4;
const PEER_CAPABILITIES = 3;

export interface Planned {
  query: Query;
  /** It names something that the node may not know, so a 4xx is as good as an empty list. */
  mayBeRefused?: boolean;
}

interface Group {
  capability: string;
  agents: Listing[];
}

/** The most shared capability first. */
function groupsOf(agents: Listing[]): Group[] {
  const groups = new Map<string, Group>();
  const active = agents.filter(({ isActive }) => isActive);
  for (const agent of active.length > 0 ? active : agents) {
    for (const capability of distinct(agent.capabilities)) {
      if (capability !== '') remember(groups, capability, () => ({ capability, agents: [] })).agents.push(agent);
    }
  }
  return [...groups.values()].sort(
    (a, b) => b.agents.length - a.agents.length || compareText(a.capability, b.capability),
  );
}

function protocolsOf(agents: Listing[]): string[] {
  return distinct(agents.flatMap(({ protocols }) => protocols)).slice(0, 8);
}

/** Matches every agent of the group. */
function broad({ capability, agents }: Group, rest?: Partial<Query>): Query {
  const protocols = protocolsOf(agents);
  return queryFor(capability, { ...(protocols.length > 0 && { protocols }), ...rest });
}

function mostVaried(groups: Group[], trait: (agent: Listing) => string): Group | undefined {
  const variety = groups.map(({ agents }) => new Set(agents.map(trait)).size);
  return groups[variety.indexOf(variety.reduce((most, count) => Math.max(most, count), 0))];
}

function protocolQuery(group: Group, unknown: string): Planned {
  const known = [...protocolsOf(group.agents), 'mcp', 'a2a'].map((protocol) => broad(group, { protocols: [protocol] }));
  const query = known.find((one) => group.agents.some((agent) => unmetFilters(agent, one).length > 0));
  return { query: query ?? broad(group, { protocols: [unknown] }), mayBeRefused: !query };
}

/** Queries that the node's own agents can tell a right answer to from a wrong one. The first is the plainest. */
export function planQueries(own: Listing[], peers: Listing[], unknown: string): Planned[] {
  const groups = groupsOf(own);
  const largest = groups[0] ?? { capability: 'code-review', agents: [] };
  const tiered = mostVaried(groups, ({ claimedTier }) => claimedTier) ?? largest;
  const mixed = mostVaried(groups, ({ protocols }) => protocols.toSorted().join()) ?? largest;
  const local = distinct([largest, tiered, mixed, ...groups.slice(-OWN_CAPABILITIES).reverse()]);
  const foreign = groupsOf(peers).slice(0, PEER_CAPABILITIES);
  const everyone = [...own, ...peers];
  const across = ({ capability }: Group, rest?: Partial<Query>): Query => {
    const agents = everyone.filter(({ capabilities }) => capabilities.includes(capability));
    return broad({ capability, agents }, { federate: true, ...rest });
  };
  const shared = mostVaried(groupsOf(everyone), ({ claimedTier }) => claimedTier) ?? largest;
  const planned: Planned[] = [
    ...local.slice(0, OWN_CAPABILITIES).map((group) => ({ query: broad(group) })),
    { query: broad(largest, { capability: unknown }), mayBeRefused: true },
    // Finds a registry that matches part of a name.
    { query: broad(largest, { capability: largest.capability.slice(0, -1) || unknown }), mayBeRefused: true },
    // The whitepaper's query writes the second tier as "verified", and its trust model as "org-verified".
    { query: broad(tiered, { trust_minimum: 'verified' }) },
    { query: broad(tiered, { trust_minimum: 'org-verified' }), mayBeRefused: true },
    { query: broad(tiered, { trust_minimum: 'audited' }) },
    protocolQuery(mixed, unknown),
    { query: broad(largest, { max_results: 1 }) },
    ...[shared, ...foreign].map((group) => ({ query: across(group) })),
    { query: across(shared, { trust_minimum: 'verified' }) },
    { query: across(shared, { max_results: 1 }) },
    { query: across(shared, { capability: unknown }), mayBeRefused: true },
  ];
  return [...new Map(planned.map((one) => [JSON.stringify(one.query), one])).values()];
}
