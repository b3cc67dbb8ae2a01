import { UsageError } from '../base/errors.js';
import type { JsonObject } from '../base/values.js';
import { didOf, locateDidWeb } from '../crypto/did.js';
import { isSignedBy, methodOf, type Signed, sealOf } from '../crypto/proof.js';
import { type Signer, signingAs } from '../crypto/signer.js';
import { type Badge, badgeFault } from '../protocols/kit/badges/credential.js';
import { requireOwn } from './own-documents.js';
import { StatusList } from './status-list.js';

export interface RevokeOptions {
  signer: Signer;
  statusList: unknown;
  earlierKey?: string[];
  /** Leave valid the badges that the same agents were given earlier. */
  onlyThis?: boolean;
}

/** The status list with these badges and their agents' earlier ones revoked, signed again. It cannot be undone. */
export function revokeBadges(badges: unknown[], options: RevokeOptions): Signed<JsonObject> {
  // The key alone is enough to act for the did:web that it signed the list under.
  const seal = sealOf(Object(options.statusList));
  const isOwnWebDid = locateDidWeb(didOf(methodOf(seal))) && isSignedBy(seal, options.signer.key);
  const signer = isOwnWebDid ? signingAs(options.signer, methodOf(seal)) : options.signer;
  const list = StatusList.read(options.statusList, signer, options.earlierKey);
  for (const value of badges) {
    const flaw = badgeFault(value);
    if (flaw) throw new UsageError(`cannot revoke: ${flaw.message}`);
    const badge = value as Badge;
    const what = `the badge of ${badge.credentialSubject.name}`;
    if (badge.issuer !== signer.did) throw new UsageError(`${what} was not issued by ${signer.did}`);
    // An edited badge could carry another badge's place in the list.
    requireOwn(what, sealOf({ ...badge }), signer, options.earlierKey);
    list.record(badge.credentialStatus, true);
    if (!options.onlyThis) list.revokeEarlier(badge);
  }
  return list.sign(signer, Date.now());
}
