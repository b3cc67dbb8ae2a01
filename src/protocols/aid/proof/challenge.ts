import { sha256 } from '../../../base/values.js';
import type { Io } from '../../../model/evidence.js';

export const LABEL = 'aid-pka';
export const TAG = 'aid-pka-v2';
export const ALGORITHM = 'ed25519';

const DOMAIN_COMPONENT = '"aid-domain";req';
export const BOUND = ['"@method";req', '"@target-uri";req', '"@authority";req', DOMAIN_COMPONENT, '"@status"'];
export const UNBOUND = BOUND.filter((component) => component !== DOMAIN_COMPONENT);

/** What we ask an endpoint to sign. */
export interface Challenge {
  url: string;
  domain: string;
  keyid: string;
  nonce: string;
}

/** What it signed. */
export interface Signature {
  components: string[];
  parameters: Record<string, unknown>;
  /** It verifies under the record's key, over the request that we sent. */
  isAuthentic: boolean;
}

export function coversDomain({ components }: Signature): boolean {
  return components.includes(DOMAIN_COMPONENT);
}

/** The RFC 7638 thumbprint of the key's JWK. */
export function thumbprintOf(x: string): string {
  return Buffer.from(sha256(JSON.stringify({ crv: 'Ed25519', kty: 'OKP', x })), 'hex').toString('base64url');
}

/** AID asks for 32 random bytes, and a nonce of the audit has 8. */
export function nonceFor(io: Pick<Io, 'nonce'>, domain: string): string {
  const parts = [1, 2, 3, 4].map((part) => io.nonce(`key proof ${part} for ${domain}`));
  return Buffer.from(parts.join(''), 'hex').toString('base64url');
}

export function requestHeaders({ domain, keyid, nonce }: Challenge): Record<string, string> {
  const parameters = `created;expires;keyid="${keyid}";alg="${ALGORITHM}";nonce="${nonce}";tag="${TAG}"`;
  return {
    'accept-signature': `${LABEL}=(${BOUND.join(' ')});${parameters}`,
    'aid-domain': domain,
    'cache-control': 'no-store',
  };
}
