import type { Command } from 'commander';
import { signReport } from '../../badges/sign.js';
import { prettyJson, writeAtomically } from '../../base/files.js';
import { readJsonFile } from '../../engine/read-report.js';
import { addKeyFlag, type KeyFlags, refuseToOverwriteKey, signerFrom, tell } from '../signing.js';

async function run(file: string, flags: KeyFlags & { out: string }): Promise<void> {
  refuseToOverwriteKey(flags.out, flags.key);
  const signer = await signerFrom(flags);
  await writeAtomically(flags.out, prettyJson(signReport(readJsonFile(file) as object, signer, file)));
  tell(`Signed as ${signer.did}, and written to ${flags.out}.`);
}

export function define(command: Command): void {
  addKeyFlag(command)
    .description('sign a report or a crawl summary, whatever its verdict')
    .argument('<report>', 'from `assay check --format json`, or a crawl summary')
    .requiredOption('--out <file>', 'where to write the signed report')
    .option(
      '--did <did>',
      "sign as this did:web, with a #fragment if its method has one of your own (default: the key's did:key)",
    )
    .action(run);
}
