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
  /** One search may cost a thousand times another, so its time is what counts. A visitor's searches take turns. */
  searching<T extends { milliseconds: number }>(request: FastifyRequest, search: () => Promise<T>): Promise<T>;
}

function overLimit(name: LimitName, seconds: number): Refusal {
  const wait = Math.max(1, Math.ceil(seconds));
  return new Refusal(429, `you are over ${describeLimit(name)}; try again in ${plural(wait, 'second')}`, wait);
}

function searchLimit(allowList: string[]): VisitorLimits['searching'] {
  const spent = new LRUCache<string, number>({ max: REMEMBERED, ttl: MINUTE, noUpdateTTL: true });
  const lastInLine = new Map<string, Promise<unknown>>();
  return (request, search) => {
    const visitor = normalizeIP(request.ip);
    if (allowList.includes(visitor)) return search();
    const go = async (): ReturnType<typeof search> => {
      if ((spent.get(visitor) ?? 0) >= LIMITS.visitorSeconds * 1000)
        throw overLimit('visitorSeconds', spent.getRemainingTTL(visitor) / 1000);
      const searched = await search();
      spent.set(visitor, (spent.get(visitor) ?? 0) + searched.milliseconds);
      return searched;
    };
    const turn = lastInLine.get(visitor)?.then(go, go) ?? go();
    lastInLine.set(visitor, turn);
    return turn.finally(() => lastInLine.get(visitor) === turn && lastInLine.delete(visitor));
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
