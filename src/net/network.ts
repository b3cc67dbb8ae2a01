import { getServers } from 'node:dns';
import type { SecureContext } from 'node:tls';
import { describeLimit, LIMITS, type LimitName } from '../limits.js';
import { hostOf, isAtOrUnder } from '../names.js';
import { TOOL } from '../package.js';
import { remember } from '../values.js';
import { DnsClient } from './dns-client.js';
import { ACCEPT_ENCODING } from './http-body.js';
import { type ChannelSettings, HttpChannel } from './http-channel.js';
import { NETWORK_DEFAULTS, type NetworkOptions, parseConnectRule, parseHeaders, parseHostPort } from './options.js';
import { localPoliteness } from './pacer.js';
import { redact, secretsOf } from './redaction.js';
import { createTrustStore, requireCertificates } from './tls-connection.js';
import { NetworkFailure, type Transport } from './transport.js';

const USER_AGENT = `${TOOL.name}/${TOOL.version}`;

function overLimit(name: LimitName): NetworkFailure {
  return new NetworkFailure('limit-exceeded', `not asked: this audit reached ${describeLimit(name)}`);
}

/** The resolver, trust store and rate limits that every audit of a run shares. */
export class Network {
  readonly dns: DnsClient;
  private readonly settings: ChannelSettings;
  private readonly headers: Map<string, string | undefined>;

  constructor(options: NetworkOptions = {}) {
    const timeout = (options.timeout ?? NETWORK_DEFAULTS.timeout) * 1000;
    const resolvers = options.resolver?.length ? options.resolver : getServers();
    const addresses = resolvers.map((text) => parseHostPort('--resolver', text, 53));
    this.dns = new DnsClient(addresses, timeout, options.dnsRate ?? NETWORK_DEFAULTS.dnsRate);
    this.headers = parseHeaders(options.header ?? []);
    if (options.ca !== undefined) requireCertificates(options.ca);
    let trustStore: SecureContext | undefined;
    this.settings = {
      trustStore: () => (trustStore ??= createTrustStore(options.ca)),
      connectRules: (options.connectTo ?? []).map(parseConnectRule),
      allowPrivate: options.allowPrivate ?? false,
      timeout,
      politeness: localPoliteness(options.rate ?? NETWORK_DEFAULTS.rate, options.ipRate ?? NETWORK_DEFAULTS.ipRate),
    };
  }

  /** The connections and budgets of one audit. `--header` goes to `ownDomain` and the hosts under it, and no further. */
  open(ownDomain?: string): Transport {
    const channels = new Map<string, HttpChannel>();
    const secrets = secretsOf(this.headers);
    const deadline = performance.now() + LIMITS.auditSeconds * 1000;
    const used = { questions: 0, requests: 0, bytes: 0 };
    let closed = false;
    const admit = (): void => {
      if (closed) throw new NetworkFailure('network-error', 'the run was stopped');
      if (performance.now() > deadline) throw overLimit('auditSeconds');
      if (used.bytes > LIMITS.auditBytes) throw overLimit('auditBytes');
      if (++used.requests > LIMITS.auditRequests) throw overLimit('auditRequests');
    };
    return {
      dns: async (question) =>
        ++used.questions > LIMITS.auditQuestions
          ? { failure: overLimit('auditQuestions').failure }
          : this.dns.ask(question),
      http: async (request, ask, stopwatch = { elapsed: 0 }) => {
        const url = new URL(request.url);
        const isOwn = ownDomain !== undefined && isAtOrUnder(hostOf(url), ownDomain);
        const headers = this.headersFor(request.headers, isOwn);
        const channel = remember(channels, url.origin, () => new HttpChannel(url, this.settings, admit));
        const outcome = await channel.send({ ...request, headers }, ask, stopwatch);
        if (!outcome.response) return outcome;
        used.bytes += outcome.response.body.length;
        return { ...outcome, response: redact(outcome.response, secrets) };
      },
      close: async () => {
        closed = true;
        await Promise.all([...channels.values()].map((channel) => channel.close()));
      },
    };
  }

  private headersFor(asked: Record<string, string> | undefined, isOwn: boolean): Record<string, string> {
    const merged = {
      'user-agent': USER_AGENT,
      accept: 'application/json, */*;q=0.1',
      'accept-encoding': ACCEPT_ENCODING,
      ...(isOwn ? Object.fromEntries(this.headers) : {}),
      ...asked,
    };
    return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== undefined));
  }

  close(): void {
    this.dns.close();
  }
}
