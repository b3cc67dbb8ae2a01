import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { distinct } from '../../base/values.js';
import { readMultikey } from '../../crypto/key-formats.js';
import { isSignedBy, methodOf, sealOf } from '../../crypto/proof.js';
import { readReports } from '../../engine/read-report.js';
import type { Report } from '../../model/report.js';
import { addMinTierFlag, addOutputFlags, type OutputFlags, prepareOutput } from '../output.js';
import { tell } from '../signing.js';

/** A proof usually names its key. That shows an alteration with no network, though not who holds the key. */
function isAltered(report: Report): boolean {
  const { key } = readMultikey(methodOf(Object(report)).split('#')[1] ?? '');
  return !!key && !isSignedBy(sealOf({ ...report }), key);
}

function readUnaltered(file: string): Report[] {
  const reports = readReports(file);
  if (reports.some(isAltered)) throw new UsageError(`${file} holds a report that was altered after it was signed`);
  return reports;
}

async function run(files: string[], flags: OutputFlags): Promise<void> {
  const reports = files.flatMap(readUnaltered);
  const targets = distinct(reports.map(({ target }) => target));
  const deliver = await prepareOutput(flags, targets, files);
  if (reports.some((report) => 'proof' in report))
    tell('Note: this does not verify a report, or who signed it; `assay verify` does that.');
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
