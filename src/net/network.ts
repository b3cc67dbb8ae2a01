import { getServers } from 'node:dns';
import { TOOL } from '../base/package.js';
import type { Transport } from '../model/exchange.js';
import { type AuditHooks, openTransport, type SharedSettings } from './audit-transport.js';
import { DnsClient } from './dns-client.js';
import type { GuardedFetcher, ResolverFor } from './guarded-fetch.js';
import { ACCEPT_ENCODING } from './http-body.js';
import {
  NETWORK_DEFAULTS,
  type NetworkOptions,
  parseConnectRule,
  parseContact,
  parseCredentials,
  parseHeaders,
  parseHostPort,
} from './options.js';
import { localPoliteness, type Politeness } from './pacer.js';
import { parseProxy } from './proxy.js';
import { ownSecretsOf } from './redaction.js';
import { TrustStores } from './trust-stores.js';

export type { AuditHooks };

/** The resolver, trust store and rate limits that every audit of a run shares. */
export class Network {
  readonly dns: DnsClient;
  private readonly settings: SharedSettings;

  /** `politeness` takes the place of `rate` and `ipRate`, for limits that hold across processes. */
  constructor(options: NetworkOptions = {}, politeness?: Politeness) {
    const timeout = (options.timeout ?? NETWORK_DEFAULTS.timeout) * 1000;
    const resolvers = options.resolver?.length ? options.resolver : getServers();
    const addresses = resolvers.map((text) => parseHostPort('--resolver', text, 53));
    const dnsRate = options.dnsRate ?? NETWORK_DEFAULTS.dnsRate;
    this.dns = new DnsClient(addresses, timeout, dnsRate, politeness?.beforeQuestion);
    const ownHeaders = parseHeaders(options.header ?? []);
    const credentials = parseCredentials(options.credentials ?? {});
    const contact = options.contact === undefined ? '' : ` (+${parseContact(options.contact)})`;
    this.settings = {
      dns: this.dns,
      trustStores: new TrustStores(options.ca),
      proxy: options.proxy === undefined ? undefined : parseProxy(options.proxy),
      connectRules: (options.connectTo ?? []).map(parseConnectRule),
      allowPrivate: options.allowPrivate ?? false,
      timeout,
      politeness:
        politeness ?? localPoliteness(options.rate ?? NETWORK_DEFAULTS.rate, options.ipRate ?? NETWORK_DEFAULTS.ipRate),
      defaultHeaders: {
        'user-agent': `${TOOL.name}/${TOOL.version}${contact}`,
        accept: 'application/json, */*;q=0.1',
        'accept-encoding': ACCEPT_ENCODING,
      },
      ownHeaders,
      credentials,
      secrets: ownSecretsOf(options),
    };
  }

  /** One audit's view. `--header` and credentials go to `ownDomain` and the hosts under it, and no further. */
  open(ownDomain?: string, hooks: AuditHooks = {}): Transport {
    return openTransport(this.settings, ownDomain, hooks);
  }

  /** For an SDK or a long download. undici is slow to load, and many runs never need it. */
  async fetcher(resolverFor: ResolverFor, typedOrigin?: string): Promise<GuardedFetcher> {
    return (await import('./guarded-fetch.js')).guardedFetcher(this.settings, resolverFor, typedOrigin);
  }

  close(): void {
    this.dns.close();
  }
}
