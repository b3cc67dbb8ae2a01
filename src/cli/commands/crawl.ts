import { type Command, Option } from 'commander';
import { crawl } from '../../crawl/crawl.js';
import { LIST_FORMATS } from '../../crawl/list/list.js';
import { CRAWL_DEFAULTS, CRAWL_RANGES, type CrawlOptions, CrawlStopped } from '../../crawl/options.js';
import { readOptOuts } from '../../crawl/politeness/opt-outs.js';
import { ProgressDisplay, summaryLine } from '../../crawl/progress.js';
import { EXIT, exitNow, stopOnSignal } from '../exit.js';
import { addAuditorFlag, addNetworkFlags, addSuiteFlags, integerFrom, repeated, withFilesRead } from '../flags.js';

async function run([list = '', ...moreLists]: string[], flags: CrawlOptions): Promise<void> {
  const exclude = (await Promise.all((flags.exclude ?? []).map(readOptOuts))).flat();
  const display = new ProgressDisplay(process.stderr);
  const options: CrawlOptions = {
    ...withFilesRead(flags),
    moreLists,
    exclude,
    onNotice: (message) => display.notice(message),
  };
  const controller = new AbortController();
  let hasBegun = false;
  try {
    const summary = await crawl(list, {
      ...options,
      signal: controller.signal,
      onProgress(progress) {
        // Until the list is in, there is nothing to save, and Ctrl-C must also end a wait for standard input.
        if (!hasBegun) stopOnSignal(controller);
        hasBegun = true;
        display.update(progress);
      },
    }).finally(() => display.end());
    console.log(summaryLine(summary));
  } catch (error) {
    if (!controller.signal.aborted && !(error instanceof CrawlStopped)) throw error;
    const cause = error instanceof CrawlStopped ? `${error.message}, so the crawl has stopped` : 'stopped';
    display.notice(`${cause}; run the same command to resume`);
    await exitNow(controller.signal.reason ?? EXIT.inconclusive);
  }
}

export function define(command: Command): void {
  const count = (flag: string, name: keyof typeof CRAWL_RANGES, meaning: string): Command =>
    command.option(flag, `${meaning} (default: ${CRAWL_DEFAULTS[name]})`, integerFrom(...CRAWL_RANGES[name]));
  command
    .description('audit a list of domains, and the peers behind them, into a database; run it again to resume')
    .argument(
      '<list...>',
      'files or URLs, also .gz or .zip: a domain on each line, CSV, a zone or JSON; - for standard input',
    )
    .requiredOption('--db <file>', 'the SQLite database, created if need be')
    .option('--again', 'start a new crawl in the same database, and verify its index anew')
    .addOption(
      new Option(
        '--list-format <name>',
        "how to read the lists; a protocol's name reads its registry's API (default: by name: .zone, .json, .jsonl, else text)",
      ).choices(LIST_FORMATS),
    )
    .option('--registrable', 'crawl the registrable domain of each listed name: example.co.uk for www.example.co.uk')
    .option('--column <name|n>', 'the column of a CSV list that holds the domains: its header, or its number from 1')
    .option('--dns-only', 'ask only DNS whether a listed domain publishes')
    .option('--endpoints', 'also probe the MCP, A2A and skill endpoints behind entries, which sends POST')
    .option('--queries', 'also send mesh queries, which sends POST')
    .option('--exclude <file>', 'a list of domains that have opted out; may be repeated', repeated)
    .option('--contact <url|email>', 'where site owners can reach you; it goes into the User-Agent');
  count('--depth <n>', 'depth', 'how many links to follow from the list');
  count('--max-peers <n>', 'maxPeers', 'links followed from one target');
  count('--max-hosts <n>', 'maxHosts', 'discovered targets under one registrable domain');
  count('--concurrency <n>', 'concurrency', 'the most targets visited at once, here or by each worker');
  count('--retries <n>', 'retries', 'further tries for an inconclusive target');
  count('--patience <seconds>', 'patience', 'how long to wait when the resolver, HTTPS or Redis has stopped');
  command.option('--redis <url>', 'hand the visits to `assay worker` processes through this Redis');
  for (const add of [addAuditorFlag, addSuiteFlags]) add(command);
  addNetworkFlags(command, CRAWL_DEFAULTS.rate).action(run);
}
