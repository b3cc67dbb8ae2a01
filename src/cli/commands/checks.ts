import { type Command, Option } from 'commander';
import { suiteFor, VOCABULARIES } from '../../audit/suite.js';
import { UsageError } from '../../base/errors.js';
import { prettyJson } from '../../base/files.js';
import { matchesAny } from '../../engine/selection.js';
import { ALL } from '../../protocols/index.js';
import { explainCheck, listChecks } from '../../render/check-list.js';
import { commaList, repeated } from '../flags.js';

interface Flags {
  profile?: string[];
  suite?: string[];
  format: 'text' | 'json';
}

async function run(pattern: string | undefined, flags: Flags): Promise<void> {
  const { checks: all } = await suiteFor(flags.suite);
  const wanted = flags.profile?.includes(ALL) ? undefined : flags.profile;
  const stray = wanted?.find((id) => !VOCABULARIES.some((known) => known.id === id));
  if (stray !== undefined) {
    throw new UsageError(`--profile: "${stray}" is not one of ${VOCABULARIES.map(({ id }) => id).join(', ')}`);
  }
  const checks = all.filter(
    ({ id, profile }) => matchesAny(id, [pattern ?? '*']) && (wanted?.includes(profile) ?? true),
  );
  if (checks.length === 0) throw new UsageError(`no check matches "${pattern}"; \`assay checks\` lists them`);
  const exact = checks.find(({ id }) => id === pattern);
  const vocabulary = VOCABULARIES.find(({ id }) => id === exact?.profile);
  if (flags.format === 'json') process.stdout.write(prettyJson(checks));
  else process.stdout.write(exact && vocabulary ? explainCheck(exact, vocabulary) : listChecks(checks));
}

export function define(command: Command): void {
  command
    .description('list the checks, or explain one')
    .argument('[id]', 'a check to explain; or a prefix, or a pattern with *, to list')
    .option('--profile <id>', 'only this profile; may be repeated', commaList)
    .option('--suite <dir>', 'a folder of your own checks; may be repeated', repeated)
    .addOption(new Option('--format <name>', 'output format').choices(['text', 'json']).default('text'))
    .action(run);
}
