import { quote } from '../../../../base/secrets.js';
import { member, textAt } from '../../../../base/values.js';
import type { Subject } from '../../../../engine/facts.js';
import { fault, type Problem, unobserved } from '../../../../model/problems.js';
import { readTier } from '../../../../model/tiers.js';
import { canarySubject, notReached, withheldProbe } from '../../../kit/canary.js';
import { didsIn } from '../replies.js';
import type { MeshProbe, Prober } from './prober.js';
import { queryIn } from './resident.js';

function timesListed(probe: MeshProbe, did: string): number {
  return didsIn(probe).filter((listed) => listed === did).length;
}

/** Why a probe's results say nothing of how the node merges. */
function doubtAbout(probe: MeshProbe): Problem | undefined {
  if (probe.sighting.count === 0) return notReached(probe);
  if (probe.problem) return unobserved('no-answer', `the federated query got no answer: ${probe.problem.message}`);
  const gaveUp = probe.sighting.visits.every(({ abandoned }) => abandoned);
  return gaveUp ? unobserved('timeout', 'the node hung up before the canary could answer') : undefined;
}

export function mergeProblem(probe: MeshProbe, { agent, mesh }: Prober): Problem | null {
  if (timesListed(probe, agent.did) > 0) return null;
  const doubt = doubtAbout(probe);
  if (doubt) return doubt;
  const message = "the canary was asked, but its agent is not in the node's reply";
  if (didsIn(probe).length >= probe.query.max_results)
    return unobserved('crowded-out', `${message}, which is full of other results`);
  const level = readTier(member(mesh.document.value, 'federation', 'trust_level')) ?? 'self-declared';
  if (level === 'self-declared') return fault('results-dropped', message, { expected: agent.did });
  const advice = `it is self-declared, so set "federation.trust_level" to self-declared in staging, from ${level}`;
  return unobserved('below-trust-level', `${message}; ${advice}`);
}

/** Undefined when the node left the agent out, which shows nothing. */
function repeatProblem(probe: MeshProbe, did: string): Problem | null | undefined {
  const times = timesListed(probe, did);
  if (times > 1) return fault('duplicate', `${quote(did)} is in the reply ${times} times`);
  return times === 1 && !doubtAbout(probe) ? null : undefined;
}

/** The canary returns one of the node's own agents, as any peer does that the node's agents have spread to. */
async function probeMirror(prober: Prober): Promise<Subject[]> {
  const { query, results = [] } = prober.mesh.first;
  const did = textAt(results[0], 'did');
  if (did === undefined || results.length >= query.max_results - 2) return [];
  const probe = await prober.run('mirror', {
    // No other query has this maximum, so no cache can answer it.
    query: { ...query, federate: true, max_results: query.max_results - 1 },
    claims: (visit) => textAt(queryIn(visit), 'capability') === query.capability,
    respond: () => prober.replyWith([results[0]]),
  });
  return [canarySubject('mirror', probe, { once: repeatProblem(probe, did) }, prober.mesh.document)];
}

async function probeBoast(prober: Prober): Promise<Subject> {
  const { agent, mesh } = prober;
  const did = `${agent.did}-boaster`;
  const boaster = { ...agent, name: 'boaster', did, trust: { level: 'audited', identity: did } };
  const boast = await prober.run('boast', {
    query: { trust_minimum: 'audited' },
    respond: () => prober.replyWith([boaster]),
  });
  const passedOn = fault('claim-passed-on', 'an agent that claims audited, with no attestation or badge, was returned');
  const withheld = timesListed(boast, did) > 0 ? passedOn : (doubtAbout(boast) ?? null);
  return canarySubject('boast', boast, { withheld }, mesh.document);
}

/** `withheld` is why the canary may not hand out an agent with a false claim. */
export async function probeMerging(prober: Prober, withheld: Problem | undefined): Promise<Subject[]> {
  const { agent, mesh } = prober;
  const mirror = await probeMirror(prober);
  const repeat = await prober.run('repeat', { respond: () => prober.replyWith([agent, agent]) });
  return [
    ...mirror,
    canarySubject('repeat', repeat, { once: repeatProblem(repeat, agent.did) }, mesh.document),
    withheld ? withheldProbe('boast', { withheld }, mesh.document) : await probeBoast(prober),
  ];
}
