import { isDeepStrictEqual } from 'node:util';
import { restsOnRecord } from '../protocols/index.js';
import type { CrawlSummary } from '../store/model.js';
import { isPublished } from '../store/publishers.js';
import type { CrawlReader, TargetRow } from '../store/reader.js';
import { populationOf, publishersOf, standingOf } from './population.js';
import {
  CHANGES,
  type Counts,
  type CrawlFigures,
  PUBLISHER_VERDICTS,
  type PublisherChange,
  type PublisherVerdict,
  tableOf,
} from './summary.js';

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
    ...(spotCheck && { spotCheck }),
    listed: populationOf(reader, crawl.id, publishers.values()).listed,
    publishers: verdictsOf(publishers),
  };
}

/** Whether the crawl saw that nothing is there. DNS alone says nothing of a document that has no record. */
export function isSeenEmpty(
  row: TargetRow | undefined,
  { method }: Pick<CrawlSummary, 'method'>,
  hasRecord: boolean,
): boolean {
  if (!row || standingOf(row) !== 'absent') return false;
  return hasRecord || method === 'full' || row.source !== 'list';
}

/** The publishers that changed. A start or a stop needs an answer in both crawls; a longer list is no growth. */
export function changesBetween(
  reader: CrawlReader,
  earlier: CrawlSummary,
  later: CrawlSummary,
): Record<PublisherChange, string[]> {
  const changes = tableOf(CHANGES, (): string[] => []);
  const [before, after] = [publishersOf(reader, earlier.id), publishersOf(reader, later.id)];
  const wasMissingFrom = (crawl: CrawlSummary, { id, name }: TargetRow): boolean => {
    const sought = reader
      .details(id)
      .profiles.filter((one) => isPublished(one) && crawl.settings.run.profiles.includes(one.id));
    return sought.some((one) => isSeenEmpty(reader.target(crawl.id, name), crawl, restsOnRecord(one.id, one.anchored)));
  };
  for (const [name, row] of after) {
    const was = before.get(name)?.verdict;
    if (was === undefined) changes[wasMissingFrom(earlier, row) ? 'started' : 'firstSeen'].push(name);
    else if (was === 'pass' && row.verdict === 'fail') changes.regressed.push(name);
    else if (was === 'fail' && row.verdict === 'pass') changes.fixed.push(name);
  }
  for (const [name, row] of before) {
    if (!after.has(name)) changes[wasMissingFrom(later, row) ? 'stopped' : 'notSeen'].push(name);
  }
  return changes;
}
