import { createPublicKey } from 'node:crypto';
import { expect, test } from 'vitest';
import { generateKey, readPrivateKey } from './private-key.js';

const pem = generateKey();

test.each([
  ['holds only a public key', createPublicKey(pem).export({ type: 'spki', format: 'pem' })],
  ["is in OpenSSH's format", pem.replaceAll('PRIVATE KEY', 'OPENSSH PRIVATE KEY')],
  ['is not a whole PEM private key', pem.slice(0, 60)],
])('a key file that %s is refused as such', (cause, text) => {
  expect(() => readPrivateKey(text, undefined, 'my.key')).toThrow(`my.key ${cause}`);
});
