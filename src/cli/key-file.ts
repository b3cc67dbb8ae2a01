import { statSync } from 'node:fs';
import { UsageError } from '../base/errors.js';
import { readText } from '../base/files.js';
import { plainText } from '../base/plain-text.js';
import { decrypted, isEncrypted } from '../crypto/private-key.js';
import { EXIT } from './exit.js';

const VARIABLE = 'ASSAY_KEY_PASSPHRASE';

/** On stderr, since stdout may be going to a file. `need` says why, for a run that cannot ask. */
async function ask(question: string, need: string): Promise<string> {
  if (!process.stdin.isTTY) throw new UsageError(`${need}: set ${VARIABLE}, or run this in a terminal to be asked`);
  const { default: password } = await import('@inquirer/password');
  return password({ message: plainText(question) }, { output: process.stderr }).catch((error: Error) => {
    if (error.name === 'ExitPromptError') process.exit(EXIT.interrupted);
    throw error;
  });
}

/** For a key that is about to be made. A slip would lock it for good, so it is typed twice. */
export async function newPassphrase(file: string): Promise<string> {
  if (process.env[VARIABLE]) return process.env[VARIABLE];
  const need = '--encrypt needs a passphrase';
  const passphrase = await ask(`New passphrase for ${file}:`, need);
  if (passphrase === '') throw new UsageError(need);
  if ((await ask('The same again:', need)) === passphrase) return passphrase;
  throw new UsageError('the two passphrases differ, so no key was made');
}

/** Windows has no such modes, and a pipe's say nothing. */
function othersCanRead(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return process.platform !== 'win32' && !!stats?.isFile() && (stats.mode & 0o044) !== 0;
}

/** The text of a private key's file, decrypted if need be. Every flag that names a private key is read here. */
export async function readKey(file: string): Promise<string> {
  const pem = readText(file);
  if (pem.includes('PRIVATE KEY') && othersCanRead(file)) {
    console.error(plainText(`Warning: others on this machine can read the key ${file}; \`chmod 600\` stops that`));
  }
  if (!isEncrypted(pem)) return pem;
  return decrypted(pem, process.env[VARIABLE] || (await ask(`Passphrase for ${file}:`, `${file} is encrypted`)), file);
}
