import type { Command } from 'commander';
import { distinct } from '../../base/values.js';
import { readReports } from '../../engine/read-report.js';
import { addMinTierFlag, addOutputFlags, type OutputFlags, prepareOutput } from '../output.js';
import { tell } from '../signing.js';

async function run(files: string[], flags: OutputFlags): Promise<void> {
  const reports = files.flatMap(readReports);
  const targets = distinct(reports.map(({ target }) => target));
  const deliver = await prepareOutput(flags, targets, files);
  if (reports.some((report) => 'proof' in report))
    tell('Note: signatures are not checked here; `assay verify` does that.');
  await deliver(reports);
  // A script that renders a failed audit has not itself failed, unless it asks for a gate.
  if (!flags.failOn && !flags.minTier && flags.baseline === undefined) process.exitCode = 0;
}

export function define(command: Command): void {
  command
    .description('turn saved reports into any format, with no network')
    .argument('<report...>', 'a JSON report, signed or not, or a batch');
  addMinTierFlag(addOutputFlags(command))
    .addHelpText('after', '\nExit: 0 written, 2 bad usage. With --fail-on, --min-tier or --baseline, as `check` would.')
    .action(run);
}
