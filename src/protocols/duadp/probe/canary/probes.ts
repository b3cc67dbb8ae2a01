import { grouped, listAt, textAt } from '../../../../base/values.js';
import { type CanaryReply, jsonReply, type Role } from '../../../../model/canary.js';
import { inconclusive } from '../../../../model/problems.js';
import { type CanaryPeer, outOfReach } from '../../../kit/canary.js';
import type { Collecting } from '../../../kit/protocol.js';
import { WELL_KNOWN } from '../../document.js';
import type { Query } from '../../query.js';
import { asksMeshPeer, endsMeshLoop } from '../../rules/canary.js';
import type { Mesh } from '../queries.js';
import { MeshProber } from './prober.js';
import { asksForDocument, capabilityOf, documentListing, queryIn } from './resident.js';

/** Some 8 MiB of agents that match. */
const OVERSIZED_AGENTS = 30_000;
const BROKEN_JSON = '{"agents": [{"name": "canary", ';

/** Why, without `--allow-writes`, the canary may hand out neither a false claim nor a crowd of agents. */
const KEEPS_AGENTS = 'the registry keeps the agents of its peers';

/** The canary returns one of the node's own agents, as any peer does that the node's agents have spread to. */
async function probeMirror(prober: MeshProber): Promise<void> {
  const { query, results = [] } = prober.mesh.first;
  const offered = textAt(results[0], 'did');
  if (offered === undefined || results.length >= query.max_results - 2) return;
  const role: Role = {
    claims: (visit) => textAt(queryIn(visit), 'capability') === query.capability,
    respond: () => prober.replyWith([results[0]]),
  };
  // No other query has this maximum, so no cache can answer it.
  const request = { offered, query: { ...query, federate: true, max_results: query.max_results - 1 } };
  prober.record({ ...(await prober.run('mirror', role, request)), conduct: 'duplicating' });
}

async function probeBoast(prober: MeshProber): Promise<void> {
  const did = `${prober.agent.did}-boaster`;
  const boaster = { ...prober.agent, name: 'boaster', did, trust: { level: 'audited', identity: did } };
  const request = { offered: did, query: { trust_minimum: 'audited' } };
  const boast = await prober.run('boast', { respond: () => prober.replyWith([boaster]) }, request);
  prober.record({ ...boast, conduct: 'boastful' });
}

function crowdOf({ agent, observer }: MeshProber): object[] {
  const match = { ...agent, capabilities: [capabilityOf('oversized', observer.io)] };
  return Array.from({ length: OVERSIZED_AGENTS }, (_, index) => ({ ...match, did: `${agent.did}-${index}` }));
}

async function probeFaults(prober: MeshProber, mayPollute: boolean): Promise<void> {
  const strays = [null, 42, { did: 7, capabilities: null }];
  const crowd = `${grouped(OVERSIZED_AGENTS)} agents`;
  const faults = [
    ['failing', 'failing', 'answers 500', () => jsonReply({ error: 'A planned fault.' }, 500)],
    ['not-json', 'malformed', 'answers with broken JSON', () => ({ status: 200, body: BROKEN_JSON })],
    ['not-agents', 'malformed', 'answers with results that are not agents', () => prober.replyWith(strays)],
    ['oversized', 'oversized', `answers with ${crowd}`, () => prober.replyWith(crowdOf(prober))],
    ['slow', 'slow', 'does not answer', (): CanaryReply => 'silence'],
  ] as const;
  let droppedAfter: string | undefined;
  for (const [name, role, mischief, reply] of faults) {
    if (name === 'oversized' && !mayPollute) {
      prober.withhold({ role, conduct: 'faulty', risk: KEEPS_AGENTS });
      continue;
    }
    const options = { maxBytes: 2 ** 20, timeout: name === 'slow' ? prober.canary.wait : undefined };
    let made: CanaryReply | undefined;
    const probe = await prober.run(name, { respond: () => (made ??= reply()) }, { options });
    prober.record({ ...probe, role, conduct: 'faulty', mischief });
    // A sound answer follows each fault, so that no circuit breaker is left counting.
    const next = await prober.run(`after-${name}`);
    if (next.visits > 0) droppedAfter = undefined;
    else if (probe.visits > 0 && !next.problem) droppedAfter = mischief;
  }
  if (!droppedAfter) return;
  prober.notes.push(`canary: the registry stops asking a peer that once ${droppedAfter}; reset it before the next run`);
}

