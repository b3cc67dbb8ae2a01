import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { PUBLIC_FORMS, type PublicForm, publicForm } from '../../badges/public-forms.js';
import { codeOf, UsageError } from '../../base/errors.js';
import { createFile, fileError } from '../../base/files.js';
import { createSigner, generateKey } from '../../crypto/signer.js';
import { signerFrom, tell } from '../signing.js';

interface Flags {
  out?: string;
  key?: string;
  print: PublicForm;
  domain?: string;
  did?: string;
}

async function saveKey(path: string, pem: string): Promise<void> {
  try {
    await createFile(path, pem, 0o600);
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && existsSync(path))
      throw new UsageError(`${path} exists, and a key is never overwritten`);
    throw fileError('write', path, error);
  }
}

async function run({ out, key, print, domain, did }: Flags): Promise<void> {
  if (key !== undefined) {
    process.stdout.write(publicForm(signerFrom({ key, did }), print, domain));
    return;
  }
  if (out === undefined) throw new UsageError('give --out to make a key, or --key to print one that you have');
  const pem = generateKey();
  const text = publicForm(createSigner(pem, { did }), print, domain);
  await saveKey(out, pem);
  process.stdout.write(text);
  tell(
    `Wrote the private key to ${out}. Keep it secret; \`assay keygen --key ${out} --print pem\` gives the public half.`,
  );
}

export function define(command: Command): void {
  command
    .description('make an Ed25519 key and print its did:key, or print the public half of a key in a form to publish')
    .addOption(
      new Option('--out <file>', 'write a new private key here, with mode 0600; never overwrites').conflicts('key'),
    )
    .option('--key <file>', 'use this key, and make none')
    .addOption(new Option('--print <form>', 'what to print').choices(PUBLIC_FORMS).default('did'))
    .option('--domain <domain>', 'the domain to name in the TLSA record or the did.json')
    .option('--did <did>', 'the did:web to write the did.json for (default: that of --domain)')
    .action(run);
}
