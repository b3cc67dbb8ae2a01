import type { Command } from 'commander';
import { auditAll } from '../../audit/auditor.js';
import type { AuditOptions } from '../../audit/options.js';
import { parseTarget } from '../../target.js';
import { distinct } from '../../values.js';
import { addAuditorFlag, addNetworkFlags, addSuiteFlags, withFilesRead } from '../flags.js';
import { addOutputFlags, type OutputFlags, prepareOutput } from '../output.js';
import { addProbeFlags, withProbesRead } from '../probe-flags.js';

type Flags = AuditOptions & OutputFlags;

async function run(typed: string[], flags: Flags): Promise<void> {
  const targets = distinct(typed.map((text) => parseTarget(text).name));
  const deliver = await prepareOutput(flags, targets, [flags.ca, flags.trustAnchor]);
  await deliver(await auditAll(targets, await withProbesRead(withFilesRead(flags))));
}

export function define(command: Command): void {
  command.description('audit a domain, or the URL of a document').argument('<target...>', 'domains or HTTPS URLs');
  for (const add of [addAuditorFlag, addOutputFlags, addSuiteFlags, addProbeFlags, addNetworkFlags]) add(command);
  command
    .addHelpText('after', '\nExit: 0 pass, 1 fail, 2 bad usage, 3 inconclusive, 4 nothing is published.')
    .action(run);
}
