import { join } from 'node:path';
import type { Command } from 'commander';
import { BadgeFolder, supersededBy } from '../../badges/folder.js';
import { type IssueOptions, issueBadges } from '../../badges/issue.js';
import { type RevokeOptions, revokeBadges } from '../../badges/revoke.js';
import { updateStatusFile } from '../../badges/status-file.js';
import { UsageError } from '../../base/errors.js';
import { readBytes } from '../../base/files.js';
import { quote } from '../../base/secrets.js';
import { plural, textAt } from '../../base/values.js';
import { readJsonFile } from '../../engine/read-report.js';
import { parseSigned } from '../../model/input-size.js';
import { LONGEST_BADGE_DAYS } from '../../protocols/kit/badges/credential.js';
import { EXIT } from '../exit.js';
import { integerFrom, repeated } from '../flags.js';
import { addKeyFlag, type KeyFlags, signerFrom, tell } from '../signing.js';

type IssueFlags = KeyFlags & Omit<IssueOptions, 'signer' | 'statusList'> & { out: string; status?: string };

const EARLIER_KEY = [
  '--earlier-key <did>',
  'the did:key of a key that your did:web signed with before; may be repeated',
  repeated,
] as const;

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
    tell(
      ...(reasons.length > 0 ? ['Some agents got no badge. In the way:', ...reasons] : []),
      ...[...warnings, ...folder.warnings].map((warning) => `Warning: ${warning}`),
      `Issued ${plural(badges.length, flags.staging ? 'staging badge' : 'badge')}. Next:`,
      `  serve ${file} at ${flags.reportUrl}`,
      `  serve ${statusFile} at ${flags.statusUrl}`,
      `  give the publisher the snippets in ${join(flags.out, 'trust')}, and the pictures (*.svg)`,
    );
  });
}

async function revoke(
  files: string[],
  flags: KeyFlags & Pick<RevokeOptions, 'earlierKey' | 'onlyThis'> & { status: string },
): Promise<void> {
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

export function define(command: Command): void {
  command.description('issue and revoke badges');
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
    .argument('<badge...>', 'badges that you issued')
    .requiredOption('--status <file>', 'the status list that they are on')
    .option('--only-this', "leave the agents' earlier badges valid")
    .option('--did <did>', 'your did:web, when the list was signed with an earlier key')
    .option(...EARLIER_KEY)
    .action(revoke);
}
