import { domainToUnicode } from 'node:url';
import { maskSecrets } from '../../base/secrets.js';
import type { Agent } from '../../model/report.js';
import { asOne, MOST_OTHERS } from '../../model/same-agent.js';
import { meetsTier, TIERS, type Tier } from '../../model/tiers.js';
import { shown } from '../../render/shown.js';
import type { CrawlReader } from '../../store/reader.js';
import { foundAgent } from '../../store/search/found.js';
import { agentsAfter, type PastEntry } from '../../store/search/past.js';
import { agentRow } from '../pages/agent-list.js';
import { hasPage, type SiteData } from '../pages/layout.js';
import { formerRow, publisherRow } from '../pages/publisher-list.js';
import { hostIn, stemsIn, type Term, type TermKind, term, verdictTerm, withParents, wordsIn } from './terms.js';
import type { IndexedRow } from './write-index.js';

const terms = (kind: TermKind, values: string[]): Term[] => values.map((value) => term(kind, value));
const stemsOf = (texts: (string | undefined)[]): string[] => stemsIn(maskSecrets(texts.join(' ')));
const stemsOfEach = (texts: (string | undefined)[]): string[] => texts.flatMap((text) => [...stemsOf([text]), '']);
const mainTexts = ({ name, title, capabilities }: Agent): (string | undefined)[] => [
  name,
  title,
  capabilities.join(' '),
];
const tiersMet = (proven?: Tier): Tier[] => TIERS.filter((tier) => proven && meetsTier(proven, tier));

/** A row for each entry, with the terms of `assay search`. The entries of one agent are next to each other. */
export function* agentRows(reader: CrawlReader, site: SiteData): Generator<IndexedRow> {
  const { sql } = reader;
  const now = Date.parse(site.figures.expiries.from);
  const read = (entry: PastEntry) => foundAgent(sql, entry, now);
  const crawls = reader.crawls();
  // A publisher has no page once it opts out, or once the crawls that saw it are dropped. The index keeps the latter.
  const isListed = ({ publisher, hasFailed }: PastEntry): boolean =>
    hasPage(site, publisher) ||
    !(hasFailed || crawls.some(({ id }) => reader.target(id, publisher)?.verdict === 'excluded'));
  for (const all of agentsAfter(sql, site.figures.crawl.id, now)) {
    const same = all.filter(isListed);
    const sound = same.filter(({ hasFailed }) => !hasFailed).slice(0, MOST_OTHERS + 1);
    for (const entry of same) {
      const agent = asOne(read(entry), sound.filter((other) => other !== entry).map(read));
      const main = stemsOfEach(mainTexts(agent));
      const stems = [...main, ...stemsOfEach([agent.description, agent.domain])];
      yield {
        markup: agentRow(site, agent, entry.publisher),
        stems,
        terms: [
          ...terms('is', [agent.state, ...(entry === same[0] ? [] : ['repeat'])]),
          ...terms('main', main.filter(Boolean)),
          ...terms('word', stems.filter(Boolean)),
          ...terms('capability', agent.capabilities.map(shown)),
          ...terms('protocol', [agent.profile, ...agent.protocols.map(shown)]),
          ...terms('type', [shown(agent.type)]),
          ...terms('tier', tiersMet(agent.provenTier)),
          ...terms('under', withParents(agent.domain)),
        ],
      };
    }
  }
}

/** A name is found from its first letters, since people look for one as they type. */
function nameTerms(name: string): Term[] {
  const host = hostIn(name) ?? '';
  const words = [host, ...wordsIn(maskSecrets(`${name} ${domainToUnicode(host)}`)).map((word) => word.slice(0, 63))];
  const starts = words.flatMap((word) => Array.from(word, (_, at) => word.slice(0, at + 1)));
  return [term('host', host), ...terms('under', withParents(host)), ...terms('start', starts)];
}

/** Those that publish no more come last, and are found by name alone. */
export function* publisherRows(reader: CrawlReader, site: SiteData): Generator<IndexedRow> {
  for (const publisher of site.publishers.values()) {
    const { id, name, verdict, profiles, tier, failed } = publisher;
    const texts = reader.details(id).agents.flatMap((agent) => [...mainTexts(agent), agent.type]);
    yield {
      markup: publisherRow(site, publisher),
      terms: [
        ...nameTerms(name),
        verdictTerm(verdict),
        ...profiles.flatMap(({ id, verdict }) => [term('protocol', id), verdictTerm(verdict, id)]),
        ...terms('tier', tiersMet(tier)),
        ...terms('check', failed),
        ...terms('word', stemsOf(texts)),
      ],
    };
  }
  for (const [name, former] of site.former)
    yield { markup: formerRow(site, name, former), terms: [...nameTerms(name), 'is:former'] };
}
