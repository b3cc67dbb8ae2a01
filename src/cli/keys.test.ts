import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSigner, generateKey } from '../badges/index.js';
import { resolutionOf } from '../crypto/did.js';
import { assay, workspace } from '../testing/cli.js';

const SLOW = { timeout: 120_000 };

test('keygen writes an encrypted key, which opens with its passphrase alone', SLOW, async () => {
  const { cwd, read } = workspace();
  const run = (line, passphrase) => assay(line.split(' '), { cwd, env: { ASSAY_KEY_PASSPHRASE: passphrase } });
  const unasked = { code: 2, stdout: '', stderr: expect.stringContaining('set ASSAY_KEY_PASSPHRASE') };
  expect(await run('keygen --out a.key --encrypt', '')).toMatchObject(unasked);
  const made = await run('keygen --out a.key --encrypt', 'pässword ');
  expect(made.stderr).toContain('2,048 rounds');
  expect(read('a.key')).toMatch(/^-----BEGIN ENCRYPTED PRIVATE KEY-----/);
  expect(await run('keygen --key a.key', 'pässword ')).toEqual({ code: 0, stdout: made.stdout, stderr: '' });
  expect(await run('keygen --key a.key')).toMatchObject(unasked);
  expect(await run('keygen --key a.key', 'pässword')).toMatchObject({
    code: 2,
    stderr: 'assay: cannot decrypt a.key: the passphrase is wrong, or the key is damaged\n',
  });
  expect(`${createSigner(read('a.key'), { passphrase: 'pässword ' }).did}\n`).toBe(made.stdout);
  expect(() => createSigner(read('a.key'))).toThrow('is encrypted');
});

test('several keys are all printed, and one that others can read draws a warning', SLOW, async () => {
  const pems = [generateKey(), generateKey(), generateKey()];
  const [a, b, lost] = pems.map((pem) => createSigner(pem));
  const { cwd, run } = workspace({ 'a.key': pems[0], 'b.key': pems[1] });
  chmodSync(join(cwd, 'a.key'), 0o600);
  chmodSync(join(cwd, 'b.key'), 0o640);
  const keys = `keygen --key a.key --key b.key --key ${lost.did} --key ${a.did}`;
  const { stdout, stderr } = await run(`${keys} --print did.json --did did:web:audit.example`);
  const { assertionMethod } = resolutionOf('did:web:audit.example', JSON.parse(stdout)).methods;
  expect(assertionMethod.map(({ id, key }) => [id, key.multikey])).toEqual(
    [a, b, lost].map(({ key }) => [`did:web:audit.example#${key.multikey}`, key.multikey]),
  );
  expect(stderr).toMatch(/^Warning: others on this machine can read the key b\.key;.*\n$/);
  expect((await run(`${keys} --print pem`)).stdout.match(/BEGIN PUBLIC KEY/g)).toHaveLength(3);
  expect(await run(`${keys} --print did.json --did did:web:audit.example#one`)).toMatchObject({ code: 2, stdout: '' });
});
