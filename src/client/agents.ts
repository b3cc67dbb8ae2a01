import type { Problem } from '../model/problems.js';
import type { Agent } from '../model/report.js';
import type { WithAnnouncements } from '../model/same-agent.js';
import { meetsTier, TIERS, type Tier } from '../model/tiers.js';

/** An entry, as its own publisher lists it, with the tier that was proven for it. */
export interface DiscoveredAgent extends Agent, WithAnnouncements {
  /** The domain that answers for it. */
  domain: string;
  /** Whether that domain's DNS leads to it, or its own well-known path does where a profile has no record. */
  anchored: boolean;
  /** The domain or URL that was read. */
  source: string;
  /** The entry itself. It is the publisher's text: only `provenTier` has been verified. */
  published: unknown;
}

/** Something that a list lacks, and why. */
export interface Missed {
  /** A domain, a DNS name or a URL. */
  place: string;
  /** Set when it is about one entry: its name or identity. */
  entry?: string;
  /** `fail` when something is wrong there; `inconclusive` when it could not be seen, and may be next time. */
  outcome: Problem['outcome'];
  reason: Problem['reason'];
  message: string;
}

/** The most trusted first. */
export type AgentList = DiscoveredAgent[] & { readonly missed: Missed[] };

/** Network trouble hid whether a domain publishes anything. */
export class DiscoveryFailed extends Error {
  override name = 'DiscoveryFailed';

  constructor(
    domain: string,
    readonly missed: Missed,
  ) {
    super(`cannot tell what ${domain} publishes: ${missed.message}`);
  }
}

export interface Wanted {
  capability?: string;
  /** Any one will do. Empty for any at all. */
  protocols: string[];
  trustMinimum: Tier;
}

export function isWanted(agent: Agent, { capability, protocols, trustMinimum }: Wanted): boolean {
  return (
    meetsTier(agent.provenTier, trustMinimum) &&
    (capability === undefined || agent.capabilities.includes(capability)) &&
    (protocols.length === 0 || protocols.some((protocol) => agent.protocols.includes(protocol)))
  );
}

export function missedAt(place: string, { outcome, reason, message }: Problem, entry?: string): Missed {
  return { place, ...(entry !== undefined && { entry }), outcome, reason, message };
}

export function mostTrustedFirst(a: Pick<Agent, 'provenTier'>, b: Pick<Agent, 'provenTier'>): number {
  return TIERS.indexOf(b.provenTier) - TIERS.indexOf(a.provenTier);
}

/** Copies, so that a caller cannot change what is cached. `missed` is not enumerable, and the list is a plain array. */
export function listOf(agents: DiscoveredAgent[], missed: Missed[]): AgentList {
  const list = agents.map((agent) => structuredClone(agent));
  return Object.defineProperty(list, 'missed', { value: structuredClone(missed) }) as AgentList;
}
