import { type JsonObject, listAt, member, textAt } from '../../base/values.js';
import { DEPTH_BOUNDS } from '../mesh/depth.js';
import { forwarderFor } from '../mesh/forwarder.js';
import { MESH_PATH, type RegistryOptions, registryHandler } from '../mesh/registry.js';
import { BREAKS } from '../mesh/search.js';
import type { Site } from '../site.js';

/** A registry knows the claims that its agents keep in `trust_badge` documents, but does not put them in results. */
function documentAt(url: string, site: Site): JsonObject {
  const document = site.json(url);
  const agents = listAt(document, 'agents').map((agent) => {
    const badge = site.routes.find((route) => route.url === textAt(agent, 'trust_badge'));
    const value = member(badge?.reply.json, 'trust');
    return value ? Object.defineProperty({ ...(agent as object) }, 'trust', { value, enumerable: false }) : agent;
  });
  return { ...document, agents };
}

/**
 * Answers mesh queries at each host of the site that serves a DUADP document. The options are for the host `agents`.
 * The others bound depth as it does, and take their own options from `others`.
 */
export function meshRegistry(options: RegistryOptions & { others?: RegistryOptions }, site: Site): void {
  const stray = [options.breaks ?? [], options.others?.breaks ?? []].flat().find((name) => !BREAKS.includes(name));
  if (stray) throw new Error(`"${stray}" is not one of ${BREAKS.join(', ')}`);
  if (options.depth && !Object.hasOwn(DEPTH_BOUNDS, options.depth)) {
    throw new Error(`depth is one of ${Object.keys(DEPTH_BOUNDS).join(', ')}`);
  }
  const forward = forwarderFor(site);
  for (const { host, url } of site.routes.filter(({ target }) => target === '/.well-known/ossa-agents.json')) {
    const own = host === `agents.${site.domain}` ? options : { depth: options.depth, ...options.others };
    const handler = registryHandler(host, () => documentAt(url, site), own, forward);
    site.handle(`POST ${new URL(MESH_PATH, url).href}`, handler);
  }
}
