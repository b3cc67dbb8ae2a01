import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { starterFor } from '../../audit/starter.js';
import { UsageError } from '../../base/errors.js';
import { createFile, fileError, readText } from '../../base/files.js';
import { commaList, repeated } from '../flags.js';
import { tell } from '../signing.js';

interface Flags {
  domain: string;
  out: string;
  manifest?: string[];
  profile?: string[];
}

/** All of the files or none, so that the same command can be run again after a failure. */
async function createAll(files: { path: string; text: string }[]): Promise<void> {
  const taken = files.find(({ path }) => existsSync(path));
  if (taken) {
    throw new UsageError(`${taken.path} exists, and init never writes over a file; give another --out or --profile`);
  }
  for (const [index, { path, text }] of files.entries()) {
    await createFile(path, text).catch((error) => {
      for (const written of files.slice(0, index)) rmSync(written.path);
      throw fileError('write', path, error);
    });
  }
}

async function run({ out, manifest = [], ...flags }: Flags): Promise<void> {
  if (out === '') throw new UsageError('--out needs a folder');
  const manifests = manifest.map((file) => ({ file, text: readText(file) }));
  const { domain, documents, zoneLines, warnings } = await starterFor({ ...flags, manifests });
  const files = [...documents].map(([path, text]) => ({ path: join(out, path), text }));
  await createAll(files);
  process.stdout.write(zoneLines.map((line) => `${line}\n`).join(''));
  tell(
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...files.map(({ path }) => `Wrote ${path}`),
    manifests.length > 0
      ? 'A manifest gives no endpoint, so correct each "endpoint". Then audit the folder:'
      : 'Put your own agent in place of the example. Then audit the folder:',
    `  assay check ${domain} --from ${out}`,
  );
}

export function define(command: Command): void {
  command
    .description('write starter documents, and print the DNS records that lead to them')
    .requiredOption('--domain <domain>', 'the domain that will publish them')
    .requiredOption('--out <dir>', 'the root folder of your site; no file in it is overwritten')
    .option(
      '--manifest <file>',
      'take an agent from this OSSA manifest; may be repeated (default: an example)',
      repeated,
    )
    .option('--profile <id>', 'only this profile; may be repeated', commaList)
    .action(run);
}
