import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { createServer, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json, text } from 'node:stream/consumers';

export interface PlainRegistryOptions {
  /** For 127.0.0.1. */
  tls: { cert: string; key: string };
  /** What it trusts in its one peer. */
  ca?: string;
  /** The origin of that peer. */
  peer: string;
  /** How far a query is forwarded. Default 2. */
  depth?: number;
  /** Milliseconds that the peer is given. Default 3,000. */
  patience?: number;
  /** More headers for the peer. */
  headers?(received: IncomingHttpHeaders): Record<string, string>;
  /** Runs before each query, and may give a status to refuse it with. */
  before?(hops: number, body: string): number | undefined | Promise<number | undefined>;
}

export interface PlainRegistry {
  url: string;
  queries: { headers: IncomingHttpHeaders; body: string }[];
  close(): void;
}

interface Agent {
  did: string;
  capabilities: string[];
  protocols: string[];
}

/** A DUADP registry written on Node alone, so that it shares no code, and no mistake, with the lab or the checks. */
export async function startPlainRegistry(options: PlainRegistryOptions): Promise<PlainRegistry> {
  const { tls, ca, peer, depth = 2, patience = 3000 } = options;
  const queries: PlainRegistry['queries'] = [];
  const agents = ['mcp', 'a2a'].map((protocol) => ({
    name: `${protocol}-scanner`,
    did: `did:example:${protocol}-scanner`,
    version: '1.0.0',
    capabilities: ['scan'],
    protocols: [protocol],
    endpoint: `https://scanner.test/${protocol}`,
    status: 'active',
  }));
  const federation = { peers: [`${peer}/.well-known/ossa-agents.json`] };

  const askPeer = async (body: string, headers: Record<string, string>): Promise<Agent[]> => {
    const settings = { method: 'POST', ca, headers, agent: false, signal: AbortSignal.timeout(patience) };
    const sent = request(`${peer}/api/duadp/discover`, settings).on('error', () => {});
    const [reply] = await once(sent.end(body), 'response');
    const { results } = (await json(reply)) as { results: Agent[] };
    return results.filter((agent) => typeof agent?.did === 'string');
  };

  const answer = async (body: string, received: IncomingHttpHeaders): Promise<[number, unknown]> => {
    queries.push({ headers: received, body });
    const hops = Number(received['x-hops'] ?? 0);
    const refusal = await options.before?.(hops, body);
    if (refusal) return [refusal, { error: 'refused', heard: received }];
    const query = JSON.parse(body);
    if (typeof query.capability !== 'string') return [422, {}];
    const headers = { 'content-type': 'application/json', 'x-hops': `${hops + 1}`, ...options.headers?.(received) };
    const relayed = query.federate && hops < depth ? await askPeer(body, headers).catch(() => []) : [];
    // It verifies nobody, so nobody is above self-declared.
    const found = [...agents, ...relayed].filter(
      ({ capabilities, protocols }) =>
        query.trust_minimum === 'self-declared' &&
        capabilities.includes(query.capability) &&
        protocols.some((protocol) => query.protocols.includes(protocol)),
    );
    const byDid = new Map(found.map((agent) => [agent.did, agent]));
    return [200, { results: [...byDid.values()].slice(0, query.max_results) }];
  };

  const server = createServer(tls, async (incoming, outgoing) => {
    const document = { uadp_version: '1.0', organization: 'Plain', agents, federation };
    let [status, reply]: [number, unknown] =
      incoming.url === '/.well-known/ossa-agents.json' ? [200, document] : [404, {}];
    if (incoming.url === '/api/duadp/discover') {
      [status, reply] = await answer(await text(incoming), incoming.headers).catch(() => [400, {}] as const);
    }
    outgoing.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/.well-known/ossa-agents.json`;
  return { url, queries, close: () => server.close().closeAllConnections() };
}
