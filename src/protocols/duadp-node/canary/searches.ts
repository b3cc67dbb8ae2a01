import type { Collection, Subject } from '../../../engine/facts.js';
import { jsonReply } from '../../../evidence/canary.js';
import { fault, leftOpenBy, type Problem } from '../../../observe/problems.js';
import { listAt, plural, textAt } from '../../../values.js';
import { askedProblem, canarySubject, notReached, survivalProblem, unaskedProblem } from '../../common/canary.js';
import { echoing, loopNote, loopProblem } from '../../common/canary-loop.js';
import type { Endpoint } from '../manifest.js';
import { standingOf } from './listing.js';
import type { Search, Searcher } from './searcher.js';

/** The specification suggests 5 seconds, and HTTP clients often default to 30. */
const DEFAULT_WAIT = 35;
/** It suggests 3. */
const MOST_FAILURES = 10;

const FAILURE = jsonReply({ error: 'A planned fault.', code: 'planned' }, 500);

function mergeStages(search: Search, nodeId: string): Record<string, Problem | null> {
  if (search.problem) return { merged: search.problem };
  if (search.found === 0) {
    return { merged: fault('results-dropped', "the canary was asked, but its resource is not in the node's reply") };
  }
  const sources = listAt(search.fetched.document?.value, 'meta', 'sources');
  const unnamed = fault('source-missing', '"meta.sources" does not name the canary', { expected: nodeId });
  return { merged: null, attributed: sources.some((one) => textAt(one, 'node_id') === nodeId) ? null : unnamed };
}

/** An error that the node makes itself shows that it did stop waiting. A gateway's does not. */
function timeoutProblem(search: Search, wait: number): Problem | null {
  if (search.sighting.count === 0) return notReached(search);
  const { problem } = search.fetched;
  if (problem?.reason !== 'timeout') return problem?.outcome === 'inconclusive' ? problem : null;
  return fault('reply-held', `a silent peer held a federated search for all of ${wait} s (--canary-wait)`);
}

async function probeDepth(searcher: Searcher, fanOut: number): Promise<{ subject: Subject; notes: string[] }> {
  const { canary, observer, list } = searcher;
  const settings = { tag: searcher.tagOf('loop'), rounds: canary.rounds, reply: searcher.hit('loop') };
  const loop = echoing(observer.io, settings, (search) => ({
    method: 'GET',
    url: new URL(search, list.endpoint.url).href,
  }));
  const open = await searcher.open('loop', loop.role);
  await open.settle();
  const after = await searcher.run('after-loop');
  const probe = await open.close();
  const bounded = await loopProblem(loop, probe, fanOut, after);
  const subject = canarySubject('loop', probe, { bounded }, list.endpoint.subject);
  return { subject, notes: bounded ? [] : [loopNote(probe.sighting, fanOut)] };
}

/** Last of all, since the node then leaves the canary alone. */
async function probeBreaker(searcher: Searcher, federation: Endpoint): Promise<{ subject: Subject; notes: string[] }> {
  let failures = 0;
  let search: Search;
  do search = await searcher.run(`failure ${failures + 1}`, { respond: () => FAILURE });
  while (search.sighting.count > 0 && ++failures <= MOST_FAILURES);
  const { fetched, peer } = await standingOf(searcher.canary.url, federation, searcher.observer);
  const isDegraded = !!fetched.document && textAt(peer, 'status') !== 'healthy';
  const after = `after ${plural(Math.min(failures, MOST_FAILURES), 'failure')} in a row`;

  const problem = (): Problem | null => {
    if (failures === 0) return notReached(search);
    if (search.sighting.count > 0) return fault('still-asked', `${after}, the canary is still asked`);
    const unseen = search.problem ?? fetched.problem;
    if (unseen) return leftOpenBy(unseen, 'publisher', `${after}, ${unseen.message}`);
    return isDegraded ? null : fault('still-healthy', `${after}, the canary is left alone but listed as healthy`);
  };
  const subject = canarySubject('breaker', search, { degraded: problem() }, federation.subject);
  subject.evidence?.push(...fetched.evidence);
  const notes = isDegraded ? [`canary: degraded ${after}; make it healthy again before the next run`] : [];
  return { subject, notes };
}

export async function probeSearches(
  searcher: Searcher,
  federation: Endpoint,
  { doubt, tripsBreaker }: { doubt?: string; tripsBreaker: boolean },
): Promise<{ collection: Collection; notes: string[] }> {
  const parent = searcher.list.endpoint.subject;
  const plain = await searcher.run('plain');
  const asked = askedProblem(plain, doubt);
  if (asked?.outcome === 'inconclusive') return { collection: { subjects: [], gap: asked }, notes: [] };
  if (asked) return { collection: { subjects: [canarySubject('plain', plain, { asked }, parent)] }, notes: [] };

  const open = await searcher.open('local', { federated: false });
  const repeat = await searcher.run('repeat', { respond: () => searcher.hit('repeat', 2) });
  const twice = fault('duplicate', 'a resource that the canary returned twice is in the reply twice');
  // A sound answer follows each fault, which keeps the circuit breaker closed until its turn.
  const wait = searcher.canary.wait ?? DEFAULT_WAIT;
  const slow = await searcher.run('slow', { respond: () => 'silence', timeout: wait });
  await searcher.run('after-slow');
  // The loop can use up a rate limit, so it follows the one probe that a `must` rests on.
  const depth = await probeDepth(searcher, plain.sighting.count);
  const failing = await searcher.run('failing', { respond: () => FAILURE });
  await searcher.run('after-failing');
  const garbled = await searcher.run('not-json', { respond: () => ({ status: 200, body: '{"data": [' }) });
  await searcher.run('after-not-json');
  const local = await open.close();
  const breaker = tripsBreaker ? await probeBreaker(searcher, federation) : undefined;

  const subjects = [
    canarySubject('plain', plain, { asked, ...mergeStages(plain, searcher.identity.node_id) }, parent),
    canarySubject('local', local, { unasked: unaskedProblem(local) }, parent),
    canarySubject('repeat', repeat, { once: repeat.found > 1 ? twice : repeat.found ? null : undefined }, parent),
    depth.subject,
    canarySubject('slow', slow, { timed: timeoutProblem(slow, wait) }, parent),
    canarySubject('failing', failing, { survived: survivalProblem(failing, 'answers 500', failing.problem) }, parent),
    canarySubject(
      'malformed',
      garbled,
      { survived: survivalProblem(garbled, 'answers with broken JSON', garbled.problem) },
      parent,
    ),
    ...(breaker ? [breaker.subject] : []),
  ];
  return { collection: { subjects }, notes: [...depth.notes, ...(breaker?.notes ?? [])] };
}
