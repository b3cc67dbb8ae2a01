import { CLOCK_SKEW, formatTime, parseTime } from '../../../base/time.js';
import { member, textAt } from '../../../base/values.js';
import { didKeyOf } from '../../../crypto/did.js';
import { SIGNATURE_BYTES } from '../../../crypto/ed25519.js';
import { decodeBase64 } from '../../../crypto/key-formats.js';
import type { Subject } from '../../../engine/facts.js';
import { subjectAt } from '../../kit/documents.js';
import { type SignatureFact, signedByRootKey } from '../rules/attestations.js';
import type { AttestationChecker } from './signatures.js';

/** How far an agent's attestation goes towards tier 2. */
export interface Attesting {
  attestation?: Subject;
  signature?: Subject<SignatureFact>;
  /** Set when tier 2 is proven. */
  proof?: { key: string; until: string };
  /** Why it is not. */
  lack?: string;
  /** False when the evidence rules tier 2 out, and does not merely fail to prove it. */
  isPossible: boolean;
}

export async function examineAttestation(
  entry: Subject,
  trust: Subject | undefined,
  checker: AttestationChecker,
  now: number,
): Promise<Attesting> {
  const attestation = trust && subjectAt(trust, 'attestation');
  if (attestation?.value === undefined) return { lack: 'it has no attestation', isPossible: !!trust?.unseen };
  const { value } = attestation;
  const [issued, expires] = [parseTime(member(value, 'issued_at')), parseTime(member(value, 'expires_at'))];
  const isSigned = textAt(value, 'issuer') && decodeBase64(member(value, 'signature'))?.length === SIGNATURE_BYTES;
  const did = textAt(entry.value, 'did');
  if (issued === undefined || expires === undefined || !isSigned || !did) {
    return { attestation, lack: did ? 'its attestation is malformed' : 'it has no DID', isPossible: false };
  }

  const signature = await checker.check(entry, attestation);
  const examined = { attestation, signature };
  const identity = member(trust?.value, 'identity');
  const lack = [
    expires <= now && 'its attestation has expired',
    issued > now + CLOCK_SKEW && 'its attestation is not yet valid',
    identity !== undefined && identity !== did && 'its trust.identity is not its DID',
  ].find(Boolean);
  if (lack) return { ...examined, lack, isPossible: false };
  const { root } = signature.value;
  if (!root) {
    const isPossible = (signature.unseen ?? signedByRootKey(signature.value))?.outcome !== 'fail';
    return { ...examined, lack: 'its attestation is not verified under a root key', isPossible };
  }
  const until = formatTime(Math.min(expires, parseTime(root.notAfter) ?? expires));
  return { ...examined, proof: { key: didKeyOf(root.key), until }, isPossible: true };
}
