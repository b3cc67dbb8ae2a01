import type { Ruling } from '../../../engine/facts.js';
import { fault, inconclusive, type Problem } from '../../../model/problems.js';
import type { Tier } from '../../../model/tiers.js';
import {
  asksPeer,
  type CanaryFact,
  canaryCollection,
  endsLoop,
  notReached,
  type ProbeReply,
  survivesPeer,
} from '../../kit/canary-rules.js';

export interface MeshReply extends ProbeReply {
  /** The DID of the agent that the canary offered. */
  offered: string;
  /** The reply holds as many results as were asked for. */
  isFull: boolean;
  /** The node's `federation.trust_level`. */
  trustLevel: Tier;
  /** Other peers' agents were seen in the node's replies. */
  federates?: boolean;
  /** The node was seen to read its peers' documents, in place of forwarding queries. */
  readsDocuments?: true;
}

type MeshProbe = MeshReply & CanaryFact;

export function asksMeshPeer(probe: MeshProbe): Problem | null {
  const silence = probe.readsDocuments ? null : asksPeer(probe);
  if (!probe.federates || silence?.outcome !== 'fail') return silence;
  // The canary is down between runs, so a node that does federate may have reason to pass it over.
  const advice = 'a node that marked it as down, or read its document, before the run needs a reset';
  return inconclusive('canary-passed-over', `the node asks other peers, but did not ask the canary; ${advice}`);
}

/** Why the absence of the canary's agent says nothing of how the node merges. */
function doubtAbout(probe: MeshProbe): Problem | null {
  if (probe.visits === 0) return notReached(probe);
  if (probe.problem) return inconclusive('no-answer', `the federated query got no answer: ${probe.problem.message}`);
  return probe.awaited === 0 ? inconclusive('timeout', 'the node hung up before the canary could answer') : null;
}

function mergesResults(probe: MeshProbe): Ruling {
  if (asksMeshPeer(probe)) return undefined;
  if (probe.listed > 0) return null;
  const doubt = doubtAbout(probe);
  if (doubt) return doubt;
  const message = "the canary was asked, but its agent is not in the node's reply";
  if (probe.isFull) return inconclusive('crowded-out', `${message}, which is full of other results`);
  if (probe.trustLevel === 'self-declared') return fault('results-dropped', message, { expected: probe.offered });
  const advice = `it is self-declared, so set "federation.trust_level" to self-declared in staging, from ${probe.trustLevel}`;
  return inconclusive('below-trust-level', `${message}; ${advice}`);
}

function dropsUnprovenClaim(probe: MeshProbe): Ruling {
  if (probe.listed === 0) return doubtAbout(probe);
  return fault('claim-passed-on', 'an agent that claims audited, with no attestation or badge, was returned');
}

const LOOP_WORDS = /loop|cycl|hop|depth|deep|ttl|visit|seen|already|duplicate|repeat|forward/i;

/** A 400 may be for a signature or a member that is meant for the peer alone, and then shows no loop guard. */
export function endsMeshLoop(probe: CanaryFact): Ruling {
  const ruling = endsLoop(probe);
  const replies = probe.loop?.echoes.flatMap(({ response }) => response ?? []) ?? [];
  const isExplained = replies.some(
    ({ status, body }) => ![400, 422].includes(status) || LOOP_WORDS.test(body.toString()),
  );
  if (ruling !== null || isExplained) return ruling;
  return inconclusive(
    'echo-refused',
    `the first echo got ${replies[0]?.status}, with no word of a loop, hops or depth`,
  );
}

export const CANARY = canaryCollection<MeshProbe>(
  'Each query in which the canary played a part.',
  ['offered', 'readsDocuments'],
  {
    'asks-peer': asksMeshPeer,
    'merges-results': mergesResults,
    'drops-unproven-claim': dropsUnprovenClaim,
    'ends-loop': endsMeshLoop,
    'survives-peer': survivesPeer,
  },
);
