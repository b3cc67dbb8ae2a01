import { gunzipSync } from 'node:zlib';
import { DataIntegrityProof } from '@digitalbazaar/data-integrity';
import * as Multikey from '@digitalbazaar/ed25519-multikey';
import { createSignCryptosuite, createVerifyCryptosuite } from '@digitalbazaar/eddsa-jcs-2022-cryptosuite';
import * as vc from '@digitalbazaar/vc';
import { expect, test } from 'vitest';
import { member } from '../base/values.js';
import { didDocument } from '../crypto/did.js';
import { sealOf } from '../crypto/proof.js';
import { checkSignature } from '../observe/signature.js';
import { auditor, pathsIn, publishBadges, reportOn, withValue } from '../testing/badges.js';
import { labWith } from '../testing/scenarios.js';
import { revokeBadges, verify } from './index.js';

const lab = await labWith('trust-attested');
const { badges, statusList } = await publishBadges(lab, await reportOn(lab, 'trust-attested'));
const { badge } = badges[0];

async function documentLoader(url) {
  const controller = didDocument(auditor.did, auditor.key);
  const method = { '@context': 'https://w3id.org/security/multikey/v1', ...controller.verificationMethod[0] };
  const document = { [auditor.did]: controller, [auditor.method]: method }[url];
  if (!document) throw new Error(`${url} was asked for`);
  return { contextUrl: null, documentUrl: url, document };
}

async function theyAccept(credential) {
  const suite = new DataIntegrityProof({ cryptosuite: createVerifyCryptosuite() });
  const checkStatus = async () => ({ verified: true });
  return (await vc.verifyCredential({ credential: structuredClone(credential), suite, documentLoader, checkStatus }))
    .verified;
}

test("Digital Bazaar's verifier accepts our badge and status list", async () => {
  expect([await theyAccept(badge), await theyAccept(statusList)]).toEqual([true, true]);
});

test('it rejects the badge with any one text altered', async () => {
  const paths = pathsIn(badge).filter((path) => typeof member(badge, ...path) === 'string');
  expect(paths.length).toBeGreaterThan(30);
  for (const path of paths) {
    expect([path, await theyAccept(withValue(badge, path, `${member(badge, ...path)}1`))]).toEqual([path, false]);
  }
});

test('we accept a credential that it signed', async () => {
  const key = await Multikey.generate();
  const did = `did:key:${key.publicKeyMultibase}`;
  Object.assign(key, { controller: did, id: `${did}#${key.publicKeyMultibase}` });
  const suite = new DataIntegrityProof({ signer: key.signer(), cryptosuite: createSignCryptosuite() });
  const { proof: _, ...unsigned } = badge;
  const theirs = await vc.issue({ credential: { ...unsigned, issuer: did }, suite, documentLoader });
  expect(await checkSignature(sealOf(theirs), undefined)).toMatchObject({ signer: did, key: expect.anything() });
  expect((await verify(theirs, lab.options)).answers.signature.outcome).toBe('pass');
});

test('a revocation sets the bit that the specification names: counted from the left', () => {
  const { encodedList } = revokeBadges([badge], { signer: auditor, statusList }).credentialSubject;
  const bits = [...gunzipSync(Buffer.from(encodedList.slice(1), 'base64url'))]
    .map((byte) => byte.toString(2).padStart(8, '0'))
    .join('');
  const index = Number(badge.credentialStatus.statusListIndex);
  expect([encodedList[0], bits.length, bits.indexOf('1'), bits.lastIndexOf('1')]).toEqual(['u', 131_072, index, index]);
});
