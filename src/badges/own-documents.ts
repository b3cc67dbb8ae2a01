import { UsageError } from '../base/errors.js';
import { quote } from '../base/secrets.js';
import { locateDidWeb } from '../crypto/did.js';
import type { PublicKey } from '../crypto/ed25519.js';
import { readMultikey } from '../crypto/key-formats.js';
import { isSignedBy, type Seal } from '../crypto/proof.js';
import type { Signer } from '../crypto/signer.js';

function keyOf(did: string): PublicKey {
  const { key } = readMultikey(did.replace(/^did:key:/, ''));
  if (!key) throw new UsageError(`--earlier-key takes the did:key of an Ed25519 key, not ${quote(did)}`);
  return key;
}

/**
 * For a list or a badge that comes back to its issuer. The key that its proof names is not tried, since a forger
 * names their own: only the signer's is, and those that the signer vouches for.
 */
export function requireOwn(what: string, seal: Seal, signer: Signer, earlierKeys: string[] = []): void {
  if ([signer.key, ...earlierKeys.map(keyOf)].some((key) => isSignedBy(seal, key))) return;
  const advice = locateDidWeb(signer.did) ? '; if you have changed keys, give the old did:key with --earlier-key' : '';
  throw new UsageError(`${what} was altered, or was not signed with this key${advice}`);
}
