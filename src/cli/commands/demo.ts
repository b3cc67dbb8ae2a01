import { type Command, Option } from 'commander';
import { SERVE_DEFAULTS } from '../../server/options.js';

export function define(command: Command): void {
  const serve = new Option('--serve [host:port]', 'then serve the crawl as a registry, until stopped');
  command
    .description('tour the commands against the lab, with no outside network')
    .option('--out <dir>', 'where the reports go', 'assay-demo')
    .addOption(serve.preset(SERVE_DEFAULTS.listen))
    .action(async (flags: { out: string; serve?: string }) =>
      (await import('../demo/demo.js')).runDemo(flags.out, flags.serve),
    );
}
