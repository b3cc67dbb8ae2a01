import type { Subject } from '../../../engine/facts.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { queryFor } from '../query.js';
import { post } from './ask.js';
import { type Mesh, obstacleOf } from './queries.js';

const BURST = 100;
const AT_ONCE = 10;

/** The reply that ended a burst: a 429, or else the first that was not a 200, or else the last. */
export interface BurstFact {
  /** How many queries were sent. */
  sent: number;
  /** Null when no reply came. */
  status: number | null;
  headers?: Record<string, string>;
}

/** Local queries in waves, up to the first that is not simply answered. */
export async function probeLimits({ url, document, first }: Mesh, observer: Observer): Promise<Subject<BurstFact>> {
  const body = JSON.stringify(queryFor(first.query.capability, { max_results: 1 }));
  const replies: Fetched[] = [];
  const isOdd = ({ response }: Fetched): boolean => response?.status !== 200;
  while (replies.length < BURST && !replies.some(isOdd)) {
    const wave = Array.from({ length: AT_ONCE }, (_, index) =>
      post(observer, url, body, { label: `burst ${replies.length + index + 1}`, ownConnection: true, unpaced: true }),
    );
    replies.push(...(await Promise.all(wave)));
  }
  const limited = replies.find(({ response }) => response?.status === 429);
  const last = limited ?? replies.find(isOdd) ?? (replies.at(-1) as Fetched);
  const { status = null, headers } = last.response ?? {};
  // 503 is how nginx limits by default. Any other obstacle may have nothing to do with the burst.
  const unseen = status === 200 || status === 429 || status === 503 ? undefined : obstacleOf(last);
  const value = { sent: replies.length, status, headers };
  return { label: `POST ${url}`, value, unseen, parent: document, evidence: last.evidence };
}
