import rateLimit, { normalizeIP, type RateLimitOptions } from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { describeLimit, LIMITS, type LimitName } from '../base/limits.js';
import { MINUTE } from '../base/time.js';
import { plural } from '../base/values.js';
import { Refusal } from './refusal.js';

/** How many visitors each limit remembers. */
const REMEMBERED = 50_000;

/** Counts one use against the visitor's limit, and throws a refusal past it. */
export type Spend = (request: FastifyRequest) => Promise<void>;

export interface VisitorLimits extends Record<'requests' | 'queries' | 'checks', Spend> {
  /** A search holds the thread that answers, and one may cost a thousand times another, so its time is what counts. */
  searching<T>(request: FastifyRequest, search: () => T): T;
}

function overLimit(name: LimitName, seconds: number): Refusal {
  const wait = Math.max(1, Math.ceil(seconds));
  return new Refusal(429, `you are over ${describeLimit(name)}; try again in ${plural(wait, 'second')}`, wait);
}

function searchLimit(allowList: string[]): VisitorLimits['searching'] {
  const spent = new LRUCache<string, number>({ max: REMEMBERED, ttl: MINUTE, noUpdateTTL: true });
  return (request, search) => {
    const visitor = normalizeIP(request.ip);
    if (allowList.includes(visitor)) return search();
    const before = spent.get(visitor) ?? 0;
    if (before >= LIMITS.visitorSeconds * 1000)
      throw overLimit('visitorSeconds', spent.getRemainingTTL(visitor) / 1000);
    const start = performance.now();
    const found = search();
    spent.set(visitor, before + performance.now() - start);
    return found;
  };
}

/** A visitor is an IPv4 address or an IPv6 /64. A limit holds across routes, so a check costs the same through any. */
export async function visitorLimits(app: FastifyInstance, exempt: string[]): Promise<VisitorLimits> {
  const allowList = exempt.map((address) => normalizeIP(address));
  await app.register(rateLimit, { global: false, allowList });
  const limit = (name: LimitName, timeWindow: number): Spend => {
    const options: RateLimitOptions = { max: LIMITS[name], timeWindow, cache: REMEMBERED };
    const count = app.createRateLimit(options);
    return async (request) => {
      const used = await count(request);
      if (!used.isAllowed && used.isExceeded) throw overLimit(name, used.ttlInSeconds);
    };
  };
  return {
    requests: limit('visitorRequests', MINUTE),
    queries: limit('visitorQueries', MINUTE),
    checks: limit('visitorChecks', 60 * MINUTE),
    searching: searchLimit(allowList),
  };
}
