import type { Command } from 'commander';
import { auditAll } from '../../audit/auditor.js';
import type { AuditOptions } from '../../audit/options.js';
import { UsageError } from '../../base/errors.js';
import { parseTarget } from '../../base/target.js';
import { distinct } from '../../base/values.js';
import { inputsOf, runAudits } from '../audit-run.js';
import {
  addAuditorFlag,
  addNetworkFlags,
  addRequireFlag,
  addSuiteFlags,
  looksLikeFile,
  namedText,
  withFilesRead,
} from '../flags.js';
import { addMinTierFlag, addOutputFlags, type OutputFlags, prepareOutput } from '../output.js';
import { addProbeFlags, withProbesRead } from '../probe-flags.js';

type Flags = AuditOptions & OutputFlags & { config?: string };

async function run(typed: string[], { config }: Flags, command: Command): Promise<void> {
  const configured = config === undefined ? [] : (await import('../config.js')).applyConfig(command, config);
  const flags = command.opts<Flags>();
  const file = typed.find(looksLikeFile);
  if (file)
    throw new UsageError(`${file} looks like a file: \`assay lint\` checks files, and --out names one to write`);
  const targets = distinct((typed.length > 0 ? typed : configured).map((text) => parseTarget(text).name));
  if (targets.length === 0) throw new UsageError('name a domain or an HTTPS URL, as in: assay check example.com');
  const deliver = await prepareOutput(flags, targets, inputsOf(command));
  const options = await withProbesRead(withFilesRead(flags));
  await runAudits(options, async (stop) => deliver(await auditAll(targets, options, stop)));
}

export function define(command: Command): void {
  command
    .description('audit domains, or the URLs of documents')
    .argument('[target...]', 'a domain or an HTTPS URL (default: "targets" in the config file)')
    .option('--config <file>', 'a YAML or JSON file of these flags; flags given here win')
    .optionsGroup('Preview, before deployment:')
    .option('--from <dir|url>', 'answer requests to the domain from this folder, or this dev server')
    .option('--zone <file>', "with --from: the domain's DNS (default: the records that the documents need)", namedText)
    .optionsGroup('Options:');
  const groups = [addAuditorFlag, addOutputFlags, addMinTierFlag, addSuiteFlags, addRequireFlag, addProbeFlags];
  for (const add of [...groups, addNetworkFlags]) add(command);
  command
    .addHelpText(
      'after',
      '\nExit: 0 pass, 1 fail, 2 bad usage, 3 inconclusive, 4 nothing is published.\n' +
        'For several targets it is the first of 1, 3, 4 and 0 that any of them has.',
    )
    .action(run);
}
