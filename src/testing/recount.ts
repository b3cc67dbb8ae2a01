import { isUnreachable } from '../model/reasons.js';
import type { ExportRow } from '../store/export.js';

/** A count, or a share as `part/whole`. */
export type Figures = Map<string, number | string>;

// Written from the definitions in docs/ecosystem.md, and sharing no counting code with the site.

const GONE = /^(not-found|html-page|empty-body|unexpected-status|redirect-loop|no-address)$/;
const TIERS = ['self-declared', 'org-verified', 'audited'];
const VERDICTS = ['pass', 'fail', 'inconclusive'];

const published = (row: ExportRow) => row.profiles.filter(({ verdict, domain }) => verdict !== 'absent' && domain);

function standing(row: ExportRow): string {
  const servesNothing = row.domain.includes('/') && row.verdict !== 'pass' && row.agents.length === 0;
  if (published(row).length > 0 && !servesNothing) return 'publishing';
  if (row.verdict === 'excluded' || row.verdict === 'inconclusive') return row.verdict;
  return isUnreachable(row.reason ?? '') ? 'unreachable' : 'absent';
}

const publishersIn = (rows: ExportRow[]) => rows.filter((row) => standing(row) === 'publishing');
const group = ({ source }: ExportRow) => ({ list: 'listed', earlier: 'earlier' })[source as string] ?? 'discovered';
const many = <T>(items: T[], test: (item: T) => unknown): number => items.filter(test).length;

function countPopulation(figures: Figures, rows: ExportRow[]): void {
  for (const name of ['listed', 'discovered', 'earlier']) {
    const own = rows.filter((row) => group(row) === name);
    figures.set(`population.${name}`, own.length);
    for (const kind of ['publishing', 'absent', 'unreachable', 'inconclusive', 'excluded']) {
      figures.set(
        `population.${name}.${kind}`,
        many(own, (row) => standing(row) === kind),
      );
    }
  }
  const listed = rows.filter(({ source }) => source === 'list');
  const answered = many(listed, (row) => ['publishing', 'absent'].includes(standing(row)));
  figures.set('answered', answered);
  figures.set('%adoption', `${publishersIn(listed).length}/${listed.length}`);
  figures.set('%adoption.answered', `${publishersIn(listed).length}/${answered}`);
  for (const file of ['csv', 'jsonl']) figures.set(`rows.data/domains.${file}`, rows.length);
}

function countProtocols(figures: Figures, all: ExportRow[]): void {
  figures.set('publishers', all.length).set(
    'publishers.unlisted',
    many(all, ({ source }) => source !== 'list'),
  );
  for (const verdict of VERDICTS)
    figures.set(
      `publishers.${verdict}`,
      many(all, (row) => row.verdict === verdict),
    );
  figures.set('%conformance', `${figures.get('publishers.pass')}/${all.length}`);
  for (const id of ['duadp', 'agentroot', 'duadp-node']) {
    const own = all.flatMap((row) =>
      published(row).flatMap((profile) => (profile.id === id ? { ...profile, row } : [])),
    );
    figures.set(`verdicts.${id}`, own.length).set(`dnssec.${id}`, own.length);
    for (const name of ['listed', 'discovered', 'earlier']) {
      figures.set(
        `protocols.${id}.${name}`,
        many(own, ({ row }) => group(row) === name),
      );
    }
    for (const verdict of VERDICTS)
      figures.set(
        `verdicts.${id}.${verdict}`,
        many(own, (one) => one.verdict === verdict),
      );
    const states = own.map(({ anchored, dnssec }) => (anchored || dnssec === 'bogus' ? dnssec : 'none'));
    for (const state of ['secure', 'insecure', 'bogus', 'undecided', 'none']) {
      figures.set(
        `dnssec.${id}.${state}`,
        many(states, (one) => one === state),
      );
    }
  }
  for (const cap of ['depth', 'max-peers', 'max-hosts'] as const) {
    figures.set(
      `caps.${cap}`,
      many(all, ({ caps }) => caps.includes(cap)),
    );
  }
}

function countFailures(figures: Figures, all: ExportRow[], required: Set<string>): void {
  const checks = [...new Set(all.flatMap(({ failed }) => failed))];
  figures.set(
    'failures.required',
    many(checks, (check) => required.has(check)),
  );
  figures.set(
    'failures.advised',
    many(checks, (check) => !required.has(check)),
  );
  for (const check of checks) {
    const failing = many(all, ({ failed }) => failed.includes(check));
    const of = figures.get(`verdicts.${check.split('.')[0]}`) ?? all.length;
    figures
      .set(`failures.${check}`, failing)
      .set(`failures.${check}.of`, of)
      .set(`%failures.${check}`, `${failing}/${of}`);
  }
}

