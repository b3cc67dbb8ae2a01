import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { BadgeFolder, supersededBy } from '../../badges/folder.js';
import { type IssueOptions, issueBadges } from '../../badges/issue.js';
import type { Revoking } from '../../badges/practice/revoke.js';
import { listBadges } from '../../badges/practice/standing.js';
import { type RevokeOptions, revokeBadges } from '../../badges/revoke.js';
import { showsBadges } from '../../badges/shown.js';
import { updateStatusFile } from '../../badges/status-file.js';
import { UsageError } from '../../base/errors.js';
import { prettyJson, readBytes } from '../../base/files.js';
import { quote } from '../../base/secrets.js';
import { plural, textAt } from '../../base/values.js';
import { readJsonFile } from '../../engine/read-report.js';
import { parseSigned } from '../../model/input-size.js';
import { LONGEST_BADGE_DAYS } from '../../protocols/kit/badges/credential.js';
import { badgeListText } from '../../site/certify/output.js';
import { importBadges, revokeAtSite, type Upkeep } from '../../site/certify/upkeep.js';
import { EXIT } from '../exit.js';
import { integerFrom } from '../flags.js';
import { addKeyFlag, type KeyFlags, signerFrom, tell } from '../signing.js';
import { EARLIER_KEY, SITE, SITE_URL, type SiteFlags, siteFrom } from '../site-flags.js';

type RevokeFlags = KeyFlags &
  Pick<RevokeOptions, 'earlierKey' | 'onlyThis'> &
  Partial<Revoking> & { site?: string; status?: string };
type IssueFlags = KeyFlags & Omit<IssueOptions, 'signer' | 'statusList'> & { out: string; status?: string };

async function issue(file: string, flags: IssueFlags): Promise<void> {
  const signer = await signerFrom(flags);
  const report = readJsonFile(file) as object;
  const { document, problem } = parseSigned(readBytes(file));
  if (!document) throw new UsageError(`cannot read ${file}: ${problem.message}`);
  const [duplicate] = document.duplicateKeys();
  if (duplicate) throw new UsageError(`${file}: ${quote(duplicate)} is written twice, which voids its signature`);
  const statusFile = flags.status ?? join(flags.out, 'status.json');
  await updateStatusFile(statusFile, async (writeList) => {
    const folder = new BadgeFolder(flags.out, statusFile);
    const issuance = await issueBadges(report, { ...flags, signer, statusList: folder.readStatusList() });
    const { badges, statusList, refusals, warnings } = issuance;
    const reasons = refusals.map((refusal) => `  - ${refusal}`);
    if (!statusList) {
      tell('No badge was issued. In the way:', ...reasons);
      process.exitCode = EXIT.fail;
      return;
    }
    for (const path of await folder.write(badges, statusList, writeList)) process.stdout.write(`${path}\n`);
    const hasSnippets = badges.some(({ badge }) => showsBadges(badge.credentialSubject.profile));
    const snippets = hasSnippets ? `the snippets in ${join(flags.out, 'trust')}, and ` : '';
    tell(
      ...(reasons.length > 0 ? ['Some agents got no badge. In the way:', ...reasons] : []),
      ...[...warnings, ...folder.warnings].map((warning) => `Warning: ${warning}`),
      `Issued ${plural(badges.length, flags.staging ? 'staging badge' : 'badge')}. Next:`,
      `  serve ${file} at ${flags.reportUrl}`,
      `  serve ${statusFile} at ${flags.statusUrl}`,
      `  give the publisher ${snippets}the pictures (*.svg)`,
    );
  });
}

async function revokeFiles(files: string[], flags: RevokeFlags & { status: string }): Promise<void> {
  const signer = await signerFrom(flags);
  const badges = files.map(readJsonFile);
  await updateStatusFile(flags.status, async (writeList) => {
    const earlier = flags.onlyThis ? [] : supersededBy(files, Date.now());
    const statusList = revokeBadges([...badges, ...earlier], {
      ...flags,
      signer,
      statusList: readJsonFile(flags.status),
    });
    await writeList(statusList);
    tell(
      `Revoked ${plural(badges.length, 'badge')}${flags.onlyThis ? '' : ', and any earlier one of the same agent'}. It takes effect when ${flags.status} is served at ${textAt(statusList, 'id')}`,
    );
  });
}

