import { setMaxListeners } from 'node:events';
import { LRUCache } from 'lru-cache';
import { UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { isAtOrUnder } from '../base/names.js';
import { parseTarget, type Target } from '../base/target.js';
import { textAt } from '../base/values.js';
import type { AskDns } from '../model/exchange.js';
import { provenAt, type Tier } from '../model/tiers.js';
import type { GuardedFetcher } from '../net/guarded-fetch.js';
import { Network } from '../net/network.js';
import { NETWORK_DEFAULTS, parseCredentials } from '../net/options.js';
import { bogusAddress } from '../protocols/kit/declared.js';
import type { Reader } from '../protocols/kit/reader.js';
import { underSignals, untilAborted } from './aborting.js';
import { type AgentList, type DiscoveredAgent, DiscoveryFailed, listOf, mostTrustedFirst } from './agents.js';
import { connectTo, endpointOf, protocolsFor, type SdkClients, type Spoken } from './connect.js';
import {
  type CallOptions,
  type ClientOptions,
  type ConnectOptions,
  originsFrom,
  requireValid,
  SEARCH_DEFAULTS,
  type SearchOptions,
  type SearchQuery,
  tierFrom,
} from './options.js';
import { Search } from './search.js';
import { Sites, type Visit } from './sites.js';

/** Finds agents, proves their tiers and connects to them. Its calls share a cache, connections and rate limits. */
export class DiscoveryClient {
  readonly #network: Network;
  readonly #registries: string[];
  readonly #minimum: Tier;
  readonly #options: ClientOptions;
  readonly #makeReader: () => Promise<Reader>;
  readonly #closed = new AbortController();
  readonly #discovered = new LRUCache<string, Target>({ max: LIMITS.searchedSites });
  readonly #searchedBy = new WeakMap<DiscoveredAgent, string[]>();
  #sessions: SdkClients['mcp'][] = [];
  #fetcher?: Promise<GuardedFetcher>;
  #sites?: Promise<Sites>;

  /** Proving a badge takes an audit's replay, so the reader is handed in. */
  constructor(options: ClientOptions, makeReader: () => Promise<Reader>) {
    this.#registries = originsFrom(options.registries ?? []);
    this.#minimum = tierFrom(options.trustMinimum, 'self-declared');
    this.#network = new Network(options);
    this.#options = options;
    this.#makeReader = makeReader;
    setMaxListeners(Number.POSITIVE_INFINITY, this.#closed.signal);
  }

  /** What a domain publishes, the most trusted first. It rejects when it could not see whether there is anything. */
  async discover(domain: string, { signal }: CallOptions = {}): Promise<AgentList> {
    if (typeof domain !== 'string') throw new UsageError('discover takes a domain, such as "example.com"');
    const target = parseTarget(domain);
    return this.#call(signal, async (sites, stop) => {
      const site = await sites.read(target, this.#visitTo(target.host, stop, [target]));
      const { listed, unread, refused, unseen, onward, serves } = site;
      if (listed.length === 0 && unseen) throw new DiscoveryFailed(target.name, unseen);
      if (onward.length + serves.length > 0) this.#discovered.set(target.name, target);
      const agents = listed.map(({ agent }) => provenAt(Date.now(), agent)).sort(mostTrustedFirst);
      return listOf(agents, [...unread, ...refused]);
    });
  }

  /** The active agents that match, each as its own domain publishes it. What could not be seen is in `missed`. */
  async search(query: SearchQuery & SearchOptions = {}, options: SearchOptions = {}): Promise<AgentList> {
    const all = { ...query, ...options };
    requireValid(all);
    const { capability, maxResults, queryHeaders, registries } = all;
    const { deadline = SEARCH_DEFAULTS.deadline, depth = SEARCH_DEFAULTS.depth } = all;
    const protocols = [all.protocol ?? []].flat();
    const trustMinimum = tierFrom(all.trustMinimum, this.#minimum);
    const origins = registries ? originsFrom(registries) : this.#registries;
    const domains = registries ? [] : [...this.#discovered.values()];
    return this.#call(all.signal, async (sites, stop) => {
      const { agents, missed } = await underSignals([stop, AbortSignal.timeout(Math.ceil(deadline * 1000))], (late) => {
        const visitTo = (host: string): Visit => this.#visitTo(host, late);
        const plan = { capability, protocols, trustMinimum, depth, queryHeaders, patience: deadline * 500, visitTo };
        return new Search(sites, plan).run(origins, domains);
      });
      const found = listOf(agents.slice(0, maxResults), missed);
      for (const agent of found) this.#searchedBy.set(agent, protocols);
      return found;
    });
  }

  /** A connected client of the official MCP or A2A SDK. `close` ends it too. */
  async connect<P extends Spoken>(agent: DiscoveredAgent, options: ConnectOptions<P> = {}): Promise<SdkClients[P]> {
    const source = textAt(agent, 'source') ?? textAt(agent, 'domain');
    if (source === undefined) throw new UsageError('connect takes an agent that discover or search gave');
    const target = parseTarget(source);
    const protocols = protocolsFor(options.protocol, this.#searchedBy.get(agent));
    const { token } = options;
    const headers = new Headers(options.headers);
    if (token !== undefined) headers.set('authorization', `Bearer ${parseCredentials({ token }).get('token')}`);

    return this.#call(options.signal, async (sites, stop) => {
      const site = await sites.read(target, this.#visitTo(target.host, stop));
      const endpoint = endpointOf(agent, site, this.#minimum, protocols);
      this.#fetcher ??= this.#network.fetcher((origin) => this.#validatedResolver(sites, origin));
      const { origin } = new URL(endpoint.service ?? endpoint.url);
      const fetch = (await this.#fetcher).fetchWith(origin, Object.fromEntries(headers));
      // Time for a few requests, as each SDK makes several to connect.
      const late = AbortSignal.timeout(Math.ceil((this.#options.timeout ?? NETWORK_DEFAULTS.timeout) * 3000));
      const client = await underSignals([stop, late], (signal) =>
        untilAborted(connectTo({ endpoint, fetch, signal }), signal),
      );
      // A session that has ended has no transport.
      if ('close' in client) this.#sessions = [...this.#sessions.filter(({ transport }) => transport), client];
      return client as SdkClients[P];
    });
  }

  /** Ends the calls under way and every connection. Calls made later reject. */
  async close(): Promise<void> {
    this.#closed.abort(new Error('the client is closed'));
    await Promise.allSettled(this.#sessions.splice(0).map((session) => session.close()));
    await (await this.#fetcher)?.close();
    (await this.#sites?.catch(() => undefined))?.close();
    this.#network.close();
  }

  #call<T>(signal: AbortSignal | undefined, work: (sites: Sites, stop: AbortSignal) => Promise<T>): Promise<T> {
    return underSignals([this.#closed.signal, signal], async (stop) => {
      this.#sites ??= this.#makeReader().then((reader) => new Sites(this.#network, reader));
      return untilAborted(work(await this.#sites, stop), stop);
    });
  }

  /** `header` may hold credentials, so it goes only to what the caller named, and never where a registry leads. */
  #visitTo(host: string, signal: AbortSignal, more: Target[] = []): Visit {
    if (!this.#options.header?.length) return { signal };
    const named = [...more, ...this.#discovered.values(), ...this.#registries.map(parseTarget)];
    return { signal, ownDomain: named.find((target) => isAtOrUnder(host, target.host))?.host };
  }

  /** The resolver is asked with checking disabled, so an address is validated here before it is dialled. */
  #validatedResolver(sites: Sites, origin: URL): Promise<AskDns> {
    return sites.observing({ signal: this.#closed.signal }, async (observer) => {
      const broken = await bogusAddress(observer, origin.href);
      if (broken) throw new Error(broken.problem?.message);
      return observer.io.dns;
    });
  }
}
