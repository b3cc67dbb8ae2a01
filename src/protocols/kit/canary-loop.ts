import { distinct, plural } from '../../base/values.js';
import type { CanaryReply, Role, Sighting, Visit } from '../../model/canary.js';
import type { Io } from '../../model/evidence.js';
import type { HttpOutcome, HttpRequest } from '../../model/exchange.js';
import { fault, leftOpenBy, type Problem, problemOf, unobserved } from '../../model/problems.js';
import { obstacleIn } from '../../observe/status.js';
import { mentions, notReached, type Probe } from './canary.js';

/** Fields that belong to one connection (RFC 9110, section 7.6.1), or say where a proxy took the request to be going. */
const OF_ONE_HOP =
  /^(?:connection|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*|host|content-length|expect|x-forwarded-(?:host|port|proto|server))$/;

function endToEnd(headers: Visit['headers']): Visit['headers'] {
  const named = (headers.connection ?? '').toLowerCase().split(/\s*,\s*/);
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !OF_ONE_HOP.test(name) && !named.includes(name)),
  );
}

export interface Loop {
  role: Role;
  rounds: number;
  echoes: Promise<HttpOutcome>[];
}

/**
 * Plays a peer that has the node as its own peer. Each visit is kept waiting while it is sent back, as a real peer's
 * would be. An echo follows no redirect, and waits for no rate limit or other request of ours.
 */
export function echoing(
  io: Io,
  { tag, rounds, reply }: { tag: string; rounds: number; reply: CanaryReply },
  destination: (search: string, visit: Visit) => Pick<HttpRequest, 'method' | 'url' | 'body'>,
): Loop {
  const echoes: Promise<HttpOutcome>[] = [];
  const respond: Role['respond'] = async (visit, label) => {
    if (echoes.length >= rounds) return reply;
    const manner = { label, ownConnection: true, unpaced: true, maxBytes: 2 ** 16 };
    // Of the visit's own path, only the query is kept.
    const search = visit.path.replace(/^[^?]*|#.*/g, '');
    const echo = io.http({ ...destination(search, visit), headers: endToEnd(visit.headers), ...manner });
    echoes.push(echo);
    await echo;
    return reply;
  };
  return { role: { claims: mentions(tag), respond, limit: rounds + 1 }, rounds, echoes };
}

const LOOP_REFUSALS = new Set([400, 409, 422, 508]);

/** Why an echo shows nothing, when it was neither answered nor refused as a loop. */
function doubtAbout({ response, failure }: HttpOutcome): Problem | undefined {
  if (!response) return problemOf(failure ?? { code: 'network-error', message: 'no reply' });
  const { status, body } = response;
  const obstacle = obstacleIn(response);
  if (obstacle) return status === 429 ? unobserved('rate-limited', 'it was rate-limited (429)') : obstacle;
  const speaksOfLoop = status === 403 && /(?<![a-z])loop(?![a-z])/i.test(body.toString());
  if (status < 300 || LOOP_REFUSALS.has(status) || speaksOfLoop) return undefined;
  return unobserved('echo-refused', `it got ${status}, which does not say that a loop was seen`);
}

function endlessness({ count, visits }: Sighting, rounds: number, fanOut: number): Problem {
  const messages = distinct(visits.map(({ path, headers, body }) => JSON.stringify([path, headers, body])));
  const seen = `one query reached the canary ${plural(count, 'time')}`;
  // A query that arrives by several routes uses up the rounds without going deep.
  if (fanOut > 1 && fanOut <= rounds && messages.length > 1) {
    const advice = 'raise --canary-rounds, or make the canary the only peer';
    return unobserved('rounds-used-up', `${seen}, by ${fanOut} routes; ${advice}`);
  }
  const details = { found: `depth over ${rounds}`, expected: `depth ${rounds} or less (--canary-rounds)` };
  return fault('unbounded', `${seen}, and was still being forwarded after ${plural(rounds, 'round')}`, details);
}

/** `fanOut` is how often a query comes without any echo. `after` is a later probe, which shows that forwarding is on. */
export async function loopProblem(loop: Loop, probe: Probe, fanOut: number, after: Probe): Promise<Problem | null> {
  const { sighting } = probe;
  if (sighting.count === 0) return notReached(probe);
  if (sighting.count > loop.rounds) return endlessness(sighting, loop.rounds, fanOut);
  const ended = `the loop ended after ${plural(sighting.count, 'round')}, but`;
  const doubt = (await Promise.all(loop.echoes)).map(doubtAbout).findLast(Boolean);
  if (doubt) return leftOpenBy(doubt, 'publisher', `${ended} an echo was not answered: ${doubt.message}`);
  if (sighting.visits.some(({ abandoned }) => abandoned)) {
    return unobserved(
      'timeout',
      `${ended} the node had stopped waiting for the canary, so a timeout may have ended it`,
    );
  }
  if (after.sighting.count > 0) return null;
  return unobserved(
    'canary-not-reached',
    `${ended} the next query was not forwarded either, so a limit may have ended it`,
  );
}

/** What a loop that came to an end measured. */
export function loopNote({ count }: Sighting, fanOut: number): string {
  const depth = fanOut > 1 ? `at most ${count - fanOut + 1}, by ${fanOut} routes` : count;
  return `canary: forwarding stopped at depth ${depth}; one query became ${plural(count, 'request')} to one peer`;
}
