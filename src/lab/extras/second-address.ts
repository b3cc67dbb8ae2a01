import { once } from 'node:events';
import { createServer } from 'node:https';
import { codeOf } from '../../base/errors.js';
import { sendReply } from '../http-reply.js';
import { LOOPBACK } from '../listener.js';
import { changeRoute, parsePattern } from '../routes.js';
import type { RouteChange } from '../scenario.js';
import type { Site } from '../site.js';

interface Options {
  /** In 127/8, and used by no other scenario. */
  address: string;
  /** The key of the one route that is served there. Its host gets the address beside the lab's own. */
  route: string;
  /** How the route differs there. */
  change?: RouteChange;
  /** The host whose certificate is shown there, if not the route's own. */
  certificateOf?: string;
}

/** A second server behind one name. */
export async function secondAddress(
  { address, route, change = {}, certificateOf }: Options,
  site: Site,
): Promise<void> {
  const { host, target } = parsePattern(route, site.domain);
  site.setRecords(`${host}. A`, [LOOPBACK, address]);
  site.onListening(async ({ httpsPort }) => {
    const server = createServer(await site.certificate(certificateOf ?? `${host}.`), (req, res) => {
      const reply =
        req.url === target ? changeRoute(structuredClone(site.route(route) ?? {}), change) : { status: 404 };
      sendReply(res, reply, target).catch(() => res.destroy());
    });
    await once(server.listen(httpsPort, address), 'listening').catch((error) => {
      // macOS has no loopback address but 127.0.0.1. The rest of the lab still runs there.
      if (codeOf(error) !== 'EADDRNOTAVAIL') throw error;
    });
    site.onClose(() => server.close().closeAllConnections());
  });
}
