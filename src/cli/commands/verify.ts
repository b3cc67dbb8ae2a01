import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { type VerifyOptions, verify } from '../../badges/verify.js';
import { prettyJson, readText } from '../../base/files.js';
import { verificationText } from '../../render/verification-text.js';
import { EXIT } from '../exit.js';
import { addAuditorFlag, addNetworkFlags, repeated, withFilesRead } from '../flags.js';

async function run(file: string, flags: VerifyOptions & { format: 'text' | 'json' }): Promise<void> {
  const verification = await verify(readText(file), { ...withFilesRead(flags), name: file, folder: dirname(file) });
  process.stdout.write(flags.format === 'json' ? prettyJson(verification) : verificationText(verification));
  process.exitCode = EXIT[verification.verdict];
}

export function define(command: Command): void {
  addAuditorFlag(command)
    .description('verify a signed report or a badge: its signature, its issuer, its verdicts, and that it is current')
    .argument('<file>', 'a signed report, a badge or a signed crawl summary with any of its site beside it')
    .addOption(new Option('--format <format>', 'how to print the answers').choices(['text', 'json']).default('text'))
    .option('--at <time>', "judge a badge's dates at this date or RFC 3339 time")
    .option('--suite <dir>', "the auditor's own checks, to replay their rows too; may be repeated", repeated)
    .addHelpText('after', '\nExit: 0 verified, 1 not verified, 2 not a file of ours, 3 undecided.')
    .action(run);
  addNetworkFlags(command);
}
