import { isIP } from 'node:net';
import { unlessThrown } from '../base/errors.js';
import { hostOf, isAtOrUnder, parentOf, parseHttpsUrl } from '../base/names.js';
import { siteOf } from '../base/registrable.js';
import { parseTarget, type Target } from '../base/target.js';
import { compareText, remember } from '../base/values.js';
import { locateDidWeb } from '../crypto/did.js';
import { asOne, sameAgents } from '../model/same-agent.js';
import { hostInIdentity } from '../protocols/index.js';
import type { Lead } from '../protocols/kit/mesh.js';
import { type DiscoveredAgent, mostTrustedFirst } from './agents.js';

export const targetOf = (text: string): Target[] => unlessThrown(() => [parseTarget(text)]) ?? [];

/** An identity that names a host belongs to the domains at and above that host. Anyone can publish a copy elsewhere. */
export function isOwn({ identity, domain }: DiscoveredAgent): boolean {
  return isAtOrUnder(hostInIdentity(identity) ?? domain, domain);
}

/** Where the agent may be published: at or above the host of its identity or, if that names none, of its endpoint. */
export function homesOf({ identity, endpoint }: Lead): Target[] {
  const url = parseHttpsUrl(locateDidWeb(identity)?.url ?? endpoint);
  if (!url) return [];
  const host = hostOf(url);
  const homes = [url.origin];
  for (let name = host; !isIP(host) && isAtOrUnder(name, siteOf(host)) && name; name = parentOf(name)) homes.push(name);
  return homes.flatMap(targetOf);
}

/** Each agent once, in an order that does not depend on who answered first. */
export function ranked(agents: DiscoveredAgent[]): DiscoveredAgent[] {
  const sorted = agents
    .filter(isOwn)
    .sort((a, b) => mostTrustedFirst(a, b) || +b.anchored - +a.anchored || compareText(a.domain, b.domain));
  // Two domains may both own an identity, one being above the other.
  const owners = new Map<string, string>();
  const byDomain = new Map<string, DiscoveredAgent[]>();
  for (const agent of sorted) {
    const { identity, domain } = agent;
    if (hostInIdentity(identity) && remember(owners, identity, () => domain) !== domain) continue;
    remember(byDomain, domain, (): DiscoveredAgent[] => []).push(agent);
  }
  const othersOf = new Map([...byDomain.values()].flatMap(sameAgents).map(([best, ...others]) => [best, others]));
  return sorted.flatMap((agent) => {
    const others = othersOf.get(agent);
    return others ? asOne(agent, others) : [];
  });
}
