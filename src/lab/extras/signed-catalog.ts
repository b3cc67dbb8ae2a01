import { generateKeyPairSync, sign } from 'node:crypto';
import { canonicalJson } from '../../base/canonical.js';
import { type JsonObject, sha256 } from '../../base/values.js';
import type { Site } from '../site.js';

/** How the signature of one entry departs from AI Catalog's publisher profile. */
interface Signing {
  header?: JsonObject;
  subject?: JsonObject;
  /** Members of the manifest that change after it is signed. */
  altered?: JsonObject;
}

const encoded = (value: unknown): string => Buffer.from(canonicalJson(value) ?? '').toString('base64url');

/** Signs the first entries of ai-catalog.json, one for each item, and serves the key as the domain's did:web. */
export function signedCatalog(signings: Signing[], site: Site): void {
  const did = `did:web:${site.domain}`;
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const publicKeyJwk = publicKey.export({ format: 'jwk' });
  const methodOf = (name: string) => ({ id: `${did}#${name}`, type: 'JsonWebKey', controller: did, publicKeyJwk });
  site.setRoute('/.well-known/did.json', {
    json: { id: did, verificationMethod: ['key', 'login'].map(methodOf), assertionMethod: ['#key'] },
  });
  const { entries } = site.json('/.well-known/ai-catalog.json') as { entries: JsonObject[] };
  for (const [index, { header, subject, altered }] of signings.entries()) {
    const entry = entries[index] as JsonObject;
    const { identifier, type, version, url, data } = entry;
    const digest = `sha256:${sha256(typeof url === 'string' ? site.body(url) : (canonicalJson(data) ?? ''))}`;
    const manifest = {
      identity: did,
      issuedAt: new Date().toISOString(),
      subject: { identifier, type, version, digest, ...subject },
    };
    const head = encoded({ alg: 'ES256', kid: `${did}#key`, ...header });
    const input = Buffer.from(`${head}.${encoded(manifest)}`);
    const signature = sign('sha256', input, { key: privateKey, dsaEncoding: 'ieee-p1363' }).toString('base64url');
    entry.trustManifest = { ...manifest, ...altered, signature: `${head}..${signature}` };
  }
}
