import { createPrivateKey } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canonicalJson } from '../base/canonical.js';
import { packagePath } from '../base/package.js';
import { checkSignature } from '../observe/signature.js';
import { decodeMultibase } from './key-formats.js';
import { digestOf, sealOf, signDocument } from './proof.js';
import { createSigner } from './signer.js';

const DATA = packagePath('../shared/data');
const text = (path) => readFileSync(`${DATA}/${path}`, 'utf8');
const vector = (name) => JSON.parse(text(`eddsa-jcs-2022/${name}.json`));

test('the RFC 8785 vectors', () => {
  const names = readdirSync(`${DATA}/jcs/input`);
  expect(names).toHaveLength(6);
  for (const name of names)
    expect(canonicalJson(JSON.parse(text(`jcs/input/${name}`)))).toBe(text(`jcs/output/${name}`));
});

test("signing the W3C's eddsa-jcs-2022 vector gives its very proof", () => {
  const seed = decodeMultibase(vector('keyPair').privateKeyMultibase).subarray(2);
  const der = Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), seed]);
  const signer = createSigner(
    createPrivateKey({ key: der, format: 'der', type: 'pkcs8' }).export({ format: 'pem', type: 'pkcs8' }),
  );
  expect(signer.key.multikey).toBe(vector('keyPair').publicKeyMultibase);
  expect(digestOf(vector('unsigned'))).toBe(text('eddsa-jcs-2022/docHashJCS.txt'));
  expect(signDocument(vector('unsigned'), signer, Date.parse(vector('proofConfigJCS').created))).toEqual(
    vector('signedJCS'),
  );
});

test('the signed vector verifies, and not when it is altered', async () => {
  const signed = vector('signedJCS');
  expect((await checkSignature(sealOf(signed), undefined)).problem).toBeUndefined();
  expect((await checkSignature(sealOf({ ...signed, name: 'x' }), undefined)).problem?.reason).toBe('bad-signature');
});
