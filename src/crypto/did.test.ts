import { createPublicKey, generateKeyPairSync, sign, verify } from 'node:crypto';
import { base58 } from '@scure/base';
import { describe, expect, test } from 'vitest';
import { resolveDid } from '../observe/did.js';
import { fetchedFile } from '../observe/fetch.js';
import { didDocument, didKeyOf, isDidWebAtOrUnder, locateDidWeb } from './did.js';
import { type PublicKey, screenKey, verifies } from './ed25519.js';
import { readKeyObject, readMethodKey, readPem } from './key-formats.js';

const pair = generateKeyPairSync('ed25519');
const key = readKeyObject(pair.publicKey).key as PublicKey;
const serving = (text: string) => ({ fetchJson: async (url: string) => fetchedFile(url, Buffer.from(text)) });
const DID = 'did:web:acme.test';

describe('keys', () => {
  test('a signature verifies only for its message, and only whole', () => {
    const signature = sign(null, Buffer.from('yes'), pair.privateKey);
    expect(verifies(key, 'yes', signature)).toBe(true);
    expect(verifies(key, 'no', signature)).toBe(false);
    expect(verifies(key, 'yes', signature.subarray(1))).toBe(false);
  });

  test('a signature with the group order added to its scalar does not verify', () => {
    const signature = sign(null, Buffer.from('yes'), pair.privateKey);
    const scalar = BigInt(`0x${Buffer.from(signature.subarray(32)).reverse().toString('hex')}`);
    const unreduced = scalar + 2n ** 252n + 27742317777372353535851937790883648493n;
    Buffer.from(unreduced.toString(16).padStart(64, '0'), 'hex').reverse().copy(signature, 32);
    expect(verifies(key, 'yes', signature)).toBe(false);
  });

  test('the identity point, under which node:crypto accepts a trivial signature, is refused', () => {
    const identity = Buffer.from('01'.padEnd(64, '0'), 'hex');
    const jwk = { kty: 'OKP', crv: 'Ed25519', x: identity.toString('base64url') };
    const trivial = Buffer.concat([identity, Buffer.alloc(32)]);
    expect(verify(null, Buffer.from('anything'), createPublicKey({ format: 'jwk', key: jwk }), trivial)).toBe(true);
    expect(screenKey(identity).problem?.reason).toBe('small-order-key');
  });

  test.each([
    ['order 2', `ec${'ff'.repeat(30)}7f`, 'small-order-key'],
    ['order 4', '00'.repeat(32), 'small-order-key'],
    ['order 8', 'c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a', 'small-order-key'],
    ['an unreduced coordinate', `ee${'ff'.repeat(30)}7f`, 'malformed-key'],
    ['too few bytes', 'ab'.repeat(31), 'malformed-key'],
  ])('a key of %s is refused', (_, hex, reason) => {
    expect(screenKey(Buffer.from(hex, 'hex')).problem?.reason).toBe(reason);
  });

  test('every encoding gives the same key', () => {
    const pem = pair.publicKey.export({ format: 'pem', type: 'spki' }).toString();
    const readings = [
      readMethodKey({ publicKeyMultibase: key.multikey }),
      readMethodKey({ publicKeyJwk: pair.publicKey.export({ format: 'jwk' }) }),
      readMethodKey({ type: 'Ed25519VerificationKey2018', publicKeyBase58: base58.encode(key.bytes) }),
      ...readPem(`A comment\r\n${pem.replaceAll('\n', '\r\n')}`, 0),
    ];
    expect(readings.map((reading) => reading.key?.multikey)).toEqual(Array(4).fill(key.multikey));
  });

  test('a key that is published with its private half proves nothing', () => {
    const publicKeyJwk = pair.privateKey.export({ format: 'jwk' });
    expect(readMethodKey({ publicKeyJwk }).problem?.reason).toBe('private-key-published');
  });
});

describe('DIDs', () => {
  test.each([
    [DID, 'https://acme.test/.well-known/did.json'],
    ['did:web:acme.test%3A8443:user:alice', 'https://acme.test:8443/user/alice/did.json'],
    ['did:web:acme.test:..:other', undefined],
    ['did:web:acme.test%2F@evil.test', undefined],
    ['did:web:127.0.0.1', undefined],
  ])('%s is read from %s', (did, url) => expect(locateDidWeb(did)?.url).toBe(url));

  test('a did:web is under a domain by whole labels', () => {
    expect(isDidWebAtOrUnder('did:web:id.acme.test:a', 'acme.test')).toBe(true);
    expect(isDidWebAtOrUnder('did:web:notacme.test', 'acme.test')).toBe(false);
    expect(isDidWebAtOrUnder(DID, '')).toBe(false);
  });

  test('a did:key needs no document', async () => {
    const { methods } = await resolveDid(didKeyOf(key), serving(''));
    expect(methods.assertionMethod).toMatchObject([
      { id: `${didKeyOf(key)}#${key.multikey}`, key: { bytes: key.bytes } },
    ]);
  });

  test('methods are given by relationship, whether embedded or referred to', async () => {
    const method = { id: '#a', publicKeyMultibase: key.multikey };
    const document = { id: DID, verificationMethod: [method], authentication: [`${DID}#a`, '#gone'] };
    const { methods } = await resolveDid(DID, serving(JSON.stringify(document)));
    expect(methods.assertionMethod).toEqual([]);
    expect(methods.authentication).toMatchObject([{ id: `${DID}#a` }, { problem: { reason: 'unknown-method' } }]);
  });

  test.each([
    [DID, JSON.stringify(didDocument('did:web:other.test', key)), 'fail', 'did-mismatch'],
    [DID, `{"id":"${DID}","assertionMethod":[],"assertionMethod":[]}`, 'fail', 'duplicate-key'],
    ['did:ossa:acme', '', 'inconclusive', 'unsupported-did-method'],
    ['acme.test', '', 'fail', 'malformed-did'],
  ])('%s with the document %s does not resolve', async (did, text, outcome, reason) => {
    expect((await resolveDid(did, serving(text))).problem).toMatchObject({ outcome, reason });
  });
});
