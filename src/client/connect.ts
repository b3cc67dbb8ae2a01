import type { Client as A2aClient } from '@a2a-js/sdk/client';
import type { Client as McpClient } from '@modelcontextprotocol/client';
import { UsageError } from '../base/errors.js';
import { quote } from '../base/secrets.js';
import { meetsTier, provenAt, type Tier } from '../model/tiers.js';
import { urlProblem } from '../observe/fetch.js';
import type { DiscoveredAgent } from './agents.js';
import type { Endpoint, Site } from './site.js';

export interface SdkClients {
  mcp: McpClient;
  a2a: A2aClient;
}

export interface Connecting {
  endpoint: Endpoint;
  fetch: typeof fetch;
  /** It ends the attempt to connect, and not the connection. */
  signal: AbortSignal;
}

export type Spoken = keyof SdkClients;

const KINDS: Record<Spoken, Endpoint['kind'][]> = { mcp: ['mcp'], a2a: ['a2a', 'a2a-card'] };

/**
 * Where to connect, by what the agent's publisher says now. The caller's copy only names the agent, as it may be old
 * or have come from a registry. `protocols` are in order of preference.
 */
export function endpointOf(given: DiscoveredAgent, site: Site, minimum: Tier, protocols: Spoken[]): Endpoint {
  const refuse = (why: string): never => {
    throw new Error(`cannot connect to ${quote(given.name)} of ${given.domain}: ${why}`);
  };
  const named = site.listed.filter(({ agent }) => agent.profile === given.profile && agent.identity === given.identity);
  const listed = named.find(({ agent }) => agent.endpoint === given.endpoint);
  if (!listed) {
    if (named.length > 0) return refuse('its domain publishes another endpoint for it; discover it again');
    const cause = site.refused.find(({ entry }) => entry === given.name) ?? site.unread[0];
    return refuse(cause?.message ?? 'its domain does not publish it');
  }
  const { agent, endpoints } = listed;
  const { provenTier } = provenAt(Date.now(), agent);
  if (!meetsTier(provenTier, minimum)) refuse(`its proven tier is ${provenTier}, and the minimum is ${minimum}`);
  const [endpoint] = protocols.flatMap((protocol) => endpoints.filter(({ kind }) => KINDS[protocol].includes(kind)));
  if (!endpoint) {
    const names = protocols.join(' or ').toUpperCase();
    return refuse(`it has no ${names} endpoint on the network, and a stdio command is never started`);
  }
  const problem = urlProblem(endpoint.url, 'its endpoint is');
  return problem ? refuse(problem.message) : endpoint;
}

export function protocolsFor(protocol: unknown, preferred: string[] = []): Spoken[] {
  const all = Object.keys(KINDS) as Spoken[];
  if (protocol === undefined) return all.sort((a, b) => +preferred.includes(b) - +preferred.includes(a));
  if (all.includes(protocol as Spoken)) return [protocol as Spoken];
  throw new UsageError(`connect speaks mcp or a2a, not ${quote(protocol)}`);
}

/** Each SDK takes longer to load than all the rest, so it waits until it is needed. */
export async function connectTo(connecting: Connecting): Promise<SdkClients[Spoken]> {
  return connecting.endpoint.kind === 'mcp'
    ? (await import('./connect-mcp.js')).connectMcp(connecting)
    : (await import('./connect-a2a.js')).connectA2a(connecting);
}
