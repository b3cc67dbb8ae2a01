import type { Daemon } from './daemon.js';
import { type Nginx, startNginx } from './nginx.js';
import { startNsd, zoneText } from './nsd.js';

export const ZONE = 'crawl.test';

export interface Publishers {
  nsd: Daemon;
  nginx: Nginx;
  domains: string[];
  /** The network flags that lead to them through a resolver. Rate limits are left as they are. */
  flags(resolver: string): string[];
  stop(): Promise<void>;
}

export interface Plan {
  count: number;
  /** The address of the nth, in 127/8. */
  addressOf?(index: number): string;
  /** The labels that the nth gives as subdomain hints. Each is a publisher too. */
  hintsOf?(index: number): string[];
  directives?: string;
}

export function zoneFileOf(domain: string, subdomains: string[] = []): string {
  const records = ['search', 'booking', 'billing', 'support', 'status'].map((id, index) => ({
    type: index % 2 ? 'mcp' : 'agent',
    id,
    name: `The ${id} service`,
    description: `Answers questions about ${id} for the customers of ${domain}.`,
    endpoint: `https://${domain}/${id}`,
    ...(index % 2 ? { transport: 'streamable-http' } : { protocol: 'a2a', capabilities: [id] }),
  }));
  return JSON.stringify({ domain, records, ...(subdomains.length > 0 && { subdomains }) }, null, 2);
}

/** AgentRoot publishers `p0.crawl.test` and on, with their DNS on NSD and their zone files on nginx. */
export async function startPublishers(plan: Plan): Promise<Publishers> {
  const { count, addressOf = () => '127.0.0.1', hintsOf, directives } = plan;
  const domains = Array.from({ length: count }, (_, index) => `p${index}.${ZONE}`);
  const hosts = domains.flatMap((domain, index) => {
    const hints = hintsOf?.(index) ?? [];
    const below = hints.map((label) => ({ host: `${label}.${domain}`, hints: [] }));
    return [{ host: domain, hints }, ...below].map((host) => ({ ...host, address: addressOf(index) }));
  });
  const records = hosts.map(
    ({ host, address }) =>
      `${host}. A ${address}\n_agentroot.${host}. TXT "v=ar1 manifest=https://${host}/.well-known/agentroot.json"`,
  );
  const nsd = await startNsd({
    '.': zoneText('.', 'test. NS ns.test.\nns.test. A 127.0.0.1'),
    test: zoneText('test', `ns A 127.0.0.1\n${records.join('\n')}`),
  });
  const nginx = await startNginx({
    names: [...new Set(hosts.map(({ host }) => host.replace(/^[^.]+/, '*')))],
    files: Object.fromEntries(
      hosts.map(({ host, hints }) => [`${host}/.well-known/agentroot.json`, zoneFileOf(host, hints)]),
    ),
    addresses: hosts.map(({ address }) => address),
    directives,
  });
  const toNginx = ['--ca', nginx.caFile, '--connect-to', nginx.connectTo, '--allow-private'];
  return {
    nsd,
    nginx,
    domains,
    flags: (resolver) => ['--resolver', resolver, ...toNginx],
    stop: async () => void (await Promise.all([nsd.stop(), nginx.stop()])),
  };
}
