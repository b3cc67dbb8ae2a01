import { UsageError } from '../../base/errors.js';
import { hostOf, isAtOrUnder } from '../../base/names.js';
import type { Target } from '../../base/target.js';
import type { Source, Transport } from '../../model/exchange.js';
import { type Preview, unanswerable } from '../../model/preview.js';
import { lookUpAddresses } from '../../net/lookup.js';
import type { AuditHooks, Network } from '../../net/network.js';
import { zoneLinesFor } from '../../protocols/kit/needed-records.js';
import type { Protocol } from '../../protocols/kit/protocol.js';
import { devServerSource } from './dev-server.js';
import { assumedDns, dnsFromZone, dnsWith, type OwnDns, type ZoneFile } from './dns.js';
import { folderSource } from './folder.js';
import { type Served, servedBy } from './served.js';

export interface PreviewPlan {
  from: string;
  zone?: ZoneFile;
  protocols: Protocol[];
}

/** The network, but that a domain and the names under it are answered from a folder or a dev server, and a zone file. */
export async function openPreview(
  { name, host: domain, url }: Target,
  { from, zone, protocols }: PreviewPlan,
  network: Network,
  hooks: AuditHooks,
): Promise<Transport & { preview: Preview }> {
  if (url) throw new UsageError(`with --from, the target is the domain that you will deploy to, and not ${name}`);
  const source: Source = from.includes('://') ? 'server' : 'folder';
  const openChannel = source === 'server' ? devServerSource(from) : folderSource(from);
  const isOwn = (at: URL): boolean => isAtOrUnder(hostOf(at), domain);

  const transportWith = (own: OwnDns): Transport => {
    const live = network.open(domain, { ...hooks, channelFor: (origin) => (isOwn(origin) ? openChannel : undefined) });
    const withinZone = dnsWith(own, domain, async () => unanswerable('delegated'));
    return {
      dns: dnsWith(own, domain, live.dns),
      close: () => live.close(),
      async http(request, ask, stopwatch) {
        const at = new URL(request.url);
        if (!isOwn(at)) return live.http(request, ask, stopwatch);
        // The source answers for any host, so only this finds one that the zone file lacks.
        const { failure } = await lookUpAddresses(withinZone, hostOf(at));
        if (failure?.code === 'no-address') return { failure };
        return { ...(await live.http(request, ask, stopwatch)), source };
      },
    };
  };
  if (zone) return { ...transportWith(dnsFromZone(zone, domain)), preview: { source, from, dns: 'zone' } };

  const early = transportWith(assumedDns([], domain));
  const served = await servedBy(early, domain, protocols).finally(() => early.close());
  const linesFor = (documents: Served[]): string[] =>
    zoneLinesFor(protocols, domain, new Map(documents.map(({ path, value }) => [path, value])));
  // A document that could not be seen gets its records too, or its profile would count as absent.
  const transport = transportWith(assumedDns(linesFor(served), domain));
  const records = linesFor(served.filter(({ isSeen }) => isSeen));
  return { ...transport, preview: { source, from, dns: 'assumed', records } };
}
