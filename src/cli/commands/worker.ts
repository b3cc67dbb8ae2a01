import type { Command } from 'commander';
import { plainText } from '../../base/plain-text.js';
import { CRAWL_DEFAULTS, CRAWL_RANGES, CrawlStopped } from '../../crawl/options.js';
import type { WorkerOptions } from '../../crawl/redis/session.js';
import { EXIT, exitNow, stopOnSignal } from '../exit.js';
import { addNetworkFlags, integerFrom, withFilesRead } from '../flags.js';

async function run({ redis, ...flags }: WorkerOptions & { redis: string }): Promise<void> {
  const { work } = await import('../../crawl/redis/worker.js');
  const notify = (message: string): void => console.error(`assay: ${plainText(message)}`);
  const controller = new AbortController();
  stopOnSignal(controller);
  try {
    await work(redis, withFilesRead(flags), notify, controller.signal);
    await exitNow(0);
  } catch (error) {
    if (!(error instanceof CrawlStopped)) throw error;
    notify(`${error.message}, so this worker has stopped`);
    await exitNow(EXIT.inconclusive);
  }
}

export function define(command: Command): void {
  command
    .description('visit targets for `assay crawl --redis`, until stopped')
    .requiredOption('--redis <url>', 'the Redis that the crawl uses, such as redis://127.0.0.1:6379')
    .option(
      '--concurrency <n>',
      "the most targets visited at once (default: the crawl's)",
      integerFrom(...CRAWL_RANGES.concurrency),
    )
    .addHelpText(
      'after',
      "\nA worker takes its settings from the crawl. A network flag given here replaces the crawl's, " +
        'except that a rate can only be lowered.',
    );
  addNetworkFlags(command, CRAWL_DEFAULTS.rate).action(run);
}
