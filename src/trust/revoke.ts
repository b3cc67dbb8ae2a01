import { UsageError } from '../errors.js';
import type { JsonObject } from '../values.js';
import { type Badge, badgeFault } from './credential.js';
import { didOf, locateDidWeb } from './did.js';
import { isSignedBy, keyNamedIn, methodOf, type Signed, sealOf } from './proof.js';
import { type Signer, signingAs } from './signer.js';
import { StatusList } from './status-list.js';

/** The status list with these badges revoked, signed again. Revoking cannot be undone. */
export function revokeBadges(badges: unknown[], options: { signer: Signer; statusList: unknown }): Signed<JsonObject> {
  // The key alone is enough to act for the did:web that it signed the list under.
  const seal = sealOf(Object(options.statusList));
  const isOwnWebDid = locateDidWeb(didOf(methodOf(seal))) && isSignedBy(seal, options.signer.key);
  const signer = isOwnWebDid ? signingAs(options.signer, methodOf(seal)) : options.signer;
  const list = StatusList.read(options.statusList, signer);
  for (const value of badges) {
    const flaw = badgeFault(value);
    if (flaw) throw new UsageError(`cannot revoke: ${flaw.message}`);
    const badge = value as Badge;
    const badgeSeal = sealOf({ ...badge });
    // An edited badge could carry another badge's place in the list.
    if (badge.issuer !== signer.did || !isSignedBy(badgeSeal, keyNamedIn(methodOf(badgeSeal)) ?? signer.key)) {
      throw new UsageError(`the badge of ${badge.credentialSubject.name} was altered, or not issued by ${signer.did}`);
    }
    list.revoke(badge.credentialStatus);
  }
  return list.sign(signer, Date.now());
}
