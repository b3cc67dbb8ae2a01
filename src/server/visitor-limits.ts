import rateLimit, { normalizeIP, type RateLimitOptions } from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { describeLimit, LIMITS, type LimitName } from '../base/limits.js';
import { MINUTE } from '../base/time.js';
import { plural } from '../base/values.js';
import { Refusal } from './refusal.js';

/** How many visitors each limit remembers. */
const REMEMBERED = 50_000;

/** Counts one use against the visitor's limit, and throws a refusal past it. */
export type Spend = (request: FastifyRequest) => Promise<void>;

export type VisitorLimits = Record<'requests' | 'queries' | 'checks', Spend>;

/** A visitor is an IPv4 address or an IPv6 /64. A limit holds across routes, so a check costs the same through any. */
export async function visitorLimits(app: FastifyInstance, exempt: string[]): Promise<VisitorLimits> {
  await app.register(rateLimit, { global: false, allowList: exempt.map((address) => normalizeIP(address)) });
  const limit = (name: LimitName, timeWindow: number): Spend => {
    const options: RateLimitOptions = { max: LIMITS[name], timeWindow, cache: REMEMBERED };
    const count = app.createRateLimit(options);
    return async (request) => {
      const used = await count(request);
      if (used.isAllowed || !used.isExceeded) return;
      const wait = Math.max(1, used.ttlInSeconds);
      throw new Refusal(429, `you are over ${describeLimit(name)}; try again in ${plural(wait, 'second')}`, wait);
    };
  };
  return {
    requests: limit('visitorRequests', MINUTE),
    queries: limit('visitorQueries', MINUTE),
    checks: limit('visitorChecks', 60 * MINUTE),
  };
}
