import { isObject, listAt, textAt } from '../../../base/values.js';
import type { Collection, Subject } from '../../../engine/facts.js';
import type { CanaryReply } from '../../../model/canary.js';
import { fault, leftOpenBy, type Problem } from '../../../model/problems.js';
import type { Run } from '../../../model/report.js';
import { askedProblem, canarySubject, notReached, unaskedProblem } from '../../kit/canary.js';
import { echoing, loopNote, loopProblem } from '../../kit/canary-loop.js';
import { FEDERATED_LIMIT, limitProblem, relayProblem } from '../federated-search.js';
import type { Endpoint } from '../manifest.js';
import { Drafts, withMetadata } from '../probe/writes/drafts.js';
import { probeFaults } from './faults.js';
import { listReply } from './resident.js';
import type { Search, Searcher } from './searcher.js';

function doubtAbout(search: Search): Problem | undefined {
  if (search.sighting.count === 0) return notReached(search);
  return search.problem && leftOpenBy(search.problem, 'publisher');
}

function mergeStages(search: Search, nodeId: string): Record<string, Problem | null> {
  if (search.problem) return { merged: search.problem };
  if (search.found.length === 0) {
    return { merged: fault('results-dropped', "the canary was asked, but its resource is not in the node's reply") };
  }
  const sources = listAt(search.fetched.document?.value, 'meta', 'sources');
  const unnamed = fault('source-missing', '"meta.sources" does not name the canary', { expected: nodeId });
  return { merged: null, attributed: sources.some((one) => textAt(one, 'node_id') === nodeId) ? null : unnamed };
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

/** The resource is signed, with a whole identity, so that a node which verifies what it relays has no cause to drop it. */
async function probeSigned(searcher: Searcher): Promise<Subject> {
  const { observer, canary, list } = searcher;
  const drafts = new Drafts(observer.io, new URL(canary.url).hostname, list.type, canary.url);
  const draft = drafts.named('relayed', searcher.tagOf('signed'));
  const signed = drafts.signed(withMetadata(draft, { uri: draft.identity.gaid, trust_tier: 'signed' }));
  const search = await searcher.run('signed', { respond: () => listReply([signed], searcher.identity) });
  const [relayed] = search.found;
  const intact = isObject(relayed) ? relayProblem(signed, relayed) : doubtAbout(search);
  return canarySubject('signed', search, { intact }, list.endpoint.subject);
}

/** The canary has more matches than the page holds, as the node and its peers together may have. */
async function probeLimit(searcher: Searcher): Promise<Subject> {
  const matches = Array.from({ length: FEDERATED_LIMIT + 1 }, (_, index) => searcher.match('limit', `-${index}`));
  const respond = (): CanaryReply => listReply(matches, searcher.identity);
  const search = await searcher.run('limit', { query: { limit: FEDERATED_LIMIT }, respond });
  const limited = doubtAbout(search) ?? limitProblem(listAt(search.fetched.document?.value, 'data').length);
  return canarySubject('limit', search, { limited }, searcher.list.endpoint.subject);
}

/** The canary's faults come last, since a node may stop asking it after any one of them. */
export async function probeSearches(
  searcher: Searcher,
  federation: Endpoint,
  { doubt, run }: { doubt?: string; run: Run },
): Promise<{ collection: Collection; notes: string[] }> {
  const parent = searcher.list.endpoint.subject;
  const plain = await searcher.run('plain');
  const asked = askedProblem(plain, doubt);
  if (asked?.outcome === 'inconclusive') return { collection: { subjects: [], gap: asked }, notes: [] };
  if (asked) return { collection: { subjects: [canarySubject('plain', plain, { asked }, parent)] }, notes: [] };

  const open = await searcher.open('local', { federated: false });
  const repeat = await searcher.run('repeat', { respond: () => searcher.hit('repeat', 2) });
  const twice = fault('duplicate', 'a resource that the canary returned twice is in the reply twice');
  const once = repeat.found.length > 1 ? twice : repeat.found.length > 0 ? null : undefined;
  const merging = [await probeSigned(searcher), await probeLimit(searcher)];
  const depth = await probeDepth(searcher, plain.sighting.count);
  const faults = await probeFaults(searcher, federation, run);
  const local = await open.close();

  const subjects = [
    canarySubject('plain', plain, { asked, ...mergeStages(plain, searcher.identity.node_id) }, parent),
    canarySubject('local', local, { unasked: unaskedProblem(local) }, parent),
    canarySubject('repeat', repeat, { once }, parent),
    ...merging,
    depth.subject,
    ...faults.subjects,
  ];
  return { collection: { subjects }, notes: [...depth.notes, ...faults.notes] };
}
