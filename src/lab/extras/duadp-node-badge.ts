import type { JsonObject } from '../../base/values.js';
import { nodeOn } from '../duadp-node/node.js';
import type { Site } from '../site.js';
import { type BadgeOptions, badge } from './badge.js';

const STAND_IN = 'audit/entries.json';

/** The `badge` extra for a live node: the resource named by `agent` takes the badge, and is signed again. */
export function duadpNodeBadge(options: BadgeOptions & { agent: string }, site: Site): void {
  const node = nodeOn(site);
  site.setRoute(STAND_IN, { json: { agents: [{ name: options.agent }] } });
  badge({ ...options, document: STAND_IN }, site);
  site.onListening(() => {
    const [{ name: _, ...shown } = {}] = site.json<{ agents: JsonObject[] }>(STAND_IN).agents;
    const resource = Object.values(node.resources)
      .flat()
      .find(({ metadata }) => metadata.name === options.agent);
    if (resource) Object.assign(resource, node.signers.get(options.agent)?.({ ...resource, ...shown }));
  });
}
