import { setTimeout } from 'node:timers/promises';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { LIMITS } from '../../base/limits.js';
import { TOOL } from '../../base/package.js';
import { MINUTE } from '../../base/time.js';
import { type JsonObject, remember } from '../../base/values.js';
import { TIERS } from '../../model/tiers.js';
import { WELL_KNOWN } from '../../protocols/duadp/document.js';
import { duadp } from '../../protocols/duadp/index.js';
import { claimsFalsely, meshResults, type Proven } from '../../protocols/duadp/mesh-reply.js';
import { type MeshRoute, onwardHeaders, routeIn } from '../../protocols/duadp/mesh-route.js';
import { MESH_PATH, minimumOf, type Query } from '../../protocols/duadp/query.js';
import { described } from '../descriptions.js';
import { tierName, word } from '../inputs.js';
import type { Monitor } from '../metrics.js';
import { OWN, OWN_PATHS } from '../own.js';
import type { Service } from '../service.js';

const QUERY = z.object({
  capability: word.min(1),
  trust_minimum: tierName.default('self-declared').describe('Held against the proven tier'),
  protocols: z.array(word.min(1)).max(20).default([]).describe('One is enough. Default: any'),
  max_results: z.int().min(1).default(20).describe(`More than ${LIMITS.pageResults} counts as that many`),
  federate: z.boolean().default(false).describe('Ask peers too'),
});

const RESULTS = z.object({
  agents: z.array(z.looseObject({})).describe('Entries as their publishers list them, the highest proven tier first'),
  proven: z.array(z.object({ did: z.string(), domain: z.string(), tier: z.enum(TIERS) })),
});

/** The index finds a capability in any case, and a DID at several domains, so a page may hold fewer that count. */
const PAGES_READ = 3;

/** Milliseconds past its deadline, for the thread that asks peers to hand over what it has. */
const GRACE = 250;

function ownAgents(origin: string): JsonObject[] {
  return (['mcp', 'a2a'] as const).map((protocol) => ({
    name: `registry-${protocol}`,
    did: `did:web:${encodeURIComponent(new URL(origin).host)}:agents:registry-${protocol}`,
    version: TOOL.version,
    description: OWN.description,
    capabilities: OWN.capabilities,
    protocols: [protocol],
    endpoint: origin + OWN_PATHS[protocol],
    status: 'active',
    rate_limit: { requests_per_minute: LIMITS.visitorRequests },
  }));
}

/** The index comes first, since it may know that the registry's own agents prove more. */
async function localAgents(service: Service, query: Query, visitor: FastifyRequest): Promise<Proven[]> {
  const { origin } = service;
  const { capability, protocols, max_results: limit } = query;
  const filters = { capability, protocol: protocols.length > 0 ? protocols : undefined, minTier: minimumOf(query) };
  const found: Proven[] = [];
  let cursor: string | undefined;
  for (let page = 0; page < PAGES_READ; page++) {
    const wanted = { profile: duadp.id, ...filters, isActive: true, withPublished: true, limit, cursor };
    const { agents, next } = await service.find('search', wanted, visitor);
    found.push(...agents);
    if (!next || meshResults(query, found, Date.now()).agents.length === limit) break;
    cursor = next;
  }
  const domain = new URL(origin).hostname;
  return [...found, ...ownAgents(origin).map((published) => ({ domain, provenTier: TIERS[0], published }))];
}

export function duadpRoutes(app: FastifyInstance, service: Service, peers: string[], monitor: Monitor): void {
  const seen = new LRUCache<string, true>({ max: 50_000, ttl: MINUTE });
  const underWay = new Map<string, Promise<Proven[]>>();

  async function askPeers(query: Query, route: MeshRoute, { log }: FastifyRequest): Promise<Proven[]> {
    const wanted = { capability: query.capability, protocol: query.protocols, trustMinimum: minimumOf(query) };
    const search = { ...wanted, maxResults: LIMITS.pageResults, queryHeaders: onwardHeaders(route) };
    const asking = service.threads.run('peers', { profile: duadp.id, search, until: Date.now() + route.time });
    const late = setTimeout(route.time + GRACE, undefined, { ref: false });
    const answer = await Promise.race([asking.catch((error) => log.warn({ err: error }, 'peers not asked')), late]);
    for (const missed of answer?.missed ?? []) {
      log.info({ query: route.id, ...missed }, 'left out of a mesh reply');
      const peer = peers.find((origin) => `${missed.place}/`.startsWith(`${origin}/`));
      if (peer) monitor.peerFailures.inc({ peer });
    }
    return answer?.found.filter((entry) => !claimsFalsely(entry, Date.now())) ?? [];
  }

  /** A peer that drops our headers sends a query back as a new one. That waits for the first, and goes no further. */
  function federate(query: Query, route: MeshRoute, request: FastifyRequest): Promise<Proven[]> {
    const key = JSON.stringify([query.capability, minimumOf(query), query.protocols, route.hops, route.time]);
    if (!route.startsHere) return askPeers(query, route, request);
    return remember(underWay, key, () => askPeers(query, route, request).finally(() => underWay.delete(key)));
  }

  // The first query would otherwise spend its deadline on loading the client. A slow load does not stop the start.
  app.addHook('onReady', async () => {
    if (peers.length === 0) return;
    const late = setTimeout(LIMITS.meshSeconds * 1000, undefined, { ref: false });
    await Promise.race([service.threads.run('readyForPeers', duadp.id), late]);
  });

  app.get(WELL_KNOWN, described('Own entries', 'Its DUADP agents and peers'), async () => ({
    uadp_version: '1.0',
    organization: new URL(service.origin).hostname,
    agents: ownAgents(service.origin),
    federation: { trust_level: TIERS[0], peers: peers.map((origin) => origin + WELL_KNOWN) },
  }));

  app.post<{ Body: Query }>(
    MESH_PATH,
    described("DUADP's mesh", 'Find agents by capability, here and at peers', { body: QUERY, reply: RESULTS }),
    async (request) => {
      await service.limits.queries(request);
      const query = { ...request.body, max_results: Math.min(request.body.max_results, LIMITS.pageResults) };
      const route = routeIn(request.headers);
      if (seen.has(route.id)) return meshResults(query, [], Date.now());
      seen.set(route.id, true);
      const goesOn = query.federate && peers.length > 0 && route.hops > 0 && route.time > 0;
      const local = await localAgents(service, query, request);
      const found = [...local, ...(goesOn ? await federate(query, route, request) : [])];
      const results = meshResults(query, found, Date.now());
      request.log.info({ query: route.id, hops: route.hops, results: results.agents.length }, 'mesh query');
      return results;
    },
  );
}
