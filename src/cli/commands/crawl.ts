import type { Command } from 'commander';
import { crawl } from '../../crawl/crawl.js';
import { CRAWL_DEFAULTS, type CrawlOptions } from '../../crawl/options.js';
import { addAuditorFlag, addNetworkFlags, addSuiteFlags, integerFrom, withFilesRead } from '../flags.js';

export function define(command: Command): void {
  command
    .description('audit a list of domains, and the peers behind them, into a database; run again to resume')
    .argument('<list>', 'a file of domains')
    .requiredOption('--db <file>', 'the SQLite database')
    .option('--again', 'start a new crawl in the same database')
    .option('--dns-only', 'ask only DNS whether a listed domain publishes')
    .option('--depth <n>', 'links to follow from the list (default: 3)', integerFrom(0))
    .option('--concurrency <n>', 'domains visited at once (default: 200)', integerFrom(1));
  for (const add of [addAuditorFlag, addSuiteFlags]) add(command);
  addNetworkFlags(command, CRAWL_DEFAULTS.rate).action(async (list: string, flags: CrawlOptions) => {
    console.log(JSON.stringify((await crawl(list, withFilesRead(flags))).verdicts));
  });
}