function warn({ warnings }: Upkeep): void {
  tell(...warnings.map((warning) => `Warning: ${warning}`));
}

async function revoke(files: string[], flags: RevokeFlags): Promise<void> {
  const { site, status, domain } = flags;
  const isForSite = [site, domain, flags.agent, flags.reason].some((value) => value !== undefined);
  if (!isForSite && files.length > 0 && status !== undefined) return revokeFiles(files, { ...flags, status });
  if (site === undefined || domain === undefined || files.length > 0) {
    throw new UsageError('give --site and --domain, or else the files of the badges and --status');
  }
  const upkeep = await revokeAtSite(await siteFrom({ ...flags, site, domain }));
  tell(...upkeep.badges.map(({ agent, profile, domain }) => `Revoked ${agent} (${profile}) at ${domain}.`));
  warn(upkeep);
  tell(`It takes effect when ${site} is served. Only naming the domain to \`assay certify\` gives it a new badge.`);
}

function list({ site, format }: { site: string; format: string }): void {
  const badges = listBadges(site);
  process.stdout.write(format === 'json' ? prettyJson(badges) : badgeListText(badges));
}

async function takeIn(paths: string[], flags: SiteFlags): Promise<void> {
  const upkeep = await importBadges(paths, await siteFrom(flags));
  warn(upkeep);
  tell(
    `Took in ${plural(upkeep.badges.length, 'badge')}. \`assay certify\` now renews them, and prints what each client is to add.`,
  );
}

export function define(command: Command): void {
  command.description('issue, revoke, list and import badges');
  addKeyFlag(command.command('issue'))
    .description('replay a report that you signed, and issue a badge to each agent that earned one')
    .argument('<signed-report>', 'from `assay sign`, with the same key')
    .requiredOption('--report-url <url>', 'where you will serve the signed report')
    .requiredOption('--status-url <url>', 'where you will serve the status list')
    .requiredOption('--out <dir>', 'for <agent>.json, <agent>.svg and trust/<agent>.json')
    .option('--status <file>', 'the status list to create or update (default: <dir>/status.json)')
    .option(...EARLIER_KEY)
    .option('--staging', 'mark the badges as staging, as those of a staging audit must be')
    .option(
      '--days <n>',
      `how long they last (default, and at most: ${LONGEST_BADGE_DAYS})`,
      integerFrom(1, LONGEST_BADGE_DAYS),
    )
    .addHelpText('after', '\nExit: 0 when a badge was issued, 1 when none was, with what stands in the way.')
    .action(issue);
  addKeyFlag(command.command('revoke'))
    .description("revoke badges, and their agents' earlier ones, for good")
    .argument('[badge...]', 'badges from `badge issue`; with --site, give --domain instead')
    .addOption(new Option(...SITE).conflicts(['status', 'onlyThis']))
    .option('--domain <domain>', 'with --site: the client, which stays revoked until you name it to `certify`')
    .option('--agent <name>', 'with --site: only this agent of it')
    .option('--reason <text>', "with --site: why, for the badge's public page and the ledger")
    .option('--status <file>', 'the status list that the badges are on')
    .option('--only-this', "leave the agents' earlier badges valid")
    .option('--did <did>', 'your did:web, when the list was signed with an earlier key')
    .option(...EARLIER_KEY)
    .action(revoke);
  command
    .command('list')
    .description('list every badge that a site has issued')
    .requiredOption(...SITE)
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json']).default('text'))
    .action(list);
  addKeyFlag(command.command('import'))
    .description('take badges from `badge issue` into a site, so that `certify` renews and watches them')
    .argument('<path...>', 'badges or their folders, their status lists, and any signed reports')
    .requiredOption(...SITE)
    .option(...SITE_URL)
    .option('--did <did>', 'the did:web that the site issues as (default: that of the site, or of the badges)')
    .option(...EARLIER_KEY)
    .action(takeIn);
}
