import { type Command, Option } from 'commander';
import { type DiffOptions, withDiff } from '../../render/diff/diff.js';
import { diffJson, diffText } from '../../render/diff/output.js';
import { terminalOf } from '../../render/terminal.js';
import { EXIT } from '../exit.js';
import { integerFrom } from '../flags.js';
import { failOnOption } from '../output.js';
import { requireSeparateFiles } from '../output-plan.js';
import { writeOut } from '../streams.js';

interface Flags extends DiffOptions {
  format?: 'text' | 'json';
  out?: string;
}

async function run(first: string, second: string | undefined, flags: Flags): Promise<void> {
  const out = flags.out === '-' ? undefined : flags.out;
  const format = flags.format ?? (out?.toLowerCase().endsWith('.json') ? 'json' : 'text');
  if (out !== undefined) requireSeparateFiles([out], [first, second ?? first]);
  await withDiff(first, second, flags, async (diff) => {
    // A reader that leaves early ends the run, and what was not compared must not pass.
    process.exitCode = EXIT.inconclusive;
    const text = format === 'json' ? diffJson(diff) : diffText(diff, out ? {} : terminalOf(process.stdout));
    await writeOut(text, out);
    process.exitCode = diff.summary.regressions > 0 ? EXIT.fail : EXIT.pass;
  });
}

export function define(command: Command): void {
  command
    .description('compare two reports or two crawls: what is new, gone, regressed, fixed or changed')
    .argument('<before>', 'a JSON report or a crawl database')
    .argument('[after]', 'another of the same kind (default: the last two crawls in the first)')
    .option('--from <crawl>', 'the number of the earlier crawl', integerFrom(1))
    .option('--to <crawl>', 'the number of the later crawl (default: the latest)', integerFrom(1))
    .addOption(new Option('--format <name>', '(default: text, or json for --out *.json)').choices(['text', 'json']))
    .option('--out <file>', 'write here instead of to stdout')
    .addOption(failOnOption())
    .addHelpText('after', '\nExit: 0 no regression, 1 a regression, 2 bad usage.')
    .action(run);
}
