import { parseIsoTime } from '../../base/formats.js';
import { hostOf, normaliseDomain, parseUrl } from '../../base/names.js';
import { formatTime } from '../../base/time.js';
import { member, textAt } from '../../base/values.js';
import { didOf, isDid } from '../../crypto/did.js';
import { firstName } from '../../engine/naming.js';
import { looksLikeManifest } from './announcement.js';

const SIGNED_TIERS = ['signed', 'verified-signature'];

export function tiersOf(resource: unknown): string[] {
  const claims = [textAt(resource, 'metadata', 'trust_tier'), textAt(resource, 'identity', 'reputation', 'trust_tier')];
  return claims.flatMap((tier) => tier ?? []);
}

export function signedTierOf(resource: unknown): string | undefined {
  return tiersOf(resource).find((tier) => SIGNED_TIERS.includes(tier));
}

export function isSigned(resource: unknown): boolean {
  return (member(resource, 'signature') ?? null) !== null;
}

export function statusIn(resource: unknown): string | undefined {
  return textAt(resource, 'identity', 'lifecycle', 'status');
}

export function expiryOf(resource: unknown): string | undefined {
  const time = parseIsoTime(member(resource, 'identity', 'lifecycle', 'expires'));
  return time === undefined ? undefined : formatTime(time);
}

/** The prose takes the key from `signer`. The TypeScript SDK takes it from `identity.did`, so that stands in for none. */
export function signerOf(resource: unknown): string | undefined {
  const signer = didOf(textAt(resource, 'signature', 'signer') ?? textAt(resource, 'identity', 'did') ?? '');
  return isSigned(resource) && isDid(signer) ? signer : undefined;
}

export interface Gaid {
  /** A domain, in normal form. */
  namespace: string;
  type: string;
  name: string;
}

/** `agent://<namespace>/<type>/<name>`. No character set is specified, so any is taken but white space. */
export function parseGaid(text: string | undefined): Gaid | undefined {
  const [, authority, type = '', name = ''] = /^agent:\/\/([^\s/@]+)\/([^\s/]+)\/([^\s/]+)$/.exec(text ?? '') ?? [];
  const url = authority ? parseUrl(`https://${authority}`) : undefined;
  const namespace = url && normaliseDomain(hostOf(url));
  return namespace ? { namespace, type, name } : undefined;
}

export const GAID_PATHS = [
  ['identity', 'gaid'],
  ['metadata', 'uri'],
] as const;

export function gaidsOf(resource: unknown): string[] {
  return GAID_PATHS.flatMap((path) => textAt(resource, ...path) ?? []);
}

/** Of a resource, or of a revocation, which has only a `gaid`. */
export function nameOf(item: unknown): string[] {
  return firstName(
    textAt(item, 'metadata', 'name'),
    gaidsOf(item)[0],
    textAt(item, 'gaid'),
    textAt(item, 'identity', 'did'),
  );
}

/** A page lists resources under `data`. One that is asked for by name is the whole reply. */
export function entryAt(reply: unknown, [list, index]: string[]): string[] | undefined {
  if (list === 'data' && index !== undefined && Array.isArray(member(reply, list)))
    return nameOf(member(reply, list, index));
  return textAt(reply, 'metadata', 'name') && !looksLikeManifest(reply) ? nameOf(reply) : undefined;
}
