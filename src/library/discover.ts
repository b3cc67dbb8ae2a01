import { fitToShow } from '../audit/assess.js';
import { judgeFacts } from '../audit/examine.js';
import { stateOf } from '../audit/profile.js';
import { type ReadOptions, readOnce } from '../audit/reading.js';
import { parseTarget } from '../base/target.js';
import { mostTrustedFirst } from '../client/agents.js';
import type { FoundAgent } from '../store/search/search.js';

export interface DiscoverOptions extends ReadOptions {
  /** Also give the entries of a profile that fails its audit. */
  includeFailed?: boolean;
}

/** The agents that a domain publishes, the most trusted first. It rejects when it could not see whether there are any. */
export async function discover(
  domain: string,
  { includeFailed, ...options }: DiscoverOptions = {},
): Promise<FoundAgent[]> {
  const target = parseTarget(domain);
  const { context, found, suite } = await readOnce(target, options);
  const doubts = found.flatMap((one) => (one.status === 'unknown' ? one.problem.message : []));
  const agents = found.flatMap((one): FoundAgent[] => {
    if (one.status !== 'present') return [];
    const { protocol, publication } = one;
    const results = judgeFacts(protocol, publication.facts, suite, context);
    const undecided = results.filter(
      ({ level, outcome }) => level === 'must' && /^(?:inconclusive|error)$/.test(outcome),
    );
    doubts.push(...undecided.map(({ findings }) => findings[0]?.message ?? ''));
    const state = stateOf({ protocol, publication, results, notes: [] }, suite, context);
    if (state === 'failed' && !includeFailed) return [];
    return publication.entries.map(({ agent }) => ({
      profile: protocol.id,
      ...agent,
      domain: publication.domain,
      state,
    }));
  });
  if (agents.length === 0 && doubts.length > 0)
    throw new Error(`cannot tell what ${target.name} publishes: ${doubts[0]}`);
  return fitToShow(agents).sort(mostTrustedFirst);
}
