import { quote } from '../../../base/secrets.js';
import { plural, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { matchesPattern } from '../../../engine/selection.js';
import { type CanaryReply, jsonReply } from '../../../model/canary.js';
import { fault, leftOpenBy, type Problem } from '../../../model/problems.js';
import type { Run } from '../../../model/report.js';
import { canarySubject, needsWrites, notReached, survivalProblem, withheldProbe } from '../../kit/canary.js';
import type { Endpoint } from '../manifest.js';
import { isHealthy, type Standing, standingOf } from './listing.js';
import type { Search, Searcher } from './searcher.js';

/** The specification suggests 5 seconds, and HTTP clients often default to 30. */
const DEFAULT_WAIT = 35;
/** It suggests 3. */
const MOST_FAILURES = 10;

const FAILURE = jsonReply({ error: 'A planned fault.', code: 'planned' }, 500);
const BROKEN_JSON: CanaryReply = { status: 200, body: '{"data": [' };
const NO_LIST = jsonReply({ note: 'A planned fault.' });

/** The mildest fault, and what the node made of it. */
interface FirstFailure {
  search: Search;
  /** How the node listed the canary after it, if no longer as healthy. */
  demotion?: Standing;
  /** The next search did not come to the canary. */
  isDropped: boolean;
}

function isSelected(check: string, { only, skip }: Run): boolean {
  const names = (patterns: string[]): boolean =>
    patterns.some((pattern) => matchesPattern(`duadp-node.canary.${check}`, pattern));
  return (only.length === 0 || names(only)) && !names(skip);
}

const isDown = ({ fetched, peer }: Standing): boolean => !!fetched.document && !isHealthy(peer);

/** A sound answer follows, which takes the failure off the canary's record. */
async function failOnce(searcher: Searcher, federation: Endpoint): Promise<FirstFailure> {
  const search = await searcher.run('first-failure', { respond: () => FAILURE });
  if (search.sighting.count === 0) return { search, isDropped: false };
  const standing = await standingOf(searcher.canary.url, federation, searcher.observer);
  const next = await searcher.run('after-first-failure');
  const isDropped = next.sighting.count === 0 && !next.problem;
  return { search, demotion: isDown(standing) ? standing : undefined, isDropped };
}

/** The reference node drops a peer for broken JSON. So a node that is as quick to judge gets JSON with no list. */
async function probeSurvival(searcher: Searcher, { search, demotion, isDropped }: FirstFailure): Promise<Subject[]> {
  const subjectOf = (role: string, probe: Search, does: string): Subject =>
    canarySubject(
      role,
      probe,
      { survived: survivalProblem(probe, does, probe.problem) },
      searcher.list.endpoint.subject,
    );
  const failing = subjectOf('failing', search, 'answers 500');
  if (isDropped) return [failing];
  const [name, does, reply] = demotion
    ? ['no-list', 'answers with no list', NO_LIST]
    : ['not-json', 'answers with broken JSON', BROKEN_JSON];
  const malformed = await searcher.run(name, { respond: () => reply });
  await searcher.run(`after-${name}`);
  return [failing, subjectOf('malformed', malformed, does)];
}

/** An error that the node makes itself shows that it did stop waiting. A gateway's does not. */
function timeoutProblem(search: Search, wait: number): Problem | null {
  if (search.sighting.count === 0) {
    const missed = notReached(search);
    const advice = 'to try the silence alone, use --allow-writes --only duadp-node.canary.peer-timeout';
    return { ...missed, message: `${missed.message}; ${advice}` };
  }
  const { problem } = search.fetched;
  if (problem?.reason !== 'timeout') return problem?.outcome === 'inconclusive' ? problem : null;
  return fault('reply-held', `a silent peer held a federated search for all of ${wait} s (--canary-wait)`);
}

interface Tripped {
  /** The first search that did not come to the canary, or else the last that was sent. */
  search: Search;
  failures: number;
}

/** `earlier` failures have come with no sound answer since. */
async function keepFailing(searcher: Searcher, earlier: number): Promise<Tripped> {
  let sent = 0;
  let search: Search;
  do search = await searcher.run(`failure ${sent + 1}`, { respond: () => FAILURE });
  while (search.sighting.count > 0 && ++sent <= MOST_FAILURES);
  return { search, failures: earlier + Math.min(sent, MOST_FAILURES) };
}

const after = (failures: number): string => `after ${plural(failures, 'failure')} in a row`;

function breakerProblem({ search, failures }: Tripped, standing: Standing): Problem | null {
  if (failures === 0) return notReached(search);
  if (search.sighting.count > 0) return fault('still-asked', `${after(failures)}, the canary is still asked`);
  const unseen = search.problem ?? standing.fetched.problem;
  if (unseen) return leftOpenBy(unseen, 'publisher', `${after(failures)}, ${unseen.message}`);
  if (isDown(standing)) return null;
  return fault('still-healthy', `${after(failures)}, the canary is left alone but listed as healthy`);
}

function demotionNotes(standing: Standing, failures: number): string[] {
  if (!isDown(standing)) return [];
  const status = textAt(standing.peer, 'status') === 'unreachable' ? 'unreachable' : 'degraded';
  const when = failures > 0 ? after(failures) : 'during the run';
  return [`canary: ${status} ${when}; make it healthy again before the next run`];
}

/**
 * The canary fails in ways that grow worse, so that one which makes the node drop it hides no other. Without
 * `--allow-writes` it never fails twice in a row, and is not silent to a node that one failure has already moved.
 */
export async function probeFaults(
  searcher: Searcher,
  federation: Endpoint,
  run: Run,
): Promise<{ subjects: Subject[]; notes: string[] }> {
  const { canary, list, observer } = searcher;
  const mayWrite = run.optIns.includes('allow-writes');
  const tripsBreaker = mayWrite && isSelected('circuit-breaker', run);
  const survives = isSelected('faulty-peer', run);
  const first = survives || !mayWrite || tripsBreaker ? await failOnce(searcher, federation) : undefined;
  const subjects = first && survives ? await probeSurvival(searcher, first) : [];
  let failures = first?.isDropped ? 1 : 0;

  if (!mayWrite && (first?.demotion || first?.isDropped)) {
    const withheld = needsWrites('one failure changes how the node treats the canary, so a silence may do so for good');
    subjects.push(withheldProbe('slow', { timed: withheld }, list.endpoint.subject));
  } else if (isSelected('peer-timeout', run)) {
    const wait = canary.wait ?? DEFAULT_WAIT;
    const slow = await searcher.run('slow', { respond: () => 'silence', timeout: wait });
    subjects.push(canarySubject('slow', slow, { timed: timeoutProblem(slow, wait) }, list.endpoint.subject));
    if (slow.sighting.count > 0) failures = 1;
  }

  // The silence is the first of the failures that trip the breaker, since a node may drop the canary for either.
  const askedWhileDown = first?.demotion && !first.isDropped ? first : undefined;
  const tripped = tripsBreaker && !askedWhileDown ? await keepFailing(searcher, failures) : undefined;
  if (!tripped && (await searcher.run('after-slow')).sighting.count > 0) failures = 0;
  const standing = await standingOf(canary.url, federation, observer);

  const breaker = (search: Search, shownIn: Standing, degraded: Problem | null): void => {
    const subject = canarySubject('breaker', search, { degraded }, federation.subject);
    subjects.push({ ...subject, evidence: [...(subject.evidence ?? []), ...shownIn.fetched.evidence] });
  };
  if (tripped) breaker(tripped.search, standing, breakerProblem(tripped, standing));
  else if (tripsBreaker && askedWhileDown?.demotion) {
    const { search, demotion } = askedWhileDown;
    const message = `after 1 failure the canary is listed as ${quote(textAt(demotion.peer, 'status'))}, but is still asked`;
    breaker(search, demotion, fault('still-asked', message));
  } else {
    const degraded = needsWrites('it leaves the canary degraded at the node');
    subjects.push(withheldProbe('breaker', { degraded }, federation.subject));
  }
  return { subjects, notes: demotionNotes(standing, tripped?.failures ?? failures) };
}
