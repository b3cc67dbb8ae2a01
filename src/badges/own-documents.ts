import { UsageError } from '../base/errors.js';
import { keyInDid, locateDidWeb } from '../crypto/did.js';
import type { PublicKey } from '../crypto/ed25519.js';
import { isSignedBy, type Seal } from '../crypto/proof.js';
import type { Signer } from '../crypto/signer.js';

/**
 * For a list or a badge that comes back to its issuer. The key that its proof names is not tried, since a forger
 * names their own: only the signer's is, and those that the signer vouches for. It gives the one that signed.
 */
export function requireOwn(what: string, seal: Seal, signer: Signer, earlierKeys: string[] = []): PublicKey {
  const earlier = earlierKeys.map((did) => keyInDid(did, '--earlier-key'));
  const own = [signer.key, ...earlier].find((key) => isSignedBy(seal, key));
  if (own) return own;
  const advice = locateDidWeb(signer.did) ? '; if you have changed keys, give the old did:key with --earlier-key' : '';
  throw new UsageError(`${what} was altered, or was not signed with this key${advice}`);
}
