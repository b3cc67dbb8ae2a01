import { quote } from '../../../../base/secrets.js';
import { member, textAt } from '../../../../base/values.js';
import { inconclusive, leftOpenBy, type Problem } from '../../../../model/problems.js';
import { type CanaryPeer, canaryOf, outOfReach } from '../../../kit/canary.js';
import type { Collecting } from '../../../kit/protocol.js';
import { WELL_KNOWN } from '../../announcement.js';
import type { NodeProbed } from '../../collections.js';
import { answeringQueries } from '../../node.js';
import type { NodeReading } from '../../read/node.js';
import { isHealthy, type PeerStanding } from '../../rules/canary.js';
import { obstacleToWriting } from '../writes/session.js';
import { applyToNode } from './applications.js';
import { identityAt } from './resident.js';
import { Searcher, standingOf } from './searcher.js';
import { probeSearches } from './searches.js';

const DEFAULT_MAX_HOPS = 2;

function obstacleToSearching({ fetched, peer }: PeerStanding, { url }: CanaryPeer): Problem | undefined {
  if (fetched.problem)
    return leftOpenBy(fetched.problem, 'publisher', `the peers are not known: ${fetched.problem.message}`);
  if (!peer) {
    const advice = `add ${url} to its peers, or let it register itself with --allow-writes`;
    return inconclusive('canary-not-listed', `the node does not list the canary as a peer; ${advice}`);
  }
  if (isHealthy(peer)) return undefined;
  const status = member(peer, 'status');
  return inconclusive('canary-not-healthy', `the node lists the canary as ${quote(status)}; make it healthy again`);
}

/** Called for each node in turn, after it has been read and before the write checks. */
export async function examineWithCanary({ node, lists }: NodeReading, context: Collecting): Promise<NodeProbed> {
  const { observer, run } = context;
  const canary = canaryOf(context);
  const federation = node.endpoints.get('federation');
  if (!canary || !federation) return { facts: {}, notes: [] };

  const own = await observer.fetchJson(canary.url + WELL_KNOWN);
  const isInReach = textAt(own.document?.value, 'node_name') === identityAt(canary.url, observer.io).node_name;
  const doubt = isInReach ? undefined : outOfReach(canary, own.problem);
  const peering = { federation, canary, observer, scope: `duadp-node ${node.manifest.label}`, outOfReach: doubt };
  const before = await standingOf(peering);
  const setting = (name: string): unknown =>
    member(node.manifest.value, 'federation', name) ?? member(before.fetched.document?.value, name);
  const hops = setting('max_hops');
  const maxHops = Number.isSafeInteger(hops) && Number(hops) >= 0 ? Number(hops) : DEFAULT_MAX_HOPS;
  const registrar = { ...peering, maxHops, gossips: setting('gossip') === true };
  const unapplied = obstacleToWriting([federation.url], context);
  const conclude = unapplied ? undefined : await applyToNode(registrar, before.peer !== undefined);

  const [list] = answeringQueries(lists);
  const gap = list && obstacleToSearching(conclude ? await standingOf(peering) : before, canary);
  const searcher = list && !gap ? new Searcher(list, peering) : undefined;
  if (searcher) await probeSearches(searcher, run);
  const { subjects = [], notes = [] } = (await conclude?.()) ?? {};
  return {
    facts: { canary: searcher?.collection ?? { subjects: [], gap }, applications: { subjects, gap: unapplied } },
    notes: [...(searcher?.notes ?? []), ...notes],
  };
}
