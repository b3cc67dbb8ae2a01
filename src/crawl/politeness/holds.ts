import { DAY } from '../../base/time.js';
import type { HttpResponse } from '../../model/exchange.js';

/** Hosts that have asked to be left alone for a while. Times are in milliseconds from now. */
export interface Holds {
  left(host: string): Promise<number>;
  /** Never shortens a hold. */
  extend(host: string, time: number): Promise<void>;
}

const MOST_HOLDS = 50_000;

export function localHolds(): Holds {
  const ends = new Map<string, number>();
  return {
    left: async (host) => Math.max(0, (ends.get(host) ?? 0) - Date.now()),
    async extend(host, time) {
      const end = Math.max(ends.get(host) ?? 0, Date.now() + time);
      ends.delete(host);
      ends.set(host, end);
      for (const [oldest, oldestEnd] of ends) {
        if (oldestEnd > Date.now() && ends.size <= MOST_HOLDS) break;
        ends.delete(oldest);
      }
    },
  };
}

/** RFC 9110, section 10.2.3: seconds or a date. A date is read against the server's own clock. */
export function retryAfterOf({ headers }: Pick<HttpResponse, 'headers'>): number | undefined {
  const text = headers['retry-after']?.trim() ?? '';
  // The oldest of the three date formats names no zone, and means GMT.
  const dateOf = (date = ''): number =>
    /^[a-z]{3}/i.test(date) ? Date.parse(`${date.replace(/ GMT$/, '')} GMT`) : NaN;
  const wait = /^\d+$/.test(text) ? Number(text) * 1000 : dateOf(text) - (dateOf(headers.date) || Date.now());
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(0, wait), DAY);
}
