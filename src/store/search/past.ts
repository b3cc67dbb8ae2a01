import { remember } from '../../base/values.js';
import { sameAgents } from '../../model/same-agent.js';
import { historyOf } from '../history.js';
import { listingOf } from '../listings.js';
import { type Offering, offersOf } from '../offers.js';
import type { Sql } from '../statements.js';
import { foundAgent } from './found.js';
import { type IdentityClaim, isGlobal, outranks } from './identity.js';
import { DROPPED, FAILED, placeOf } from './places.js';

/** Enough to sort an entry, and to read it again with `foundAgent`. */
export interface PastEntry extends IdentityClaim {
  id: number;
  /** The name of the target that listed it. */
  publisher: string;
  standing: number;
  place: number;
}

/** By domain, and then by profile. */
function listingsAfter(sql: Sql, crawl: number): Map<string, Map<string, Offering[]>> {
  const byDomain = new Map<string, Map<string, Offering[]>>();
  const seen = sql<{ name: string; profile: string }>('SELECT name, profile FROM crawled ORDER BY name, profile');
  for (const { name, profile } of seen.all()) {
    const history = historyOf(sql, name, profile).filter((one) => one.crawl > 0 && one.crawl <= crawl);
    const listing = listingOf(sql, name, history);
    if (!listing) continue;
    const byProfile = remember(byDomain, listing.domain, () => new Map<string, Offering[]>());
    remember(byProfile, profile, () => []).push(listing);
  }
  return byDomain;
}

/** One domain's entries, sorted into agents. */
function agentsAt(sql: Sql, domain: string, byProfile: Map<string, Offering[]>, now: number): PastEntry[][] {
  const ids = sql<number>('SELECT id FROM agents WHERE target = ? AND profile = ? ORDER BY id').pluck();
  const entries = [...byProfile].flatMap(([profile, listings]) =>
    offersOf(domain, profile, listings).flatMap(({ name: publisher, target, standing, anchored }) =>
      ids.all(target, profile).map((id) => {
        const agent = foundAgent(sql, { id, domain, standing }, now);
        const claim = { identity: agent.identity, domain, anchored: anchored === 1, hasFailed: standing >= FAILED };
        return { ...agent, entry: { ...claim, id, publisher, standing, place: placeOf(agent.provenTier, standing) } };
      }),
    ),
  );
  return sameAgents(entries).map((same) => same.map(({ entry }) => entry));
}

/**
 * The agents that crawls up to this one left in the index, in the order of a search with no words. Each is the list of
 * its entries, best first. The index itself holds only the present, and what a registry has added.
 */
export function agentsAfter(sql: Sql, crawl: number, now: number): PastEntry[][] {
  const agents = [...listingsAfter(sql, crawl)].flatMap(([domain, listings]) => agentsAt(sql, domain, listings, now));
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
