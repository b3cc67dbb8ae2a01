import { quote } from '../../../base/secrets.js';
import type { Collection, Staged } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { type Mesh, obstacleOf } from './queries.js';
import { post, queryFor } from './query.js';

export const BURST = 100;
const AT_ONCE = 10;

const HTTP_DATE = /^[A-Z][a-z]{2}, \d\d [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d GMT$/;

function retryProblem(value: string | undefined): Problem | null {
  const expected = 'seconds, or an HTTP date';
  if (value === undefined) return fault('no-retry-after', 'the 429 has no Retry-After header', { expected });
  if (/^\d+$/.test(value) || HTTP_DATE.test(value)) return null;
  return fault('bad-retry-after', `Retry-After is ${quote(value)}`, { found: value, expected });
}

function lackOfLimit(odd: Fetched | undefined): Problem {
  if (!odd) return fault('not-limited', `a burst of ${BURST} queries was answered in full; a higher limit is not seen`);
  const status = odd.response?.status;
  // 503 is how nginx limits by default. Any other obstacle may have nothing to do with the burst.
  const obstacle = status === 503 ? undefined : obstacleOf(odd);
  const details = { found: `status ${status}`, expected: 'status 429' };
  return obstacle ?? fault('wrong-status', `in a burst, the registry answers ${status}`, details);
}

/** Local queries in waves, up to the first that is not simply answered. */
export async function probeLimits({ url, document, first }: Mesh, observer: Observer): Promise<Collection<Staged>> {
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
  const odd = replies.find(isOdd);
  const stages = limited
    ? { limited: null, 'retry-after': retryProblem(limited.response?.headers['retry-after']) }
    : { limited: lackOfLimit(odd) };
  const evidence = (limited ?? odd ?? replies.at(-1))?.evidence;
  return { subjects: [{ label: `POST ${url}`, value: { stages }, parent: document, evidence }] };
}