/** For a node that reads its peers' documents, a fetch of the canary's is what counts as a visit. */
async function probeLocalReading(prober: MeshProber): Promise<void> {
  const role: Role = { claims: asksForDocument, respond: () => documentListing(prober.agent) };
  prober.recordLocal({ ...(await prober.run('local', role, { query: { federate: false } })), readsDocuments: true });
  prober.notes.push("canary: the node reads its peers' documents, and forwards no queries");
}

async function probeForwarding(prober: MeshProber, fanOut: number, mayWrite: boolean): Promise<void> {
  const { agent, canary } = prober;
  // Open until the end, so that a node which forwards after it has answered is seen too.
  const local = await prober.open('local', { respond: () => prober.replyWith([]) }, { query: { federate: false } });
  // The canary offers nothing to this query, so its agent can only be one that the registry has kept.
  const keepsAgents = local.reply.listed > 0;
  const mayPollute = mayWrite || !keepsAgents;
  await probeMirror(prober);
  const repeat = await prober.run('repeat', { respond: () => prober.replyWith([agent, agent]) });
  prober.record({ ...repeat, conduct: 'duplicating' });
  if (mayPollute) await probeBoast(prober);
  else prober.withhold({ role: 'boast', conduct: 'boastful', risk: KEEPS_AGENTS });
  await prober.probeLoop(fanOut, endsMeshLoop);
  await probeFaults(prober, mayPollute);
  prober.recordLocal(await local.close());
  if (keepsAgents) prober.notes.push(`canary: the registry keeps its peers' agents; remove those of ${canary.url}`);
}

async function probe(prober: MeshProber, federates: boolean, mayWrite: boolean): Promise<MeshProber['collection']> {
  const { mesh, canary, agent } = prober;
  const peer = mesh.peers.find(({ url }) => url === canary.url + WELL_KNOWN);
  if (!peer) {
    const advice = `add "${canary.url}${WELL_KNOWN}" to "federation.peers" in ${mesh.fetched.url}`;
    const gap = inconclusive('canary-not-listed', `the node does not list the canary as a peer; ${advice}`);
    return { subjects: [], gap };
  }
  // The audit has fetched the canary's document as it does any peer's, which shows whether the URL leads here.
  const isInReach = listAt(peer.document?.value, 'agents').some((entry) => textAt(entry, 'did') === agent.did);
  const doubt = isInReach ? undefined : outOfReach(canary, peer.problem);
  const plain = { ...(await prober.run('plain')), federates, outOfReach: doubt };
  // Only the canary's document, which is new in each run, can have told the node of an agent that it did not ask for.
  if (plain.visits === 0 && !plain.sighting.unrecorded && plain.listed > 0) plain.readsDocuments = true;
  prober.record(plain);
  if (plain.readsDocuments) await probeLocalReading(prober);
  else if (!asksMeshPeer(plain)) await probeForwarding(prober, plain.visits, mayWrite);
  return prober.collection;
}

/** Has the canary answer the ordinary queries as a peer with no match. The function that is returned runs its probes. */
export function enlist(
  { observer, run }: Collecting,
  canary: CanaryPeer,
  mesh: Mesh,
  queries: Query[],
): (federates: boolean) => Promise<Pick<MeshProber, 'collection' | 'notes'>> {
  const prober = new MeshProber(mesh, canary, observer);
  const bystander = canary.watch('duadp queries', {
    claims: (visit) => queries.some(({ capability }) => capability === textAt(queryIn(visit), 'capability')),
    respond: () => prober.replyWith([]),
  });
  return async (federates) => {
    await bystander.close();
    return { collection: await probe(prober, federates, run.optIns.includes('allow-writes')), notes: prober.notes };
  };
}
