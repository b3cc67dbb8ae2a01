import { LRUCache } from 'lru-cache';
import { describeLimit, LIMITS } from '../base/limits.js';
import { hostOf } from '../base/names.js';
import { siteOf } from '../base/registrable.js';
import { MINUTE } from '../base/time.js';
import { OptOuts } from '../crawl/politeness/opt-outs.js';
import type { Failure, Transport } from '../model/exchange.js';
import type { Outbound } from './options.js';

/**
 * For what visitors have the registry fetch outside a check. It wraps the transport, as a redirect or a document may
 * name any host. All transports that one result wraps share a count for each site.
 */
export function sparing({ exclude = [], cooldown }: Outbound): (transport: Transport) => Transport {
  const optOuts = new OptOuts(exclude);
  const sent = new LRUCache<string, number>({ max: 50_000, ttl: MINUTE, noUpdateTTL: true });

  const optOut = (host: string): Failure | undefined =>
    optOuts.covers(host)
      ? { code: 'opted-out', message: `not asked: ${host} has opted out of this registry` }
      : undefined;

  const overuse = (host: string): Failure | undefined => {
    const site = siteOf(host);
    const count = (sent.get(site) ?? 0) + 1;
    sent.set(site, count);
    if (count <= LIMITS.siteRequests || cooldown === 0) return undefined;
    return { code: 'limit-exceeded', message: `not asked: ${site} is at ${describeLimit('siteRequests')}` };
  };

  return (transport) => ({
    ...transport,
    async dns(question) {
      const failure = optOut(question.name);
      return failure ? { failure } : transport.dns(question);
    },
    async http(request, ...rest) {
      const host = hostOf(new URL(request.url));
      const failure = optOut(host) ?? overuse(host);
      return failure ? { failure } : transport.http(request, ...rest);
    },
  });
}
