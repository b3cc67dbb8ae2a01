import type { Command } from 'commander';

export function define(command: Command): void {
  command
    .description('tour the commands against the lab, with no outside network')
    .option('--out <dir>', 'where the reports go', 'assay-demo')
    .action(async ({ out }: { out: string }) => (await import('../demo/demo.js')).runDemo(out));
}
