import { UsageError } from '../../base/errors.js';
import type { CrawlSummary } from '../../store/model.js';
import { type CrawlReader, readCrawls } from '../../store/reader.js';
import type { Side, SideTarget, TargetResult } from './model.js';

function* targetsOf(reader: CrawlReader, { id: crawl, settings, method }: CrawlSummary): Generator<SideTarget> {
  for (const { id, name, verdict, reason, hasDetails } of reader.targets(crawl)) {
    const read = (): TargetResult => ({
      verdict,
      reason: reason ?? undefined,
      report: hasDetails ? reader.report(id) : undefined,
      profiles: settings.run.profiles,
      dnsOnly: method === 'dns-only',
    });
    yield { name, publishes: hasDetails === 1, read };
  }
}

function crawlSide(reader: CrawlReader, crawl: CrawlSummary): Side {
  return {
    label: { file: reader.path, crawl: crawl.id, at: crawl.startedAt },
    run: crawl.settings.run,
    suiteDigest: crawl.suite.digest,
    isUnfinished: !crawl.finishedAt,
    targets: targetsOf(reader, crawl),
  };
}

export interface CrawlChoice {
  from?: number;
  to?: number;
}

/** By default the latest crawl of each database or, in one database, the latest and the one before it. */
export function withCrawlSides<T>(
  [first, second]: [string, string | undefined],
  { from, to }: CrawlChoice,
  use: (before: Side, after: Side) => Promise<T>,
): Promise<T> {
  return readCrawls(first, (earlier) =>
    readCrawls(second ?? first, (later) => {
      const after = later.crawl(to);
      const previous = earlier.crawls().findLast(({ id }) => id < after.id);
      if (second === undefined && from === undefined && !previous) {
        throw new UsageError(
          `${first} has no crawl before crawl ${after.id}; name a second database, or run assay crawl --again`,
        );
      }
      const before = earlier.crawl(from ?? (second === undefined ? previous?.id : undefined));
      return use(crawlSide(earlier, before), crawlSide(later, after));
    }),
  );
}
