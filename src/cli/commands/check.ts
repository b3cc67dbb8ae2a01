import type { Command } from 'commander';
import { audit } from '../../audit/auditor.js';
import type { AuditOptions } from '../../audit/options.js';
import { prettyJson } from '../../files.js';
import { EXIT } from '../exit.js';
import { addAuditorFlag, addNetworkFlags, addSuiteFlags, withFilesRead } from '../flags.js';
import { addProbeFlags, withProbesRead } from '../probe-flags.js';

export function define(command: Command): void {
  command.description('audit a domain, or the URL of a document').argument('<target>', 'a domain or an HTTPS URL');
  for (const add of [addAuditorFlag, addSuiteFlags, addProbeFlags, addNetworkFlags]) add(command);
  command.action(async (target: string, flags: AuditOptions) => {
    const report = await audit(target, await withProbesRead(withFilesRead(flags)));
    process.stdout.write(prettyJson(report));
    process.exitCode = EXIT[report.verdict];
  });
}
