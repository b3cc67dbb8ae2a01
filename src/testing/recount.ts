import { isUnreachable } from '../model/reasons.js';
import type { ExportRow } from '../store/export.js';

// Written from the definitions in docs/ecosystem.md, and sharing no counting code with the site.

const GONE = /^(not-found|html-page|empty-body|unexpected-status|redirect-loop|no-address)$/;
const TIERS = ['self-declared', 'org-verified', 'audited'];
const VERDICTS = ['pass', 'fail', 'inconclusive'];
const GROUPS = ['listed', 'discovered', 'earlier'];
const STANDINGS = ['publishing', 'absent', 'unreachable', 'inconclusive', 'excluded'];
const DNSSEC_STATES = ['secure', 'insecure', 'bogus', 'undecided', 'none'];
const LINK_STATES = ['mutual', 'oneWay', 'subdomain', 'dead', 'undecided', 'notCrawled'];

/** Each is a count, or a share as `part/whole` under a name that starts with `%`. */
export class Figures extends Map<string, number | string> {
  count<T>(name: string, items: T[], test: (item: T) => unknown = () => true): number {
    const { length } = items.filter(test);
    this.set(name, length);
    return length;
  }

  /** The total as `name`, and how many there are of each kind as `name.kind`. */
  split<T>(name: string, items: T[], kinds: string[], kindOf: (item: T) => unknown): void {
    this.count(name, items);
    for (const kind of kinds) this.count(`${name}.${kind}`, items, (item) => kindOf(item) === kind);
  }

  share(name: string, part: unknown, whole: unknown): void {
    this.set(`%${name}`, `${part}/${whole}`);
  }
}

const published = (row: ExportRow) => row.profiles.filter(({ verdict, domain }) => verdict !== 'absent' && domain);

function standing(row: ExportRow): string {
  const servesNothing = row.domain.includes('/') && row.verdict !== 'pass' && row.agents.length === 0;
  if (published(row).length > 0 && !servesNothing) return 'publishing';
  if (row.verdict === 'excluded' || row.verdict === 'inconclusive') return row.verdict;
  return isUnreachable(row.reason ?? '') ? 'unreachable' : 'absent';
}

const publishersIn = (rows: ExportRow[]) => rows.filter((row) => standing(row) === 'publishing');
const group = ({ source }: ExportRow) => ({ list: 'listed', earlier: 'earlier' })[source as string] ?? 'discovered';

function countPopulation(figures: Figures, rows: ExportRow[]): void {
  for (const name of GROUPS) {
    const own = rows.filter((row) => group(row) === name);
    figures.split(`population.${name}`, own, STANDINGS, standing);
  }
  const listed = rows.filter(({ source }) => source === 'list');
  const answered = figures.count('answered', listed, (row) => ['publishing', 'absent'].includes(standing(row)));
  figures.share('adoption', publishersIn(listed).length, listed.length);
  figures.share('adoption.answered', publishersIn(listed).length, answered);
  for (const file of ['csv', 'jsonl']) figures.count(`rows.data/domains.${file}`, rows);
}

function countProtocols(figures: Figures, all: ExportRow[]): void {
  figures.split('publishers', all, VERDICTS, ({ verdict }) => verdict);
  figures.count('publishers.unlisted', all, ({ source }) => source !== 'list');
  figures.share('conformance', figures.get('publishers.pass'), all.length);
  const profiles = all.flatMap((row) => published(row).map((profile) => ({ ...profile, row })));
  for (const id of ['duadp', 'agentroot', 'duadp-node']) {
    const own = profiles.filter((profile) => profile.id === id);
    figures.split(`protocols.${id}`, own, GROUPS, ({ row }) => group(row));
    figures.split(`verdicts.${id}`, own, VERDICTS, ({ verdict }) => verdict);
    const states = own.map(({ anchored, dnssec }) => (anchored || dnssec === 'bogus' ? dnssec : 'none'));
    figures.split(`dnssec.${id}`, states, DNSSEC_STATES, (state) => state);
  }
  for (const cap of ['depth', 'max-peers', 'max-hosts'] as const) {
    figures.count(`caps.${cap}`, all, ({ caps }) => caps.includes(cap));
  }
}

