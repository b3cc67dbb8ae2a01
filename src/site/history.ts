import { isDeepStrictEqual } from 'node:util';
import { hasClass, isUnreachable } from '../model/reasons.js';
import type { CrawlSummary } from '../store/model.js';
import { standingOf } from '../store/publishers.js';
import type { CrawlReader, TargetRow } from '../store/reader.js';
import { populationOf, publishersOf } from './population.js';
import { type Counts, type CrawlFigures, PUBLISHER_VERDICTS, type PublisherVerdict, tableOf } from './summary.js';

export function verdictsOf(publishers: Map<string, TargetRow>): Counts<PublisherVerdict> {
  const rows = [...publishers.values()];
  return tableOf(PUBLISHER_VERDICTS, (verdict) => rows.filter((row) => row.verdict === verdict).length);
}

export function crawlFigures(
  reader: CrawlReader,
  crawl: CrawlSummary,
  reported: CrawlSummary,
  spotCheck: boolean,
): CrawlFigures {
  const methodOf = ({ method, settings, suite }: CrawlSummary): unknown => [method, settings, suite.digest];
  const publishers = publishersOf(reader, crawl.id);
  return {
    id: crawl.id,
    startedAt: crawl.startedAt,
    finished: crawl.finishedAt !== undefined,
    method: crawl.method,
    staging: crawl.settings.run.staging.length > 0,
    suiteVersion: crawl.suite.version,
    sameMethod: isDeepStrictEqual(methodOf(crawl), methodOf(reported)),
    profiles: crawl.settings.run.profiles,
    ...(spotCheck && { spotCheck }),
    listed: populationOf(reader, crawl.id, publishers.values()).listed,
    publishers: verdictsOf(publishers),
  };
}

/** Whether a request that ended for this reason leaves open that a document is there. */
export function mayHideDocument(reason: unknown): boolean {
  return isUnreachable(reason) || hasClass(reason, 'refusal', 'locked', 'cut-short');
}

/** Whether the crawl saw that no document is there, of which DNS alone says nothing. */
export function isSeenEmpty(row: TargetRow, { method }: Pick<CrawlSummary, 'method'>): boolean {
  return standingOf(row) === 'absent' && !mayHideDocument(row.reason) && (method === 'full' || row.source !== 'list');
}
