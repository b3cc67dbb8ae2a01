import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { LIMITS } from '../../base/limits.js';

const HEADERS = { id: 'duadp-query-id', hops: 'duadp-hops-left', time: 'duadp-timeout-ms' };

/** What bounds a query on its way through a mesh. The whitepaper asks for a bound, and leaves the means open. */
export interface MeshRoute {
  /** The same at every registry that the query reaches. */
  id: string;
  /** Whether it came with no id: from a client, or from a peer that does not pass ours on. */
  startsHere: boolean;
  /** How many more times it may be forwarded. */
  hops: number;
  /** Milliseconds for which this registry may wait for its peers. */
  time: number;
}

/** A sender can lower our bounds, and never raise them. */
function atMost(most: number, given: unknown): number {
  return typeof given === 'string' && /^\d+$/.test(given) ? Math.min(most, Number(given)) : most;
}

export function routeIn(headers: IncomingHttpHeaders): MeshRoute {
  const given = /^[\w-]{1,64}$/.exec(String(headers[HEADERS.id] ?? ''))?.[0];
  return {
    id: given ?? randomUUID(),
    startsHere: given === undefined,
    hops: atMost(LIMITS.meshHops, headers[HEADERS.hops]),
    time: atMost(LIMITS.meshSeconds * 1000, headers[HEADERS.time]),
  };
}

/** A peer gets less time than we wait, so that what it has arrives, and can be proven, before we give up on it. */
export function onwardHeaders({ id, hops, time }: MeshRoute): Record<string, string> {
  return { [HEADERS.id]: id, [HEADERS.hops]: String(hops - 1), [HEADERS.time]: String(Math.floor(time * 0.6)) };
}
