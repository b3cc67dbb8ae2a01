import { statSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Command } from 'commander';
import { signReport } from '../../badges/sign.js';
import { UsageError, unlessThrown } from '../../base/errors.js';
import { prettyJson, writeAtomically } from '../../base/files.js';
import { isObject, textAt } from '../../base/values.js';
import { digestOf } from '../../crypto/proof.js';
import { readBatch, readJsonFile } from '../../engine/read-report.js';
import { EACH_TARGET, fileFor, requireSeparateFiles } from '../output-plan.js';
import { addKeyFlag, type KeyFlags, refuseToOverwriteKey, signerFrom, tell } from '../signing.js';

/** Several reports need a file each, since a badge names one report by its URL. */
function patternFor(out: string, count: number): string {
  if (out === '' || out.includes(EACH_TARGET)) return out;
  if (/[\\/]$/.test(out) || statSync(out, { throwIfNoEntry: false })?.isDirectory())
    return join(out, `${EACH_TARGET}.json`);
  if (count === 1) return out;
  if (extname(out) === '') return join(out, `${EACH_TARGET}.json`);
  throw new UsageError(`${count} reports need a file each: give --out a folder, or a name with ${EACH_TARGET} in it`);
}

/** A badge may rest on a signed report, and a name that follows from the target is the same at every audit. */
function requireNoOtherSigned(path: string, report: object): void {
  const held = statSync(path, { throwIfNoEntry: false })?.isFile() && unlessThrown(() => readJsonFile(path));
  if (!isObject(held) || !('proof' in held) || digestOf(held) === digestOf(report)) return;
  throw new UsageError(`${path} holds another signed document, which a badge may rest on; give --out another folder`);
}

async function run(files: string[], flags: KeyFlags & { out: string }): Promise<void> {
  refuseToOverwriteKey(flags.out, flags.key);
  const signer = await signerFrom(flags);
  // All are signed before any is written, so that a refusal leaves nothing half done.
  const signed = files.flatMap((file) =>
    readBatch(file).map((report, index, { length }) =>
      signReport(report as object, signer, length > 1 ? `report ${index + 1} of ${file}` : file),
    ),
  );
  const pattern = patternFor(flags.out, signed.length);
  const paths = signed.map((report) => fileFor(pattern, textAt(report, 'target') ?? 'summary'));
  // One report may be signed in place. Of several, one could take the place of another, or of their batch.
  requireSeparateFiles(paths, signed.length > 1 ? files : []);
  if (pattern.includes(EACH_TARGET)) {
    for (const [index, path] of paths.entries()) requireNoOtherSigned(path, signed[index] as object);
  }
  for (const [index, path] of paths.entries()) {
    await writeAtomically(path, prettyJson(signed[index]));
    tell(`Signed as ${signer.did}, and written to ${path}.`);
  }
}

export function define(command: Command): void {
  addKeyFlag(command)
    .description('sign reports or a crawl summary, whatever their verdicts')
    .argument('<report...>', 'from `assay check --format json`, for one target or a batch; or a crawl summary')
    .requiredOption(
      '--out <file>',
      'where to write the signed report; for several, a folder or a name with {target} in it',
    )
    .option(
      '--did <did>',
      "sign as this did:web, with a #fragment if its method has one of your own (default: the key's did:key)",
    )
    .action(run);
}
