import { distinct, plural } from '../../base/values.js';
import type { CollectionSpec, Ruling } from '../../engine/facts.js';
import type { Sighting } from '../../model/canary.js';
import type { HttpOutcome } from '../../model/exchange.js';
import { fault, inconclusive, leftOpenBy, notAttempted, type Problem, problemOf } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { obstacleIn } from '../../observe/status.js';

/** The node's reply to a probe. */
export interface ProbeReply {
  fetched: Fetched;
  /** Why it is not a list of results. */
  problem?: Problem;
  /** How often it holds the entry that the canary offered. */
  listed: number;
}

/** One request to the audited node, and what the canary saw of it. */
export interface CanaryFact extends ProbeReply {
  role: string;
  conduct: 'sound' | 'duplicating' | 'boastful' | 'faulty' | 'silent' | 'failing-for-good';
  sighting: Sighting;
  visits: number;
  /** The visits in which the node waited for the canary's answer. */
  awaited: number;
  /** Why the canary's URL does not lead to it from here. */
  outOfReach?: string;
  /** What a faulty canary did, as in "answers 500". */
  mischief?: string;
  /** `fanOut` is how often a query comes without any echo. Visits of the next query show that forwarding is still on. */
  loop?: { rounds: number; fanOut: number; visitsAfter: number; echoes: HttpOutcome[] };
}

/** A probe that was not sent. `risk` is the lasting state that it may leave at the node. */
export interface WithheldProbe extends Pick<CanaryFact, 'role' | 'conduct'> {
  risk: string;
}

/** Each rule is about the probes that its check picks with `where`, and skips one that was withheld. */
export function canaryCollection<Fact extends CanaryFact>(
  about: string,
  fields: (keyof Fact & string)[],
  rules: Record<string, (fact: Fact) => Ruling>,
): CollectionSpec<Fact | WithheldProbe> {
  const unlessWithheld = (rule: (fact: Fact) => Ruling) => (fact: Fact | WithheldProbe) =>
    'risk' in fact ? notAttempted('needs-opt-in', `runs only with --allow-writes: ${fact.risk}`) : rule(fact);
  return {
    about,
    fields: ['role', 'conduct', 'visits', 'awaited', 'listed', 'problem', ...fields],
    rules: Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, unlessWithheld(rule)])),
  };
}

export function notReached({ fetched }: { fetched: Fetched }): Problem {
  const why = fetched.problem?.message ?? 'the node may have stopped asking it after an earlier probe';
  return inconclusive('canary-not-reached', `this probe did not reach the canary: ${why}`);
}

export function asksPeer({ fetched, sighting, outOfReach }: CanaryFact): Problem | null {
  if (sighting.count > 0) return null;
  if (sighting.unrecorded || fetched.problem?.outcome === 'inconclusive') return notReached({ fetched });
  const empty = plural(sighting.emptyConnections, 'connection');
  const distrust =
    sighting.emptyConnections > 0 && `${empty} ended with no request; does the node trust --canary-cert?`;
  if (outOfReach || distrust)
    return inconclusive('canary-unreachable', `nothing reached the canary, but ${outOfReach || distrust}`);
  const message = 'the canary is listed as a peer and can be reached from here, but was not asked';
  return fault('peer-not-asked', `${message}; a node that marked it as down before the run needs a reset`);
}

export function survivesPeer({ fetched, visits, problem, mischief }: CanaryFact): Problem | null {
  const { response, stoppedAt } = fetched;
  if (visits === 0) return notReached({ fetched });
  if (!problem) return null;
  const message = `when a peer ${mischief}, ${problem.message}`;
  if (problem.reason === 'timeout') return fault('reply-held', message);
  if (stoppedAt === 'size') return fault('reply-oversized', message);
  // A gateway's error, or a dropped connection, right after the canary misbehaved is no accident.
  const isOwnDoing = response ? response.status >= 500 || !obstacleIn(response) : problem.reason === 'connection-lost';
  return isOwnDoing ? fault('reply-broken', message) : problem;
}

const LOOP_REFUSALS = new Set([400, 409, 422, 508]);

/** Why an echo shows nothing, when it was neither answered nor refused as a loop. */
function doubtAbout({ response, failure }: HttpOutcome): Problem | undefined {
  if (!response) return problemOf(failure ?? { code: 'network-error', message: 'no reply' });
  const { status, body } = response;
  const obstacle = obstacleIn(response);
  if (obstacle) return status === 429 ? inconclusive('rate-limited', 'it was rate-limited (429)') : obstacle;
  const speaksOfLoop = status === 403 && /(?<![a-z])loop(?![a-z])/i.test(body.toString());
  if (status < 300 || LOOP_REFUSALS.has(status) || speaksOfLoop) return undefined;
  return inconclusive('echo-refused', `it got ${status}, which does not say that a loop was seen`);
}

function endlessLoop({ count, visits }: Sighting, rounds: number, fanOut: number): Problem {
  const messages = distinct(visits.map(({ path, headers, body }) => JSON.stringify([path, headers, body])));
  const seen = `one query reached the canary ${plural(count, 'time')}`;
  // A query that arrives by several routes uses up the rounds without going deep.
  if (fanOut > 1 && fanOut <= rounds && messages.length > 1) {
    const advice = 'raise --canary-rounds, or make the canary the only peer';
    return inconclusive('rounds-used-up', `${seen}, by ${fanOut} routes; ${advice}`);
  }
  const details = { found: `depth over ${rounds}`, expected: `depth ${rounds} or less (--canary-rounds)` };
  return fault('unbounded', `${seen}, and was still being forwarded after ${plural(rounds, 'round')}`, details);
}

export function endsLoop({ fetched, sighting, visits, awaited, loop }: CanaryFact): Ruling {
  if (!loop) return undefined;
  if (visits === 0) return notReached({ fetched });
  if (visits > loop.rounds) return endlessLoop(sighting, loop.rounds, loop.fanOut);
  const ended = (but: string): string => `the loop ended after ${plural(visits, 'round')}, but ${but}`;
  const doubt = loop.echoes.map(doubtAbout).findLast(Boolean);
  if (doubt) return leftOpenBy(doubt, 'publisher', ended(`an echo was not answered: ${doubt.message}`));
  if (awaited < sighting.visits.length)
    return inconclusive(
      'timeout',
      ended('the node had stopped waiting for the canary, so a timeout may have ended it'),
    );
  if (loop.visitsAfter > 0) return null;
  return inconclusive(
    'canary-not-reached',
    ended('the next query was not forwarded either, so a limit may have ended it'),
  );
}
