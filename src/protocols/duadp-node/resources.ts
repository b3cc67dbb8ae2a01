import { parseIsoTime } from '../../base/formats.js';
import { formatTime } from '../../base/time.js';
import { member, textAt } from '../../base/values.js';
import { didOf, isDid } from '../../crypto/did.js';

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
