import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { assay, scratchDirectory } from '../testing/cli.js';

const PASSPHRASE = 'corrèct horse';
const cwd = scratchDirectory();
const env = { ...process.env, ASSAY_KEY_PASSPHRASE: PASSPHRASE };
const PASS = 'env:ASSAY_KEY_PASSPHRASE';
const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd, env, encoding: 'utf8' });
const run = async (line) => (await assay(line.split(' '), { cwd, env })).stdout;

test('OpenSSL opens the key that keygen encrypts', async () => {
  const printed = await run('keygen --out ours.key --encrypt --print pem');
  expect(openssl(`pkey -in ours.key -passin ${PASS} -pubout`)).toBe(printed);
});

test.each(['-v2 aes-256-cbc -iter 600000', '-scrypt', '-v2 des3'])('reads openssl pkcs8 %s', async (options) => {
  openssl('genpkey -algorithm ed25519 -out plain.key');
  openssl(`pkcs8 -topk8 -in plain.key -out theirs.key -passout ${PASS} ${options}`);
  expect(await run('keygen --key theirs.key --print pem')).toBe(openssl('pkey -in plain.key -pubout'));
});

test('a terminal is asked for the passphrase, twice for a new key, and never shows it', async () => {
  const command = `"${process.execPath}" "${packagePath('dist/cli/main.js')}" keygen --out typed.key --encrypt`;
  const child = spawn('script', ['-qec', `stty cols 100; ${command}`, '/dev/null'], { cwd });
  const questions = ['New passphrase for typed.key', 'The same again'];
  let screen = '';
  child.stdout.on('data', (chunk) => {
    screen += chunk;
    if (questions.length === 0 || !screen.includes(questions[0])) return;
    questions.shift();
    // A person does not type Enter in the same instant.
    setTimeout(() => child.stdin.write(PASSPHRASE), 300);
    setTimeout(() => child.stdin.write('\r'), 600);
  });
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(screen).not.toContain(PASSPHRASE);
  expect(screen).toContain((await run('keygen --key typed.key')).trim());
  expect(openssl(`pkey -in typed.key -passin ${PASS} -pubout`)).toContain('BEGIN PUBLIC KEY');
});
