import { statSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { fileError } from '../../base/files.js';
import { DATABASE, irreplaceableKindOf } from '../../base/irreplaceable.js';
import { readReports } from '../../engine/read-report.js';
import type { FailOn } from '../gate/gate.js';
import { diffOf } from './compare.js';
import type { CrawlChoice } from './crawl-side.js';
import type { Diff } from './model.js';
import { reportSide } from './report-side.js';

export interface DiffOptions extends CrawlChoice {
  failOn?: FailOn;
}

function isDatabase(file: string): boolean {
  try {
    // Looking into a pipe would use up its first bytes.
    return statSync(file).isFile() && irreplaceableKindOf(file) === DATABASE;
  } catch (error) {
    throw fileError('read', file, error);
  }
}

/** Compares two files of reports, or two crawls. The databases stay open for the length of `use`. */
export async function withDiff<T>(
  first: string,
  second: string | undefined,
  options: DiffOptions,
  use: (diff: Diff) => Promise<T>,
): Promise<T> {
  const areCrawls = isDatabase(first);
  if (second !== undefined && isDatabase(second) !== areCrawls) {
    const [database, other] = areCrawls ? [first, second] : [second, first];
    throw new UsageError(`${database} is a database and ${other} is not; give two of a kind`);
  }
  if (areCrawls) {
    const { withCrawlSides } = await import('./crawl-side.js');
    return withCrawlSides([first, second], options, (before, after) => use(diffOf(before, after, options.failOn)));
  }
  const before = readReports(first);
  if (second === undefined) throw new UsageError(`name a second report to compare ${first} with`);
  if (options.from ?? options.to) throw new UsageError('--from and --to choose crawls, and these files are reports');
  const after = readReports(second);
  if (!before.some(({ target }) => after.some((report) => report.target === target))) {
    throw new UsageError(
      `${first} is about ${before[0].target} and ${second} about ${after[0].target}; they share no target`,
    );
  }
  return use(diffOf(reportSide(first, before), reportSide(second, after), options.failOn));
}
