import { TOOL } from '../base/package.js';
import { crawlToCompareWith, spotChecksAmong } from '../store/crawls.js';
import type { CrawlSummary } from '../store/model.js';
import type { CrawlReader } from '../store/reader.js';
import { type Change, changedBy, changesIn, type FormerPublisher } from './changes.js';
import { federationFigures, federationOf, type LinkGraph } from './federation.js';
import { crawlFigures, verdictsOf } from './history.js';
import { populationOf, publishersOf } from './population.js';
import { publisherFrom, type SitePublisher } from './publisher.js';
import { CHANGES, type EcosystemSummary, type Ranking, SUMMARY_FORMAT, tableOf } from './summary.js';
import { type NearExpiry, Tally } from './tally.js';

/** All that is known of one crawl: its figures, and the names behind some of them. */
export interface CrawlSurvey {
  figures: Omit<EcosystemSummary, 'downloads'>;
  /** By name, and in that order. */
  publishers: Map<string, SitePublisher>;
  federation: LinkGraph;
  /** Soonest first. */
  nearExpiries: NearExpiry[];
  spoken: Ranking;
  /** In order of name, as is the next. */
  changes: Map<string, Change[]>;
  former: Map<string, FormerPublisher>;
}

/** Each crawl of the history costs a pass over its rows. */
const MOST_CRAWLS = 24;

export function surveyOf(reader: CrawlReader, crawl: CrawlSummary, from?: CrawlSummary): CrawlSurvey {
  const rows = publishersOf(reader, crawl.id);
  const publishers = new Map<string, SitePublisher>();
  const tally = new Tally(crawl);
  for (const row of rows.values()) {
    const details = reader.details(row.id);
    const publisher = publisherFrom(row, details);
    publishers.set(row.name, publisher);
    tally.add(publisher, details);
  }
  const federation = federationOf(reader, crawl, publishers);
  const crawls = reader.crawls().filter(({ id }) => id <= crawl.id);
  const previous = from ?? crawlToCompareWith(reader.sql, crawls.slice(0, -1));
  const spotChecks = spotChecksAmong(reader.sql, crawls);
  const recent = crawls.slice(-MOST_CRAWLS);
  const shown = previous && previous.id < (recent[0]?.id ?? 0) ? [previous, ...recent.slice(1)] : recent;
  const { changes, former } = changesIn(reader, previous ? crawls : [], previous?.id ?? 0);
  return {
    figures: {
      format: SUMMARY_FORMAT,
      kind: 'crawl-summary',
      tool: TOOL,
      crawl,
      population: populationOf(reader, crawl.id, rows.values()),
      publishers: verdictsOf(rows),
      ...tally.figures(reader.checks(crawl.id)),
      federation: federationFigures(federation),
      history: shown.map((each) =>
        crawlFigures(
          reader,
          each,
          crawl,
          spotChecks.some(({ id }) => id === each.id),
        ),
      ),
      ...(previous && {
        change: { since: previous.id, publishers: tableOf(CHANGES, (kind) => changedBy(changes, kind).length) },
      }),
    },
    publishers,
    federation,
    nearExpiries: tally.nearExpiries.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    spoken: tally.spoken.ranking(),
    changes,
    former,
  };
}
