import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { grouped, plural } from '../../base/values.js';
import { chooseCrawls, dropCrawls, reportsIn } from '../../store/dropping.js';
import { explainDatabaseError, openForWriting } from '../../store/file.js';
import { readCrawls } from '../../store/reader.js';
import { integerFrom } from '../flags.js';

interface Flags {
  db: string;
  keep?: number;
  yes?: boolean;
}

/** Says what would be lost, and gives the numbers of those crawls. */
function announce(named: number[], { db: path, keep }: Flags): Promise<number[]> {
  return readCrawls(path, ({ db }) => {
    const crawls = chooseCrawls(db, path, named, keep);
    for (const { id, startedAt, targets } of crawls) {
      const { lost, kept } = reportsIn(db, id);
      const staying = kept > 0 ? `; the index rests on ${grouped(kept)} more, which it keeps` : '';
      const losses = `${plural(targets, 'row')} and ${plural(lost, 'report')} with evidence`;
      console.log(`Crawl ${id} of ${startedAt.slice(0, 10)}: ${losses}${staying}.`);
    }
    console.log(
      crawls.length > 0
        ? "A dropped crawl cannot be exported, reported on or compared with, and leaves the site's history. " +
            "A registry's links to the lost reports stop working."
        : 'No crawl is to be dropped.',
    );
    return crawls.map(({ id }) => id);
  });
}

async function run(words: string[], flags: Flags): Promise<void> {
  if (words.length > 0 === (flags.keep !== undefined)) throw new UsageError('give the numbers of crawls, or --keep');
  const stray = words.find((word) => !/^[1-9]\d*$/.test(word));
  if (stray !== undefined) throw new UsageError(`${JSON.stringify(stray)} is not the number of a crawl`);
  const crawls = await announce(words.map(Number), flags);
  if (!flags.yes) {
    if (crawls.length > 0) console.log('Nothing was changed. To go ahead, add --yes.');
    return;
  }
  const file = openForWriting(flags.db);
  try {
    const free = grouped(Math.round((await dropCrawls(file.db, crawls)) / 1e6));
    console.log(
      `Dropped ${plural(crawls.length, 'crawl')}. Later crawls will use the ${free} MB that are free in the file.`,
    );
  } catch (error) {
    throw explainDatabaseError(flags.db, error);
  } finally {
    file.close();
  }
}

export function define(command: Command): void {
  command
    .description(
      'drop old crawls from a database, and keep its index whole; without --yes, only say what would be lost',
    )
    .argument('[crawl...]', 'the numbers of the crawls to drop')
    .requiredOption('--db <file>', 'the crawl database; a registry may be serving it')
    .option('--keep <n>', 'drop all but the latest n crawls', integerFrom(1))
    .option('--yes', 'go ahead; it cannot be undone')
    .action(run);
}
