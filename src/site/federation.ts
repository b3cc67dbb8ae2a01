import { hasClass } from '../model/reasons.js';
import type { CrawlSummary } from '../store/model.js';
import type { CrawlReader } from '../store/reader.js';
import { type Edge, strongComponents, weakComponents } from './graph.js';
import { isSeenEmpty } from './history.js';
import type { SitePublisher } from './publisher.js';
import { type FederationFigures, LINK_STATES, type LinkState, sum, tableOf } from './summary.js';

export interface FederationLink extends Edge {
  state: LinkState;
}

export interface LinkGraph {
  links: FederationLink[];
  /** The names in each, largest first. */
  components: string[][];
  cycles: string[][];
}

export function federationOf(
  reader: CrawlReader,
  crawl: CrawlSummary,
  publishers: Map<string, SitePublisher>,
): LinkGraph {
  const stateOf = (from: string, to: string, isPeer: boolean): LinkState => {
    const row = reader.target(crawl.id, to);
    const other = publishers.get(to);
    if (!row) return 'notCrawled';
    if (hasClass(row.reason, 'gone') && !other?.entries && !other?.links.size && row.verdict !== 'inconclusive')
      return 'dead';
    if (!other) return isSeenEmpty(row, crawl) ? 'dead' : 'undecided';
    if (!isPeer) return 'subdomain';
    if (other.links.has(from)) return 'mutual';
    return other.mayHaveMoreLinks ? 'undecided' : 'oneWay';
  };
  const links = [...publishers.values()].flatMap(({ name: from, links }) =>
    [...links].map(([to, kind]) => ({ from, to, state: stateOf(from, to, kind === 'peer') })),
  );
  const live = links.filter(({ to, state }) => publishers.has(to) && state !== 'dead');
  return { links, components: weakComponents(live), cycles: strongComponents(live) };
}

export function federationFigures({ links, components, cycles }: LinkGraph): FederationFigures {
  const sizes = (groups: string[][]): FederationFigures['cycles'] => ({
    count: groups.length,
    largest: groups[0]?.length ?? 0,
    publishers: sum(groups.map((group) => group.length)),
  });
  return {
    links: tableOf(LINK_STATES, (state) => links.filter((link) => link.state === state).length),
    components: sizes(components),
    cycles: sizes(cycles),
  };
}