function countEntries(figures: Figures, all: ExportRow[], asShown: (name: string) => string): void {
  const agents = all.flatMap((row) => row.agents);
  const proven = many(agents, ({ provenTier }) => provenTier !== TIERS[0]);
  figures.set('entries', agents.length).set('rows.data/entries.csv', agents.length);
  figures.set('entries.proven', proven).set('%proven', `${proven}/${agents.length}`);
  figures.set(
    'entries.claiming',
    many(agents, ({ claimedTier }) => claimedTier !== TIERS[0]),
  );
  figures.set(
    'entries.short',
    many(agents, (one) => TIERS.indexOf(one.provenTier) < TIERS.indexOf(one.claimedTier)),
  );
  for (const claimed of TIERS) {
    const own = agents.filter(({ claimedTier }) => claimedTier === claimed);
    figures.set(`tiers.${claimed}`, own.length);
    for (const tier of TIERS)
      figures.set(
        `tiers.${claimed}.${tier}`,
        many(own, ({ provenTier }) => provenTier === tier),
      );
  }
  for (const key of ['types', 'capabilities']) {
    const namesOf = (agent: (typeof agents)[number]) =>
      (key === 'types' ? [agent.type] : agent.capabilities).map((name) => name.toLowerCase());
    const names = new Set(agents.flatMap(namesOf));
    figures.set(key, names.size);
    for (const name of names) {
      const has = (agent: (typeof agents)[number]) => namesOf(agent).includes(name);
      figures.set(`${key}.entries.${asShown(name)}`, many(agents, has));
      figures.set(
        `${key}.publishers.${asShown(name)}`,
        many(all, (row) => row.agents.some(has)),
      );
    }
  }
}

function countExpiries(figures: Figures, all: ExportRow[], from: string): void {
  const days = (at: string): number => (Date.parse(at) - Date.parse(from)) / 86_400_000;
  const unique = new Map(all.flatMap((row) => row.expiries.map((one) => [row.domain + JSON.stringify(one), one])));
  const spans = { expired: [-Infinity, 0], week: [0, 7], month: [7, 30], quarter: [30, 90], later: [90, Infinity] };
  for (const kind of ['certificate', 'attestation', 'badge', 'resource']) {
    const left = [...unique.values()].filter((one) => one.kind === kind).map(({ at }) => days(at));
    figures.set(`expiries.${kind}`, left.length);
    for (const [name, [after = 0, upTo = 0]] of Object.entries(spans)) {
      figures.set(
        `expiries.${kind}.${name}`,
        many(left, (value) => value > after && value <= upTo),
      );
    }
  }
  figures.set(
    'expiring',
    many(all, (row) => row.expiries.some(({ at }) => days(at) > 0 && days(at) <= 30)),
  );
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
  figures.set('links', links.length);
  for (const state of ['mutual', 'oneWay', 'subdomain', 'dead', 'undecided', 'notCrawled']) {
    figures.set(
      `links.${state}`,
      many(links, (link) => link.state === state),
    );
  }
  const live = links.filter(({ isLive }) => isLive).map(({ edge }) => edge);
  const components = groupSizes([...live, ...live.map((edge) => edge.toReversed())]);
  figures.set('components', components.length).set('components.publishers', new Set(live.flat()).size);
  for (const [index, size] of components.entries()) figures.set(`components.${index}`, size);
  figures.set('cycles', groupSizes(live).length).set('cycles.largest', groupSizes(live)[0] ?? 0);
}

function countHistory(figures: Figures, crawls: ExportRow[][]): void {
  for (const [index, rows] of crawls.entries()) {
    const listed = rows.filter(({ source }) => source === 'list');
    figures.set(`history.${index + 1}.listed`, listed.length);
    figures.set(`%history.${index + 1}.adoption`, `${publishersIn(listed).length}/${listed.length}`);
    figures.set(`history.${index + 1}.publishers`, publishersIn(rows).length);
    figures.set(
      `history.${index + 1}.pass`,
      many(rows, ({ verdict }) => verdict === 'pass'),
    );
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
  for (const [name, pattern] of Object.entries(patterns))
    figures.set(
      `change.${name}`,
      many(moves, (move) => pattern.test(move)),
    );
}

export interface RecountContext {
  /** When the last crawl started. */
  from: string;
  /** The ids of the `must` checks. */
  required: Set<string>;
  asShown(name: string): string;
  pageOf(name: string): string;
}

/** Every figure of the site, by the name that it carries there, from the JSONL export of each crawl. */
export function recount(crawls: ExportRow[][], { from, required, asShown, pageOf }: RecountContext): Figures {
  const figures: Figures = new Map();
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
