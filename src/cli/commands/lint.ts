import { existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { type LintInput, type LintOptions, linterFor } from '../../audit/lint/lint.js';
import { UsageError } from '../../base/errors.js';
import type { Report } from '../../model/report.js';
import { addSuiteFlags } from '../flags.js';
import { addOutputFlags, type OutputFlags, prepareOutput } from '../output.js';

async function inputOf(argument: string): Promise<LintInput> {
  if (argument === '-') return { name: 'stdin', content: await buffer(process.stdin) };
  return argument.includes('=') && !existsSync(argument) ? { name: 'TXT', content: argument } : argument;
}

/** A file that cannot be read is named last, after the results of the others, and decides the exit code. */
async function run(files: string[], flags: LintOptions & OutputFlags): Promise<void> {
  const deliver = await prepareOutput(flags, files, files);
  const lintOne = await linterFor(flags);
  const reports: Report[] = [];
  const refusals: string[] = [];
  for (const file of files) {
    try {
      reports.push(...(await lintOne(await inputOf(file))));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      refusals.push(error.message);
    }
  }
  if (reports.length > 0) await deliver(reports);
  if (refusals.length === 0) return;
  const lead = files.length > 1 ? [`${refusals.length} of ${files.length} inputs could not be checked:`] : [];
  throw new UsageError([...lead, ...refusals].join('\n  '));
}

export function define(command: Command): void {
  command
    .description('check files before they ship, with no network')
    .argument(
      '<file...>',
      'a well-known JSON file, DNS records, an OSSA manifest, an A2A card, a skills index or a SKILL.md; a TXT value itself; or - for stdin',
    )
    .option('--domain <domain>', 'the domain that will publish them');
  addSuiteFlags(addOutputFlags(command)).action(run);
}
