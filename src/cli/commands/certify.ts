import type { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import { writeAtomically } from '../../base/files.js';
import { LONGEST_BADGE_DAYS } from '../../protocols/kit/badges/credential.js';
import { terminalOf } from '../../render/terminal.js';
import { type CertifyOptions, certify } from '../../site/certify/certify.js';
import { readLogo } from '../../site/certify/logo.js';
import { CERTIFICATION_FORMATS } from '../../site/certify/output.js';
import { inputsOf, runAudits } from '../audit-run.js';
import { applyConfig } from '../config.js';
import { EXIT } from '../exit.js';
import {
  addAuditorFlag,
  addNetworkFlags,
  addRequireFlag,
  addSuiteFlags,
  integerFrom,
  looksLikeFile,
  repeated,
  withFilesRead,
} from '../flags.js';
import { addMinTierFlag, failOnOption } from '../output.js';
import { planOutputs, requireSeparateFiles } from '../output-plan.js';
import { addProbeFlags, withProbesRead } from '../probe-flags.js';
import { addKeyFlag, tell } from '../signing.js';
import { EARLIER_KEY, SITE, SITE_URL, type SiteFlags, siteFrom } from '../site-flags.js';

type Flags = SiteFlags & Omit<CertifyOptions, 'signer'> & { config?: string; format?: string[]; out?: string };

/** They come with the flags of `check`, and each rules out a badge. */
const NARROWING = ['only', 'skip', 'at'];
const FORMAT_NAMES = Object.keys(CERTIFICATION_FORMATS);

function outputsOf({ format, out }: Flags) {
  return planOutputs(['certify'], format, out).map(({ format: name, file }) => {
    const [, render] = Object.entries(CERTIFICATION_FORMATS).find(([known]) => known === name) ?? [];
    if (!render) throw new UsageError(`--format: certify writes ${FORMAT_NAMES.join(', ')}, and not ${name}`);
    return { render, file };
  });
}

async function run(domains: string[], { config }: Flags, command: Command): Promise<void> {
  const clients = config === undefined ? [] : applyConfig(command, config);
  const flags = command.opts<Flags>();
  const missing = (['key', 'site'] as const).find((name) => flags[name] === undefined);
  if (missing) throw new UsageError(`certify needs --${missing}, on the command line or in the config file`);
  const file = domains.find(looksLikeFile);
  if (file)
    throw new UsageError(`${file} looks like a file; name domains, or list them as "targets" in a --config file`);
  const narrowing = NARROWING.find((name) => command.getOptionValue(name) !== undefined);
  if (narrowing) throw new UsageError(`an audit with --${narrowing} earns no badge; try it with \`assay check\``);
  const outputs = outputsOf(flags);
  const files = outputs.flatMap(({ file }) => file ?? []);
  requireSeparateFiles(files, inputsOf(command));
  const site = await siteFrom(flags, [...files, ...inputsOf(command, ['logo', 'ca', 'trust-anchor', 'canary-cert'])]);
  const options = await withProbesRead(withFilesRead({ ...site, clients, logo: flags.logo && readLogo(flags.logo) }));
  if (process.stderr.isTTY) options.onClient = ({ domain, verdict }) => tell(`${domain}: ${verdict}`);

  await runAudits(options, async (signal) => {
    const certification = await certify(domains, { ...options, signal });
    process.exitCode = EXIT[certification.verdict];
    // Files come first, as the run ends at once if a reader of stdout goes away.
    for (const { render, file } of outputs) if (file) await writeAtomically(file, render(certification, {}));
    for (const { render, file } of outputs)
      if (!file) process.stdout.write(render(certification, terminalOf(process.stdout)));
  });
}

export function define(command: Command): void {
  addKeyFlag(command)
    .description('audit, sign and issue badges into a static site; with no domain, renew and watch every client')
    .argument(
      '[domain...]',
      'gets new badges now (default: every client of the site, and "targets" in the config file)',
    )
    .option(...SITE)
    .option(...SITE_URL)
    .option('--config <file>', 'a YAML or JSON file of these flags; flags given here win')
    .option('--revoke-failed', 'revoke for a failed must or a vanished entry, and never for an inconclusive audit')
    .option('--staging', 'start a site of staging badges, as a staging audit needs')
    .option(
      '--days <n>',
      `how long a badge lasts (default, and at most: ${LONGEST_BADGE_DAYS})`,
      integerFrom(1, LONGEST_BADGE_DAYS),
    )
    .optionsGroup('The auditor (a site remembers these):')
    .option('--did <did>', "issue as this did:web, and write its did.json (default: the key's did:key)")
    .option('--name <text>', 'your name, for the pages and pictures')
    .option('--logo <file>', 'an SVG, PNG, JPEG or WebP picture, for the pages')
    .option(...EARLIER_KEY)
    .option(
      '--retire-key <did>',
      'the did:key of a stolen key: withdraw it, and replace the badges that it signed',
      repeated,
    )
    .optionsGroup('Output:')
    .option(
      '--format <name[=file]>',
      `${FORMAT_NAMES.join(', ')}; repeat it with =FILE for several (default: text)`,
      repeated,
    )
    .option('--out <file>', 'write here instead of to stdout')
    .addOption(failOnOption())
    .optionsGroup('Options:');
  for (const add of [addMinTierFlag, addAuditorFlag, addSuiteFlags, addRequireFlag, addProbeFlags, addNetworkFlags])
    add(command);
  for (const option of command.options) {
    // The config file may give the key.
    option.makeOptionMandatory(false);
    if (NARROWING.includes(option.name())) option.hideHelp();
  }
  command
    .addHelpText(
      'after',
      '\nExit: that of `check` over the clients, with the site as this run leaves it. It is 2 for bad usage, and\n' +
        'otherwise the first that any client has of 1 fail, 3 inconclusive, 4 nothing is published, and 0 pass.',
    )
    .action(run);
}
