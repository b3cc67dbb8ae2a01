import { hasClass, isUnreachable } from '../model/reasons.js';
import type { ProfileResult, TargetSource } from '../store/model.js';
import type { CrawlReader, TargetRow } from '../store/reader.js';
import { withoutNulls } from '../store/statements.js';
import { type Counts, GROUPS, type SourceGroup, STANDINGS, type TargetStanding, tableOf, zeros } from './summary.js';

export function groupOf(source: TargetSource): SourceGroup {
  if (source === 'list') return 'listed';
  return source === 'earlier' ? 'earlier' : 'discovered';
}

/** The other rows of `profiles` mark what an earlier crawl found, or what DNS would not confirm or deny. */
export function isPublished({ verdict, domain }: Pick<ProfileResult, 'verdict' | 'domain'>): boolean {
  return verdict === 'pass' || verdict === 'fail' || (verdict === 'inconclusive' && domain !== undefined);
}

type VerdictRow = Pick<TargetRow, 'verdict' | 'reason'>;

/** The standing of a target that is not a publisher. */
export function standingOf({ verdict, reason }: VerdictRow): TargetStanding {
  if (verdict === 'excluded' || verdict === 'inconclusive') return verdict;
  return isUnreachable(reason) ? 'unreachable' : 'absent';
}

/** Whether the audit got past the document, and its `reason` is about another URL that the document names. */
function wentFurther(reader: CrawlReader, { id, name, reason }: TargetRow): boolean {
  const findings = reader.report(id)?.results.flatMap((result) => result.findings) ?? [];
  const subjects = findings.filter((finding) => finding.reason === reason).map(({ subject }) => subject);
  return !subjects.includes(name) && subjects.some((subject) => subject.startsWith('https://'));
}

/**
 * The URL of a document is audited on the word of whoever named it, and fails when nothing is there. That is a dead
 * link, not a publisher: otherwise anyone could add failing publishers by listing made-up peers.
 */
function isEmptyUrl(reader: CrawlReader, row: TargetRow): boolean {
  if (!row.name.includes('/') || row.verdict === 'pass') return false;
  const { profiles, agents } = reader.details(row.id);
  if (agents.length > 0 || profiles.some(({ anchored }) => anchored)) return false;
  return (standingOf(row) !== 'absent' || hasClass(row.reason, 'gone', 'locked')) && !wentFurther(reader, row);
}

export function isPublisher(reader: CrawlReader, row: TargetRow): boolean {
  const profiles = reader.sql('SELECT verdict, domain FROM profiles WHERE target = ?').all(row.id);
  return profiles.map(withoutNulls<ProfileResult>).some(isPublished) && !isEmptyUrl(reader, row);
}

/** By name, and in that order. */
export function publishersOf(reader: CrawlReader, crawl: number): Map<string, TargetRow> {
  const rows = reader.publishers(crawl).filter((row) => isPublisher(reader, row));
  return new Map(rows.map((row) => [row.name, row]));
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
  for (const kind of kinds.all(crawl)) population[groupOf(kind.source)][standingOf(kind)] += kind.total;
  for (const publisher of publishers) {
    const counts = population[groupOf(publisher.source)];
    counts[standingOf(publisher)]--;
    counts.publishing++;
  }
  return population;
}
