import { stoppedAfterUse } from './lifetime.js';
import { signUnderPrivateRoot } from './servers/bind.js';
import { startNsd } from './servers/nsd.js';
import { startUnbound } from './servers/unbound.js';

/** Zones that BIND has signed under a private root, served by NSD and validated by Unbound. */
export async function startSignedWorld(plans: Parameters<typeof signUnderPrivateRoot>[0]) {
  const { zones, trustAnchor } = await signUnderPrivateRoot(plans);
  const nsd = stoppedAfterUse(await startNsd(zones));
  return { nsd, trustAnchor, unbound: stoppedAfterUse(await startUnbound(nsd, trustAnchor)) };
}
