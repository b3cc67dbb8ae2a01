import { generateKeyPairSync, sign } from 'node:crypto';
import { canonicalJson } from '../../base/canonical.js';
import type { JsonObject } from '../../base/values.js';
import { removeAt } from '../json-edits.js';
import type { RouteChange } from '../scenario.js';
import type { Site } from '../site.js';

interface Options {
  /** The card's route. */
  at: string;
  /** For each signature, the JSON Pointers that are left out of its payload. Default: one, of the card as written. */
  without?: string[][];
  /** Merged over the protected header. */
  header?: JsonObject;
  /** A change to the card after it is signed. */
  afterwards?: RouteChange;
}

const KEY_SET = '/.well-known/jwks.json';

const base64url = (text = ''): string => Buffer.from(text).toString('base64url');

/** Signs an A2A card with a new ES256 key, and publishes the key. */
export function signCard({ at, without = [[]], header, afterwards }: Options, site: Site): void {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  site.setRoute(KEY_SET, { json: { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'card-key' }] } });
  const fields = { alg: 'ES256', typ: 'JOSE', kid: 'card-key', jku: site.url(KEY_SET), ...header };
  const encoded = base64url(JSON.stringify(fields, (_, value) => value ?? undefined));
  const card = site.json(at);
  card.signatures = without.map((pointers) => {
    const payload = { json: structuredClone(card) };
    for (const pointer of pointers) removeAt(payload, pointer);
    const input = Buffer.from(`${encoded}.${base64url(canonicalJson(payload.json))}`);
    const signature = sign('sha256', input, { key: privateKey, dsaEncoding: 'ieee-p1363' });
    return { protected: encoded, signature: signature.toString('base64url') };
  });
  if (afterwards) site.setRoute(at, afterwards);
}
