import { textsAt } from '../../base/values.js';
import { holdClosedPort, LOOPBACK } from '../listener.js';
import type { Site } from '../site.js';

/** Gives the scenario's audit a canary at `https://canary.<domain>`: an address, a certificate and a port. */
export async function canary(_options: unknown, site: Site): Promise<void> {
  const host = `canary.${site.domain}`;
  site.setRecords('canary A', LOOPBACK);
  const { cert, key } = await site.certificate('canary');
  // The port is handed to no other server, but one that asks for it by number can listen on it.
  const { port, close } = await holdClosedPort();
  site.onClose(close);
  site.options = {
    canary: `https://${host}`,
    canaryCert: cert,
    canaryKey: key,
    canaryListen: `${LOOPBACK}:${port}`,
    ...site.options,
    connectTo: [...textsAt(site.options, 'connectTo'), `${host}:443::${port}`],
  };
}
