import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { PUBLIC_FORMS, type PublicForm, type PublicHalf, publicForm } from '../../badges/public-forms.js';
import { codeOf, UsageError } from '../../base/errors.js';
import { createFile, fileError } from '../../base/files.js';
import { keyInDid } from '../../crypto/did.js';
import { createSigner, generateKey, signingAs } from '../../crypto/signer.js';
import { repeated } from '../flags.js';
import { newPassphrase } from '../key-file.js';
import { signerFrom, tell } from '../signing.js';

interface Flags {
  out?: string;
  key?: string[];
  encrypt?: boolean;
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

/** A key that was lost, or is kept elsewhere, is still known by its did:key. */
async function publicHalfOf(key: string, did?: string): Promise<PublicHalf> {
  return key.startsWith('did:') ? signingAs({ key: keyInDid(key, '--key') }, did ?? key) : signerFrom({ key, did });
}

async function run({ out, key, encrypt, print, domain, did }: Flags): Promise<void> {
  if (key !== undefined) {
    const halves: PublicHalf[] = [];
    for (const one of key) halves.push(await publicHalfOf(one, did));
    process.stdout.write(publicForm(halves, print, domain));
    return;
  }
  if (out === undefined) throw new UsageError('give --out to make a key, or --key to print one that you have');
  const passphrase = encrypt ? await newPassphrase(out) : undefined;
  const pem = generateKey({ passphrase });
  const text = publicForm(createSigner(pem, { did, passphrase }), print, domain);
  await saveKey(out, pem);
  process.stdout.write(text);
  tell(
    `Wrote the private key to ${out}. Keep it secret; \`assay keygen --key ${out} --print pem\` gives the public half.`,
  );
  if (encrypt) {
    tell(
      'Its passphrase is cheap to guess (PBKDF2, 2,048 rounds), so it must be long and random. `openssl pkcs8 -topk8 -scrypt` makes guessing slower.',
    );
  }
}

export function define(command: Command): void {
  command
    .description('make an Ed25519 key and print its did:key, or print the public half of a key in a form to publish')
    .addOption(
      new Option('--out <file>', 'write a new private key here, with mode 0600; never overwrites').conflicts('key'),
    )
    .addOption(
      new Option(
        '--encrypt',
        'encrypt the new key, with ASSAY_KEY_PASSPHRASE or a passphrase that you type; make it long and random, since guesses are cheap',
      ).conflicts('key'),
    )
    .option('--key <file>', 'use this key, or this did:key, and make none; may be repeated', repeated)
    .addOption(new Option('--print <form>', 'what to print').choices(PUBLIC_FORMS).default('did'))
    .option('--domain <domain>', 'the domain to name in the TLSA record or the did.json')
    .option('--did <did>', 'the did:web to write the did.json for (default: that of --domain)')
    .action(run);
}
