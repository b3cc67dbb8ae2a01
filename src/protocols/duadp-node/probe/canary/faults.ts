import { textAt } from '../../../../base/values.js';
import { matchesAny } from '../../../../engine/selection.js';
import { type CanaryReply, jsonReply } from '../../../../model/canary.js';
import type { Run } from '../../../../model/report.js';
import { afterFailures, isDown, type PeerStanding, type Search } from '../../rules/canary.js';
import { type Searcher, standingOf } from './searcher.js';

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
  demotion?: PeerStanding;
  /** The next search did not come to the canary. */
  isDropped: boolean;
}

function isSelected(check: string, { only, skip }: Run): boolean {
  const id = `duadp-node.canary.${check}`;
  return (only.length === 0 || matchesAny(id, only)) && !matchesAny(id, skip);
}

/** A sound answer follows, which takes the failure off the canary's record. */
async function failOnce(searcher: Searcher): Promise<FirstFailure> {
  const search = await searcher.run('first-failure', { respond: () => FAILURE });
  if (search.visits === 0) return { search, isDropped: false };
  const standing = await standingOf(searcher.peering);
  const next = await searcher.run('after-first-failure');
  return { search, demotion: isDown(standing) ? standing : undefined, isDropped: next.visits === 0 && !next.problem };
}

/** The reference node drops a peer for broken JSON. So a node that is as quick to judge gets JSON with no list. */
async function probeSurvival(searcher: Searcher, { search, demotion, isDropped }: FirstFailure): Promise<void> {
  searcher.record({ ...search, role: 'failing', conduct: 'faulty', mischief: 'answers 500' });
  if (isDropped) return;
  const [name, mischief, reply] = demotion
    ? ['no-list', 'answers with no list', NO_LIST]
    : ['not-json', 'answers with broken JSON', BROKEN_JSON];
  const malformed = await searcher.run(name, { respond: () => reply });
  searcher.record({ ...malformed, role: 'malformed', conduct: 'faulty', mischief });
  await searcher.run(`after-${name}`);
}

/** Gives the first search that did not come to the canary, or else the last. `earlier` failures came just before. */
async function keepFailing(searcher: Searcher, earlier: number): Promise<{ search: Search; failures: number }> {
  let sent = 0;
  let search: Search;
  do search = await searcher.run(`failure ${sent + 1}`, { respond: () => FAILURE });
  while (search.visits > 0 && ++sent <= MOST_FAILURES);
  return { search, failures: earlier + Math.min(sent, MOST_FAILURES) };
}

/**
 * The canary fails in ways that grow worse, so that one which makes the node drop it hides no other. Without
 * `--allow-writes` it never fails twice in a row, and is not silent to a node that one failure has already moved.
 */
export async function probeFaults(searcher: Searcher, run: Run): Promise<void> {
  const mayWrite = run.optIns.includes('allow-writes');
  const tripsBreaker = mayWrite && isSelected('circuit-breaker', run);
  const survives = isSelected('faulty-peer', run);
  const first = survives || !mayWrite || tripsBreaker ? await failOnce(searcher) : undefined;
  if (first && survives) await probeSurvival(searcher, first);
  let failures = first?.isDropped ? 1 : 0;

  if (!mayWrite && (first?.demotion || first?.isDropped)) {
    const risk = 'one failure changes how the node treats the canary, so a silence may do so for good';
    searcher.withhold({ role: 'slow', conduct: 'silent', risk });
  } else if (isSelected('peer-timeout', run)) {
    const wait = searcher.canary.wait ?? DEFAULT_WAIT;
    const slow = await searcher.run('slow', { respond: () => 'silence' }, { timeout: wait });
    searcher.record({ ...slow, conduct: 'silent', wait });
    if (slow.visits > 0) failures = 1;
  }

  // The silence is the first of the failures that trip the breaker, since a node may drop the canary for either.
  const askedWhileDown = first?.demotion && !first.isDropped && { ...first, failures: 1, standing: first.demotion };
  const tripped = tripsBreaker && !askedWhileDown ? await keepFailing(searcher, failures) : undefined;
  if (tripped) failures = tripped.failures;
  else if ((await searcher.run('after-slow')).visits > 0) failures = 0;
  const standing = await standingOf(searcher.peering);

  const parent = searcher.peering.federation.subject;
  const part = { role: 'breaker', conduct: 'failing-for-good' } as const;
  const breaker = tripped ? { ...tripped, standing } : tripsBreaker && askedWhileDown;
  if (breaker)
    searcher.record({ ...breaker.search, ...part, breaker }, { parent, evidence: breaker.standing.fetched.evidence });
  else searcher.withhold({ ...part, risk: 'it leaves the canary degraded at the node' }, parent);

  if (!isDown(standing)) return;
  const status = textAt(standing.peer, 'status') === 'unreachable' ? 'unreachable' : 'degraded';
  const when = failures > 0 ? afterFailures(failures) : 'during the run';
  searcher.notes.push(`canary: ${status} ${when}; make it healthy again before the next run`);
}
