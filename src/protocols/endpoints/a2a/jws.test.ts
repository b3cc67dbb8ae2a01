import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { verifierFor } from './jws.js';

const jwkOf = (type, options) => generateKeyPairSync(type, options).publicKey.export({ format: 'jwk' });
const p256 = jwkOf('ec', { namedCurve: 'P-256' });

test.each([
  ['on another curve', 'ES384', p256],
  ['of another type', 'RS256', p256],
  ['whose type belies its curve', 'ES256', { ...p256, kty: 'OKP' }],
  ['that is not on its curve', 'ES256', { ...p256, y: p256.x }],
  ['that is too short', 'RS256', jwkOf('rsa', { modulusLength: 1024 })],
  [
    'of small order',
    'EdDSA',
    { kty: 'OKP', crv: 'Ed25519', x: Buffer.from([1, ...Array(31).fill(0)]).toString('base64url') },
  ],
  ['that is no object', 'ES256', null],
])('a key %s is refused', (_, alg, jwk) => {
  expect(verifierFor(alg, jwk)).toBeUndefined();
});

test('a signature of the wrong length does not verify', () => {
  expect([0, 3, 200].map((length) => verifierFor('ES256', p256)('text', Buffer.alloc(length, 1)))).toEqual([
    false,
    false,
    false,
  ]);
});
