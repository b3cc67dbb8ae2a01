import { quote } from '../../../base/secrets.js';
import { isObject, type JsonObject, member, plural } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { fault, leftOpenBy, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import {
  asksPeer,
  type CanaryFact,
  canaryCollection,
  endsLoop,
  notReached,
  type ProbeReply,
  survivesPeer,
} from '../../kit/canary-rules.js';
import { relayProblem } from './signatures.js';

/** How the node lists a peer at one moment. */
export interface PeerStanding {
  fetched: Fetched;
  /** Not set when the listing lacks the peer, or could not be read. */
  peer?: unknown;
}

export function isHealthy(peer: unknown): boolean {
  const status = member(peer, 'status');
  return peer !== undefined && (status === undefined || status === 'healthy');
}

export const isDown = ({ fetched, peer }: PeerStanding): boolean => !!fetched.document && !isHealthy(peer);

export interface SearchReply extends ProbeReply {
  /** The number of items in it. */
  count: number;
  /** The canary's, and how often `meta.sources` gives it. */
  nodeId: string;
  sourced: number;
  /** The canary's resource as the node gives it, and as it was signed. */
  relayed?: unknown;
  signed?: JsonObject;
  /** The seconds for which the reply was awaited. */
  wait?: number;
  /** The canary's failures in a row, and its standing after them. */
  breaker?: { failures: number; standing: PeerStanding };
}

export type Search = SearchReply & CanaryFact;

/** Why a search says nothing of how the node merges. */
export function doubtAbout(search: Search): Problem | undefined {
  return search.visits === 0 ? notReached(search) : search.problem && leftOpenBy(search.problem, 'publisher');
}

function mergesResults({ visits, listed, problem }: Search): Ruling {
  if (visits === 0) return undefined;
  const dropped = fault('results-dropped', "the canary was asked, but its resource is not in the node's reply");
  return problem ?? (listed > 0 ? null : dropped);
}

function relaysIntact(search: Search): Ruling {
  return search.signed && isObject(search.relayed) ? relayProblem(search.signed, search.relayed) : doubtAbout(search);
}

/** An error that the node makes itself shows that it did stop waiting. A gateway's does not. */
function timesOut({ fetched, visits, wait }: Search): Ruling {
  if (visits === 0) {
    const missed = notReached({ fetched });
    const advice = 'to try the silence alone, use --allow-writes --only duadp-node.canary.peer-timeout';
    return { ...missed, message: `${missed.message}; ${advice}` };
  }
  const { problem } = fetched;
  if (problem?.reason !== 'timeout') return problem?.outcome === 'inconclusive' ? problem : null;
  return fault('reply-held', `a silent peer held a federated search for all of ${wait} s (--canary-wait)`);
}

export const afterFailures = (failures: number): string => `after ${plural(failures, 'failure')} in a row`;

function breaksCircuit({ fetched, visits, problem, breaker }: Search): Ruling {
  if (!breaker) return undefined;
  const { failures, standing } = breaker;
  const after = afterFailures(failures);
  if (failures === 0) return notReached({ fetched });
  if (visits > 0) {
    const listed = isDown(standing) ? `listed as ${quote(member(standing.peer, 'status'))}, but is ` : '';
    return fault('still-asked', `${after}, the canary is ${listed}still asked`);
  }
  const unseen = problem ?? standing.fetched.problem;
  if (unseen) return leftOpenBy(unseen, 'publisher', `${after}, ${unseen.message}`);
  return isDown(standing) ? null : fault('still-healthy', `${after}, the canary is left alone but listed as healthy`);
}

export const CANARY = canaryCollection<Search>(
  'Each search in which the canary played a part.',
  ['count', 'nodeId', 'sourced'],
  {
    'asks-peer': asksPeer,
    'merges-results': mergesResults,
    'relays-intact': relaysIntact,
    'ends-loop': endsLoop,
    'times-out': timesOut,
    'survives-peer': survivesPeer,
    'breaks-circuit': breaksCircuit,
  },
);
