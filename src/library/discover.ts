import { audit } from '../audit/auditor.js';
import type { AuditOptions } from '../audit/options.js';
import { TIERS } from '../model/tiers.js';
import type { NetworkOptions } from '../net/options.js';
import type { FoundAgent } from '../store/search/search.js';

export interface DiscoverOptions
  extends Omit<NetworkOptions, 'credentials'>,
    Pick<AuditOptions, 'profile' | 'auditor' | 'at' | 'trustAnchor'> {
  /** Also give the entries of a profile that fails its audit. */
  includeFailed?: boolean;
}

/** The agents that a domain publishes, the most trusted first. It rejects when it could not see whether there are any. */
export async function discover(
  domain: string,
  { includeFailed, ...options }: DiscoverOptions = {},
): Promise<FoundAgent[]> {
  const { target, profiles, agents, results } = await audit(domain, {
    ...options,
    endpoints: false,
    queries: false,
    everyAddress: false,
  });
  const found = profiles.flatMap(({ id, state, domain: owner = target }) =>
    state && (includeFailed || state !== 'failed')
      ? agents.filter(({ profile }) => profile === id).map((agent) => ({ ...agent, domain: owner, state }))
      : [],
  );
  const undecided = results.find(({ level, outcome }) => level === 'must' && /^(?:inconclusive|error)$/.test(outcome));
  if (found.length === 0 && undecided) {
    throw new Error(`cannot tell what ${target} publishes: ${undecided.findings[0]?.message}`);
  }
  return found.sort((a, b) => TIERS.indexOf(b.provenTier) - TIERS.indexOf(a.provenTier));
}