function countFailures(figures: Figures, all: ExportRow[], required: Set<string>): void {
  const checks = [...new Set(all.flatMap(({ failed }) => failed))];
  figures.count('failures.required', checks, (check) => required.has(check));
  figures.count('failures.advised', checks, (check) => !required.has(check));
  for (const check of checks) {
    const failing = figures.count(`failures.${check}`, all, ({ failed }) => failed.includes(check));
    const of = figures.get(`verdicts.${check.split('.')[0]}`) ?? all.length;
    figures.set(`failures.${check}.of`, of).share(`failures.${check}`, failing, of);
  }
}

function countEntries(figures: Figures, all: ExportRow[], asShown: (name: string) => string): void {
  const agents = all.flatMap((row) => row.agents);
  const proven = figures.count('entries.proven', agents, ({ provenTier }) => provenTier !== TIERS[0]);
  figures.share('proven', proven, figures.count('entries', agents));
  figures.count('rows.data/entries.csv', agents);
  figures.count('entries.claiming', agents, ({ claimedTier }) => claimedTier !== TIERS[0]);
  figures.count('entries.short', agents, (one) => TIERS.indexOf(one.provenTier) < TIERS.indexOf(one.claimedTier));
  for (const claimed of TIERS) {
    const own = agents.filter(({ claimedTier }) => claimedTier === claimed);
    figures.split(`tiers.${claimed}`, own, TIERS, ({ provenTier }) => provenTier);
  }
  for (const key of ['types', 'capabilities']) {
    const namesOf = (agent: (typeof agents)[number]) =>
      (key === 'types' ? [agent.type] : agent.capabilities).map((name) => name.toLowerCase());
    const names = new Set(agents.flatMap(namesOf));
    figures.set(key, names.size);
    for (const name of names) {
      const has = (agent: (typeof agents)[number]) => namesOf(agent).includes(name);
      figures.count(`${key}.entries.${asShown(name)}`, agents, has);
      figures.count(`${key}.publishers.${asShown(name)}`, all, (row) => row.agents.some(has));
    }
  }
}

function countExpiries(figures: Figures, all: ExportRow[], from: string): void {
  const days = (at: string): number => (Date.parse(at) - Date.parse(from)) / 86_400_000;
  const unique = new Map(all.flatMap((row) => row.expiries.map((one) => [row.domain + JSON.stringify(one), one])));
  const spans = { expired: [-Infinity, 0], week: [0, 7], month: [7, 30], quarter: [30, 90], later: [90, Infinity] };
  for (const kind of ['certificate', 'attestation', 'badge', 'resource']) {
    const left = [...unique.values()].filter((one) => one.kind === kind).map(({ at }) => days(at));
    figures.count(`expiries.${kind}`, left);
    for (const [name, [after = 0, upTo = 0]] of Object.entries(spans)) {
      figures.count(`expiries.${kind}.${name}`, left, (value) => value > after && value <= upTo);
    }
  }
  figures.count('expiring', all, (row) => row.expiries.some(({ at }) => days(at) > 0 && days(at) <= 30));
}

/** By brute force: two names are in one group when each reaches the other. */
export function groupSizes(edges: string[][]): number[] {
  const reach = (start: string): Set<string> => {
    const found = new Set([start]);
    for (const name of found) for (const [from, to] of edges) if (from === name) found.add(to as string);
    return found;
  };
  const groups = edges.flat().map((name) => [...reach(name)].filter((other) => reach(other).has(name)).sort());
  const sizes = [...new Map(groups.map((names) => [names.join(' '), names.length])).values()];
  return sizes.filter((size) => size > 1).sort((a, b) => b - a);
}

