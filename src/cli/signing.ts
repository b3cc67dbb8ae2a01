import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import { isSameFile } from '../base/files.js';
import { plainText } from '../base/plain-text.js';
import { createSigner, type Signer } from '../crypto/signer.js';
import { readKey } from './key-file.js';

export interface KeyFlags {
  key: string;
  did?: string;
}

export function addKeyFlag(command: Command): Command {
  return command.requiredOption(
    '--key <file>',
    'your private key, from `assay keygen`; if it is encrypted, set ASSAY_KEY_PASSPHRASE or be asked',
  );
}

export async function signerFrom({ key, did }: KeyFlags): Promise<Signer> {
  return createSigner(await readKey(key), { did, name: key });
}

export function refuseToOverwriteKey(out: string | undefined, key: string): void {
  if (out !== undefined && isSameFile(out, key)) throw new UsageError('--out names the key file, which would be lost');
}

export function tell(...lines: string[]): void {
  process.stderr.write(lines.map((line) => `${plainText(line)}\n`).join(''));
}
