import { canonicalJson } from '../../base/canonical.js';
import { formatTime } from '../../base/time.js';
import { type JsonObject, member } from '../../base/values.js';
import type { Signer } from '../../crypto/signer.js';

export const ATTESTATION_FORMAT = 'ossa-attestation-v1';

/** The text that an attestation signs, from values as they are published. The domain keeps it from being lifted. */
export function attestedText(domain: string, agent: unknown, attestation: unknown): string | undefined {
  return canonicalJson({
    type: ATTESTATION_FORMAT,
    domain,
    identity: member(agent, 'did'),
    endpoint: member(agent, 'endpoint'),
    capabilities: member(agent, 'capabilities'),
    issuer: member(attestation, 'issuer'),
    issued_at: member(attestation, 'issued_at'),
    expires_at: member(attestation, 'expires_at'),
  });
}

export interface Terms {
  domain: string;
  issuer: string;
  issuedAt: number;
  expiresAt: number;
}

/** Undefined for an agent whose values have no canonical form. */
export function signAttestation(agent: unknown, terms: Terms, signer: Pick<Signer, 'sign'>): JsonObject | undefined {
  const stated = {
    issuer: terms.issuer,
    issued_at: formatTime(terms.issuedAt),
    expires_at: formatTime(terms.expiresAt),
  };
  const text = attestedText(terms.domain, agent, stated);
  return text ? { format: ATTESTATION_FORMAT, ...stated, signature: signer.sign(text).toString('base64') } : undefined;
}