function countLinks(figures: Figures, rows: ExportRow[]): void {
  const links = publishersIn(rows).flatMap((row) =>
    row.links
      .filter((name) => name !== row.domain)
      .map((name) => {
        const to = rows.find(({ domain }) => domain === name);
        const edge = [row.domain, name];
        if (!to) return { edge, state: 'notCrawled' };
        if (standing(to) === 'absent' || (GONE.test(to.reason ?? '') && to.agents.length === 0))
          return { edge, state: 'dead' };
        if (standing(to) !== 'publishing') return { edge, state: 'undecided' };
        if (row.subdomains.includes(name)) return { edge, state: 'subdomain', isLive: true };
        if (to.links.includes(row.domain)) return { edge, state: 'mutual', isLive: true };
        return { edge, state: to.verdict === 'pass' || to.agents.length > 0 ? 'oneWay' : 'undecided', isLive: true };
      }),
  );
  figures.split('links', links, LINK_STATES, ({ state }) => state);
  const live = links.filter(({ isLive }) => isLive).map(({ edge }) => edge);
  const components = groupSizes([...live, ...live.map((edge) => edge.toReversed())]);
  figures.set('components', components.length).set('components.publishers', new Set(live.flat()).size);
  for (const [index, size] of components.entries()) figures.set(`components.${index}`, size);
  figures.set('cycles', groupSizes(live).length).set('cycles.largest', groupSizes(live)[0] ?? 0);
}

function countHistory(figures: Figures, crawls: ExportRow[][]): void {
  for (const [index, rows] of crawls.entries()) {
    const listed = rows.filter(({ source }) => source === 'list');
    const name = `history.${index + 1}`;
    figures.share(`${name}.adoption`, publishersIn(listed).length, figures.count(`${name}.listed`, listed));
    figures.count(`${name}.publishers`, publishersIn(rows));
    figures.count(`${name}.pass`, rows, ({ verdict }) => verdict === 'pass');
  }
  const statusIn = (rows: ExportRow[] | undefined, name: string): string => {
    const row = rows?.find(({ domain }) => domain === name);
    if (row && standing(row) === 'publishing') return `publishing-${row.verdict}`;
    return row && standing(row) === 'absent' ? 'absent' : 'unknown';
  };
  const names = [...new Set(crawls.flat().map(({ domain }) => domain))];
  const moves = names.map((name) => `${statusIn(crawls.at(-2), name)} ${statusIn(crawls.at(-1), name)}`);
  const patterns = {
    started: /^absent publishing/,
    stopped: /^publishing\S+ absent/,
    regressed: /pass publishing-fail/,
    fixed: /fail publishing-pass/,
    firstSeen: /^unknown publishing/,
    notSeen: /^publishing\S+ unknown/,
  };
  const counts = Object.entries(patterns).map(([name, pattern]) =>
    figures.count(`change.${name}`, moves, (move) => pattern.test(move)),
  );
  // This holds for two crawls of publishers that have one protocol each.
  figures.set(
    'rows.data/changes.csv',
    counts.reduce((all, count) => all + count),
  );
}

interface RecountContext {
  /** When the last crawl started. */
  from: string;
  /** The ids of the `must` checks. */
  required: Set<string>;
  asShown(name: string): string;
  pageOf(name: string): string;
}

/** Every figure of the site, by the name that it carries there, from the JSONL export of each crawl. */
export function recount(crawls: ExportRow[][], { from, required, asShown, pageOf }: RecountContext): Figures {
  const figures = new Figures();
  const rows = crawls.at(-1) ?? [];
  const publishers = publishersIn(rows);
  countPopulation(figures, rows);
  countProtocols(figures, publishers);
  countFailures(figures, publishers, required);
  countEntries(figures, publishers, asShown);
  countExpiries(figures, publishers, from);
  countLinks(figures, rows);
  countHistory(figures, crawls);
  for (const { domain, agents } of publishers) figures.set(`publisher.${pageOf(domain)}`, agents.length);
  return figures;
}
