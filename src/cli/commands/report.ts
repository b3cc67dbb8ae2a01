import { join } from 'node:path';
import type { Command } from 'commander';
import { plural } from '../../base/values.js';
import { type EcosystemReportOptions, ecosystemReport } from '../../site/report.js';
import { spotCheckIn, sum } from '../../site/summary.js';
import { DB_TO_READ, integerFrom, WHICH_CRAWL } from '../flags.js';

function onSuperseded(from: string, to: string): void {
  console.error(`assay: ${from} describes an earlier site, and was moved to ${to}; sign the new summary.json`);
}

export function define(command: Command): void {
  command
    .description('write a static site about a crawl: adoption, conformance, trust, and a page for each publisher')
    .requiredOption(...DB_TO_READ)
    .requiredOption('--out <dir>', 'the folder of the site; an earlier site in it is replaced, and other files stay')
    .option(...WHICH_CRAWL)
    .option(
      '--from <crawl>',
      'the number of the earlier crawl to compare with (default: the last whole one)',
      integerFrom(1),
    )
    .option('--title <text>', 'the heading of the front page')
    .option('--no-evidence', "leave DNS answers and HTTP exchanges out of the publishers' pages")
    .action(async (flags: EcosystemReportOptions) => {
      const stop = new AbortController();
      for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort(name));
      try {
        const { crawl, publishers, history } = await ecosystemReport({ ...flags, signal: stop.signal, onSuperseded });
        const left = plural(crawl.targets - crawl.done, 'target');
        if (!crawl.finishedAt) console.error(`assay: crawl ${crawl.id} is not finished; the site leaves out ${left}`);
        const spotCheck = spotCheckIn({ history });
        const hint = spotCheck?.survey ? `; for the last whole crawl, give --crawl ${spotCheck.survey.id}` : '';
        if (spotCheck) console.error(`assay: crawl ${crawl.id} lists too few names for a rate of adoption${hint}`);
        console.error(`assay: ${plural(sum(publishers), 'publisher')} among ${plural(crawl.done, 'target')}`);
        console.log(join(flags.out, 'index.html'));
      } catch (error) {
        if (!stop.signal.aborted) throw error;
        console.error(`assay: stopped; ${flags.out} is as it was`);
        process.kill(process.pid, stop.signal.reason);
      }
    });
}
