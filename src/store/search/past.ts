import { parseTarget } from '../../base/target.js';
import { remember } from '../../base/values.js';
import { sameAgents } from '../../model/same-agent.js';
import { historyOf, listingFrom } from '../history.js';
import { hasOptedOut } from '../listings.js';
import type { Sql } from '../statements.js';
import { foundAgent } from './found.js';
import { type IdentityClaim, isGlobal, outranks } from './identity.js';
import { DROPPED, FAILED, placeOf, STANDINGS } from './places.js';

/** Enough to sort an entry, and to read it again with `foundAgent`. */
export interface PastEntry extends IdentityClaim {
  id: number;
  /** The name of the target that listed it. */
  publisher: string;
  standing: number;
  place: number;
}

type Listing = NonNullable<ReturnType<typeof listingFrom>> & { name: string; profile: string };

function listingsByDomain(sql: Sql, crawl: number): Map<string, Listing[]> {
  const byDomain = new Map<string, Listing[]>();
  const seen = sql<{ name: string; profile: string }>('SELECT name, profile FROM crawled ORDER BY name, profile');
  for (const { name, profile } of seen.all()) {
    const history = historyOf(sql, name, profile).filter((one) => one.crawl > 0 && one.crawl <= crawl);
    const listing = listingFrom(name, history);
    if (listing && !hasOptedOut(sql, parseTarget(name).host) && !hasOptedOut(sql, listing.domain))
      remember(byDomain, listing.domain, () => []).push({ ...listing, name, profile });
  }
  return byDomain;
}

/** One domain's entries, sorted into agents. As in the index, a listing that DNS leads to overrides the rest. */
function agentsAt(sql: Sql, domain: string, listings: Listing[], now: number): PastEntry[][] {
  const entries = listings.flatMap((listing) => {
    const { name, profile, state, entries, dropped } = listing;
    const anchors = listings.filter((one) => one.profile === profile && one.entries?.anchored);
    const isOverridden = (anchors.find((one) => one.name === domain) ?? anchors[0] ?? listing) !== listing;
    const sighting = dropped ?? (isOverridden ? undefined : entries);
    if (!sighting) return [];
    const standing = dropped ? DROPPED : sighting.state === 'failed' ? FAILED : STANDINGS.indexOf(state);
    const ids = sql<number>('SELECT id FROM agents WHERE target = ? AND profile = ? ORDER BY id').pluck();
    return ids.all(sighting.target, profile).map((id) => {
      const agent = foundAgent(sql, { id, domain, standing }, now);
      const claim = { identity: agent.identity, domain, anchored: !!entries?.anchored, hasFailed: standing >= FAILED };
      return {
        ...agent,
        entry: { ...claim, id, publisher: name, standing, place: placeOf(agent.provenTier, standing) },
      };
    });
  });
  return sameAgents(entries).map((same) => same.map(({ entry }) => entry));
}

/**
 * The agents that crawls up to this one left in the index, in the order of a search with no words. Each is the list of
 * its entries, best first. The index itself holds only the present, and what a registry has added.
 */
export function agentsAfter(sql: Sql, crawl: number, now: number): PastEntry[][] {
  const agents = [...listingsByDomain(sql, crawl)].flatMap(([domain, listings]) =>
    agentsAt(sql, domain, listings, now),
  );
  const claims = new Map<string, Map<string, PastEntry>>();
  for (const entry of agents.flat().filter(({ identity, standing }) => standing !== DROPPED && isGlobal(identity)))
    remember(claims, entry.identity, () => new Map()).set(
      `${entry.domain} ${entry.anchored} ${entry.hasFailed}`,
      entry,
    );
  const stands = (entry: PastEntry): boolean =>
    ![...(claims.get(entry.identity)?.values() ?? [])].some((rival) => outranks(rival, entry));
  const isSecond = ({ anchored, hasFailed }: PastEntry): number => Number(!anchored || hasFailed);
  return agents
    .map((same) => same.filter(stands).sort((a, b) => isSecond(a) - isSecond(b) || a.place - b.place))
    .filter(({ length }) => length > 0)
    .sort(([a], [b]) => (a?.place ?? 0) - (b?.place ?? 0));
}
