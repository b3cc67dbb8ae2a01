import { hostOf, isAtOrUnder } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import { member, textAt } from '../../../base/values.js';
import type { Facts } from '../../../engine/facts.js';
import { leftOpenBy, notAttempted, type Problem, unobserved } from '../../../model/problems.js';
import type { CanaryPeer } from '../../kit/canary.js';
import type { Collecting } from '../../kit/protocol.js';
import { WELL_KNOWN } from '../announcement.js';
import { answeringQueries } from '../lists.js';
import type { Endpoint } from '../manifest.js';
import { WRITE_TOKEN } from '../probe/writes/session.js';
import { applyToNode } from './applications.js';
import type { ReadNode } from './index.js';
import { isHealthy, type Standing, standingOf } from './listing.js';
import { identityAt } from './resident.js';
import { Searcher } from './searcher.js';
import { probeSearches } from './searches.js';

const DEFAULT_MAX_HOPS = 2;

async function doubtAboutReach({ url }: CanaryPeer, { observer }: Collecting): Promise<string | undefined> {
  const { document, problem } = await observer.fetchJson(url + WELL_KNOWN);
  if (textAt(document?.value, 'node_name') === identityAt(url, observer.io).node_name) return undefined;
  return `${url} does not lead to it from here either: ${problem?.message ?? 'something else answers there'}`;
}

function obstacleToApplying({ url }: Endpoint, { run, target }: Collecting): Problem | undefined {
  if (!run.optIns.includes('allow-writes')) return notAttempted('needs-opt-in', 'runs only with --allow-writes');
  if (!run.credentials?.includes(WRITE_TOKEN))
    return notAttempted('needs-token', `set ${WRITE_TOKEN} to register a peer`);
  if (isAtOrUnder(hostOf(new URL(url)), target.host)) return undefined;
  return notAttempted('other-domain', `nothing is written to ${url}, outside ${target.host}`);
}

function obstacleToSearching({ fetched, peer }: Standing, { url }: CanaryPeer): Problem | undefined {
  if (fetched.problem)
    return leftOpenBy(fetched.problem, 'publisher', `the peers are not known: ${fetched.problem.message}`);
  if (!peer) {
    const advice = `add ${url} to its peers, or let it register itself with --allow-writes`;
    return unobserved('canary-not-listed', `the node does not list the canary as a peer; ${advice}`);
  }
  if (isHealthy(peer)) return undefined;
  const status = member(peer, 'status');
  return unobserved('canary-not-healthy', `the node lists the canary as ${quote(status)}; make it healthy again`);
}

export async function probeNode(
  context: Collecting,
  canary: CanaryPeer,
  { node, lists }: ReadNode,
  federation: Endpoint,
): Promise<{ facts: Facts; notes: string[] }> {
  const { observer, run } = context;
  const scope = `duadp-node ${node.manifest.label}`;
  const doubt = await doubtAboutReach(canary, context);
  const before = await standingOf(canary.url, federation, observer);
  const setting = (name: string): unknown =>
    member(node.manifest.value, 'federation', name) ?? member(before.fetched.document?.value, name);
  const hops = setting('max_hops');
  const maxHops = Number.isSafeInteger(hops) && Number(hops) >= 0 ? Number(hops) : DEFAULT_MAX_HOPS;
  const registrar = { federation, canary, observer, scope, maxHops, gossips: setting('gossip') === true, doubt };
  const unapplied = obstacleToApplying(federation, context);
  const applied = unapplied ? undefined : await applyToNode(registrar, before.peer !== undefined);

  const [list] = answeringQueries(lists);
  const gap =
    list && obstacleToSearching(applied ? await standingOf(canary.url, federation, observer) : before, canary);
  const searched =
    list && !gap
      ? await probeSearches(new Searcher(list, canary, observer, scope), federation, { doubt, run })
      : undefined;
  const applications = await applied?.conclude();
  return {
    facts: {
      canary: searched?.collection ?? { subjects: [], gap },
      applications: { subjects: applications?.subjects ?? [], gap: unapplied },
    },
    notes: [...(searched?.notes ?? []), ...(applications?.notes ?? [])],
  };
}
