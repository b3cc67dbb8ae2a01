import type { TargetSource } from '../store/model.js';
import { STANDINGS, standingOf, type TargetStanding } from '../store/publishers.js';
import type { CrawlReader, TargetRow } from '../store/reader.js';
import { type Counts, GROUPS, type SourceGroup, tableOf, zeros } from './summary.js';

export function groupOf(source: TargetSource): SourceGroup {
  if (source === 'list') return 'listed';
  return source === 'earlier' ? 'earlier' : 'discovered';
}

/** By name, and in that order. */
export function publishersOf(reader: CrawlReader, crawl: number): Map<string, TargetRow> {
  return new Map(reader.publishers(crawl).map((row) => [row.name, row]));
}

/** SQLite counts the rows, so that a million of them are never in memory. */
export function populationOf(
  reader: CrawlReader,
  crawl: number,
  publishers: Iterable<TargetRow>,
): Record<SourceGroup, Counts<TargetStanding>> {
  const population = tableOf(GROUPS, () => zeros(STANDINGS));
  const kinds = reader.sql<Pick<TargetRow, 'source' | 'verdict' | 'reason'> & { total: number }>(
    `SELECT source, verdict, reason, count(*) AS total FROM targets
     WHERE crawl = ? AND verdict IS NOT NULL GROUP BY source, verdict, reason`,
  );
  for (const kind of kinds.all(crawl))
    population[groupOf(kind.source)][standingOf({ ...kind, isPublisher: 0 })] += kind.total;
  for (const publisher of publishers) {
    const counts = population[groupOf(publisher.source)];
    counts[standingOf({ ...publisher, isPublisher: 0 })]--;
    counts.publishing++;
  }
  return population;
}
