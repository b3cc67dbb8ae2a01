import { existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { type LintInput, type LintOptions, lint } from '../../audit/lint/lint.js';
import { addSuiteFlags } from '../flags.js';
import { addOutputFlags, type OutputFlags, prepareOutput } from '../output.js';

async function inputOf(argument: string): Promise<LintInput> {
  if (argument === '-') return { name: 'stdin', content: await buffer(process.stdin) };
  return argument.includes('=') && !existsSync(argument) ? { name: 'TXT', content: argument } : argument;
}

export function define(command: Command): void {
  command
    .description('check files before they ship, with no network')
    .argument(
      '<file...>',
      'a well-known JSON file, TXT records or an OSSA manifest; a TXT value itself; or - for stdin',
    )
    .option('--domain <domain>', 'the domain that will publish them');
  addSuiteFlags(addOutputFlags(command)).action(async (files: string[], flags: LintOptions & OutputFlags) => {
    const deliver = await prepareOutput(flags, files, files);
    await deliver(await lint(await Promise.all(files.map(inputOf)), flags));
  });
}
