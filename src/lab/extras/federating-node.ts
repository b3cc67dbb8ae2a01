import { nodeOn } from '../duadp-node/node.js';
import type { ListType } from '../duadp-node/resources.js';
import { FEDERATION_BREAKS, Federation, type FederationOptions } from '../mesh/federation.js';
import { forwarderFor } from '../mesh/forwarder.js';
import type { Site } from '../site.js';

/** Makes the site's `duadp-node` ask its peers, degrade those that fail, and admit applicants. */
export function federatingNode(options: FederationOptions, site: Site): void {
  const stray = [options.breaks ?? []].flat().find((name) => !FEDERATION_BREAKS.includes(name));
  if (stray) throw new Error(`"${stray}" is not one of ${FEDERATION_BREAKS.join(', ')}`);
  const node = nodeOn(site);
  const federation = new Federation(node, forwarderFor(site), options);
  for (const type of Object.keys(node.resources) as ListType[]) {
    site.handle(`GET /api/v1/${type}`, ({ url }) => federation.search(type, url.searchParams));
  }
  site.handle('POST /api/v1/federation', (request) => federation.register(request));
}
