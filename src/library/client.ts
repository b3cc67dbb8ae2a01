import { type ReadOptions, readerFor } from '../audit/reading.js';
import type { AgentList, DiscoveredAgent } from '../client/agents.js';
import { DiscoveryClient } from '../client/client.js';
import type { SdkClients, Spoken } from '../client/connect.js';
import type { CallOptions, ClientOptions, ConnectOptions, SearchOptions, SearchQuery } from '../client/options.js';
import { NETWORK_OPTIONS, requireKnown } from './known-options.js';

export interface DuadpClientOptions extends ClientOptions, Pick<ReadOptions, 'profile' | 'trustAnchor'> {
  /** The DIDs of auditors whose badges count. */
  auditor?: string | string[];
}

const { credentials, ...NETWORK } = NETWORK_OPTIONS;
const OPTIONS = {
  ...NETWORK,
  registries: true,
  trustMinimum: true,
  auditor: true,
  profile: true,
  trustAnchor: true,
} as const;
const SEARCHING = { signal: true, deadline: true, depth: true, registries: true, queryHeaders: true } as const;
const QUERY = { ...SEARCHING, capability: true, trustMinimum: true, protocol: true, maxResults: true } as const;
const CONNECTING = { signal: true, protocol: true, token: true, headers: true } as const;

/** The client of the DUADP whitepaper, for every profile: `discover`, `search`, `connect` and `close`. */
export class DuadpClient extends DiscoveryClient {
  constructor(options: DuadpClientOptions = {}) {
    const { auditor = [] } = requireKnown('DuadpClient', options, OPTIONS);
    super(options, () => readerFor({ ...options, auditor: [auditor].flat() }));
  }

  override async discover(domain: string, options?: CallOptions): Promise<AgentList> {
    return super.discover(domain, requireKnown('discover', options, { signal: true }));
  }

  override async search(query?: SearchQuery & SearchOptions, options?: SearchOptions): Promise<AgentList> {
    return super.search(requireKnown('search', query, QUERY), requireKnown('search', options, SEARCHING));
  }

  override async connect<P extends Spoken>(
    agent: DiscoveredAgent,
    options?: ConnectOptions<P>,
  ): Promise<SdkClients[P]> {
    requireKnown<ConnectOptions | undefined>('connect', options, CONNECTING);
    return super.connect(agent, options);
  }
}
