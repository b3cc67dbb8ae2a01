import { listAt, textAt } from '../../../../base/values.js';
import type { Collection, Subject } from '../../../../engine/facts.js';
import { type Problem, unobserved } from '../../../../model/problems.js';
import { askedProblem, type CanaryPeer, canarySubject, needsWrites, unaskedProblem } from '../../../kit/canary.js';
import { echoing, type Loop, loopNote, loopProblem } from '../../../kit/canary-loop.js';
import type { Collecting } from '../../../kit/protocol.js';
import { WELL_KNOWN } from '../../document.js';
import type { Query } from '../ask.js';
import type { Mesh } from '../queries.js';
import { didsIn } from '../replies.js';
import { mergeProblem, probeMerging } from './merging.js';
import { probeMischief } from './mischief.js';
import { Prober } from './prober.js';
import { meshResident, queryIn } from './resident.js';

interface Probed {
  collection: Collection;
  notes: string[];
}

/** The audit has fetched the canary's document as it does any peer's, which shows whether the URL leads here. */
function doubtAboutReach({ mesh, canary, agent }: Prober): string | undefined {
  const fetched = mesh.peers.find(({ url }) => url === canary.url + WELL_KNOWN);
  if (listAt(fetched?.document?.value, 'agents').some((entry) => textAt(entry, 'did') === agent.did)) return undefined;
  const why = fetched?.problem?.message ?? 'something else answers there';
  return `${canary.url} does not lead to it from here either: ${why}`;
}

const LOOP_WORDS = /loop|cycl|hop|depth|deep|ttl|visit|seen|already|duplicate|repeat|forward/i;

/** A 400 may be for a signature or a member that is meant for the peer alone, and then shows no loop guard. */
async function doubtAboutRefusal({ echoes }: Loop): Promise<Problem | null> {
  const replies = (await Promise.all(echoes)).flatMap(({ response }) => response ?? []);
  const isUnexplained = replies.every(
    ({ status, body }) => [400, 422].includes(status) && !LOOP_WORDS.test(body.toString()),
  );
  if (!isUnexplained) return null;
  return unobserved('echo-refused', `the first echo got ${replies[0]?.status}, with no word of a loop, hops or depth`);
}

async function probeDepth(prober: Prober, fanOut: number): Promise<{ subject: Subject; notes: string[] }> {
  const { mesh, canary, observer } = prober;
  const { finalUrl } = mesh.first.fetched;
  const url = new URL(finalUrl).origin === new URL(mesh.url).origin ? finalUrl : mesh.url;
  const settings = { tag: prober.tagOf('loop'), rounds: canary.rounds, reply: prober.replyWith([prober.agent]) };
  const loop = echoing(observer.io, settings, (search, { body }) => ({
    method: 'POST',
    url: new URL(search, url).href,
    body,
  }));
  const open = await prober.open('loop', {
    ...loop.role,
    claims: (visit) => visit.method === 'POST' && loop.role.claims(visit),
  });
  await open.settle();
  const after = await prober.run('after-loop');
  const probe = await open.close();
  const bounded = (await loopProblem(loop, probe, fanOut, after)) ?? (await doubtAboutRefusal(loop));
  const subject = canarySubject('loop', probe, { bounded }, mesh.document);
  return { subject, notes: bounded ? [] : [loopNote(probe.sighting, fanOut)] };
}

/** For a node that reads documents. A fetch that adds nothing to the reply may be a routine refresh. */
async function probeLocalReading(prober: Prober): Promise<Subject> {
  const { mesh, canary, observer, agent } = prober;
  const resident = meshResident(canary.url, observer.io);
  const local = await prober.run('local', {
    query: { federate: false },
    claims: ({ method, path }) => method === 'GET' && path.split('?')[0] === WELL_KNOWN,
    respond: (visit) => resident(visit) ?? prober.replyWith([]),
  });
  const mayBeRefresh = local.sighting.count > 0 && !didsIn(local).includes(agent.did);
  return canarySubject('local', local, { unasked: mayBeRefresh ? undefined : unaskedProblem(local) }, mesh.document);
}

/** The canary is down between runs, so a node that does federate may have reason to pass it over. */
function passedOver(): Problem {
  const advice = 'a node that marked it as down, or read its document, before the run needs a reset';
  return unobserved('canary-passed-over', `the node asks other peers, but did not ask the canary; ${advice}`);
}

/** `federates` is whether other peers' agents were seen in the node's replies. */
async function probe(prober: Prober, federates: boolean, mayWrite: boolean): Promise<Probed> {
  const { mesh, canary } = prober;
  if (!mesh.peers.some(({ url }) => url === canary.url + WELL_KNOWN)) {
    const advice = `add "${canary.url}${WELL_KNOWN}" to "federation.peers" in ${mesh.fetched.url}`;
    const gap = unobserved('canary-not-listed', `the node does not list the canary as a peer; ${advice}`);
    return { collection: { subjects: [], gap }, notes: [] };
  }
  const plain = await prober.run('plain');
  if (plain.sighting.count === 0 && !plain.sighting.unrecorded && didsIn(plain).includes(prober.agent.did)) {
    // Only the canary's document, which is new in each run, can have told the node of that agent.
    const subjects = [
      canarySubject('plain', plain, { asked: null, merged: null }, mesh.document),
      await probeLocalReading(prober),
    ];
    return {
      collection: { subjects },
      notes: ["canary: the node reads its peers' documents, and forwards no queries"],
    };
  }
  const silence = askedProblem(plain, doubtAboutReach(prober));
  const asked = federates && silence?.outcome === 'fail' ? passedOver() : silence;
  if (asked) return { collection: { subjects: [canarySubject('plain', plain, { asked }, mesh.document)] }, notes: [] };

  // Open until the end, so that a node which forwards after it has answered is seen too.
  const open = await prober.open('local', { query: { federate: false }, respond: () => prober.replyWith([]) });
  // The canary offers nothing to this query, so its agent can only be one that the registry has kept.
  const keepsAgents = didsIn(open.answer).includes(prober.agent.did);
  const withheld = keepsAgents && !mayWrite ? needsWrites('the registry keeps the agents of its peers') : undefined;
  const merging = await probeMerging(prober, withheld);
  const depth = await probeDepth(prober, plain.sighting.count);
  const mischief = await probeMischief(prober, withheld);
  const local = await open.close();
  const subjects = [
    canarySubject('plain', plain, { asked, merged: mergeProblem(plain, prober) }, mesh.document),
    canarySubject('local', local, { unasked: unaskedProblem(local) }, mesh.document),
    ...merging,
    depth.subject,
    ...mischief.subjects,
  ];
  const kept = keepsAgents ? [`canary: the registry keeps its peers' agents; remove those of ${canary.url}`] : [];
  return { collection: { subjects }, notes: [...depth.notes, ...mischief.notes, ...kept] };
}

/** Has the canary answer the ordinary queries as a peer with no match. The function that is returned runs its probes. */
export function enlist(
  { observer, run }: Collecting,
  canary: CanaryPeer,
  mesh: Mesh,
  queries: Query[],
): (federates: boolean) => Promise<Probed> {
  const prober = new Prober(mesh, canary, observer);
  const bystander = canary.watch('duadp queries', {
    claims: (visit) => queries.some(({ capability }) => capability === textAt(queryIn(visit), 'capability')),
    respond: () => prober.replyWith([]),
  });
  return async (federates) => {
    await bystander.close();
    return probe(prober, federates, run.optIns.includes('allow-writes'));
  };
}
