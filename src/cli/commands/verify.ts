import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import type { Verification } from '../../badges/verification.js';
import { type VerifyOptions, verify, verifyUrl } from '../../badges/verify.js';
import { type DomainVerification, type VerifyDomainOptions, verifyDomain } from '../../badges/verify-domain.js';
import { UsageError } from '../../base/errors.js';
import { prettyJson, readText } from '../../base/files.js';
import { normaliseDomain } from '../../base/names.js';
import { parseTarget } from '../../base/target.js';
import { verificationText } from '../../render/verification-text.js';
import { EXIT } from '../exit.js';
import { addAuditorFlag, addNetworkFlags, commaList, looksLikeFile, repeated, withFilesRead } from '../flags.js';

type Flags = VerifyOptions & VerifyDomainOptions & { format: 'text' | 'json' };

/** A file that is there comes first, and the name of a missing one is not sent to a resolver. */
function verifyNamed(text: string, options: Flags): Promise<Verification | DomainVerification> {
  const isUrl = /^\s*https?:\/\//i.test(text);
  const isDomain = !looksLikeFile(text) && normaliseDomain(text.trim())?.includes('.');
  if (!isUrl && (!isDomain || (existsSync(text) && !statSync(text).isDirectory()))) {
    return verify(readText(text), { ...options, name: text, folder: dirname(text) });
  }
  if (parseTarget(text).url) return verifyUrl(text, options);
  if (options.suite) throw new UsageError("--suite does not go with a domain; give the badge's file or URL instead");
  return verifyDomain(text, options);
}

async function run(text: string, flags: Flags): Promise<void> {
  const verification = await verifyNamed(text, withFilesRead(flags));
  process.stdout.write(flags.format === 'json' ? prettyJson(verification) : verificationText(verification));
  process.exitCode = EXIT[verification.verdict];
}

export function define(command: Command): void {
  addAuditorFlag(command)
    .description('verify a signed report, a badge, or every badge that a domain shows')
    .argument(
      '<file|url|domain>',
      'a badge, a signed report or a signed crawl summary, as a file or an HTTPS URL; or a domain',
    )
    .addOption(new Option('--format <format>', 'how to print the answers').choices(['text', 'json']).default('text'))
    .option('--at <time>', "judge a badge's dates at this date or RFC 3339 time")
    .option('--suite <dir>', "the auditor's own checks, to replay their rows too; may be repeated", repeated)
    .option('--unsigned', "take a report with no signature, such as a registry's, and only replay it")
    .option('--profile <id>', 'for a domain: look only under this profile; may be repeated', commaList)
    .addHelpText(
      'after',
      '\nExit: 0 verified, 1 not verified, 2 not a file of ours, 3 undecided.\nA domain is verified when it shows a badge, and all that it shows hold.',
    )
    .action(run);
  addNetworkFlags(command);
}
