import type { Facts, Vocabulary } from '../../../engine/facts.js';
import { fault, notAttempted, type Problem, unobserved } from '../../../model/problems.js';
import { canaryOf } from '../../kit/canary.js';
import type { Collecting } from '../../kit/protocol.js';
import type { Peer } from '../peers.js';
import type { Registry } from '../registry.js';
import type { RankedEntry } from '../trust/index.js';
import { probeLimits } from './burst.js';
import { lockOn, signOfAbsence } from './endpoint.js';
import { ownListing } from './listings.js';
import { agentsAt } from './neighbours.js';
import { type Planned, planQueries } from './plan.js';
import { MESH_PREDICATES } from './predicates.js';
import { examineQueries, type Mesh } from './queries.js';
import { askFirst, atMost, MESH_PATH } from './query.js';

export const MESH_VOCABULARY: Omit<Vocabulary, 'id'> = {
  predicates: MESH_PREDICATES,
  collections: {
    mesh: { about: 'The mesh endpoint of a node that declares peers.', fields: [], stages: ['offered'] },
    queries: {
      about: 'Each mesh query, with its results set beside what is published.',
      fields: ['query', 'federate', 'count', 'results', 'decisive', 'matching', 'expected', 'returned'],
      stages: ['answered', 'published', 'secrets'],
    },
    malformed: { about: 'Each malformed mesh query.', fields: [], stages: ['refused'] },
    bursts: { about: 'The burst of `--probe-limits`.', fields: [], stages: ['limited', 'retry-after'] },
    canary: {
      about: 'Each query in which the canary played a part.',
      fields: ['role'],
      stages: ['asked', 'unasked', 'merged', 'bounded', 'survived', 'once', 'withheld'],
    },
  },
};

const GROUPS = ['queries', 'canary', 'probe-limits'];

export interface MeshFindings {
  facts: Facts;
  notes: string[];
  /** To be run when all else in the audit is done. */
  last?: () => Promise<Facts>;
}

function unexamined(gap: Problem): MeshFindings {
  const names = Object.keys(MESH_VOCABULARY.collections);
  return { facts: Object.fromEntries(names.map((name) => [name, { subjects: [], gap }])), notes: [] };
}

export async function examineMesh(
  context: Collecting,
  registry: Omit<Registry, 'entries'> & { entries: RankedEntry[] },
  declared: Peer[],
): Promise<MeshFindings> {
  const { observer, run, now, given } = context;
  const { fetched, document } = registry;
  if (given) return unexamined(notAttempted('offline', 'a file answers no queries; `assay check` tests this'));
  if (!fetched || !document || !run.optIns.some((group) => GROUPS.includes(group))) return { facts: {}, notes: [] };

  const own = registry.entries.map((entry) => ownListing(entry, now)).filter(({ did }) => did !== '');
  const peers = declared.flatMap((peer) => peer.fetched ?? []);
  // The canary's agents belong to queries of their own.
  const others = peers.filter(({ url }) => new URL(url).origin !== run.canary?.url);
  const foreign = others.flatMap((peer) => agentsAt(peer, now));
  const [opening, ...later] = planQueries(own, foreign, `assay-${observer.io.nonce('mesh unknown')}`);
  const url = new URL(MESH_PATH, fetched.url).href;
  const first = await askFirst(observer, url, (opening as Planned).query);
  const lock = lockOn(first.fetched);
  if (lock) return unexamined(lock);

  const absence = await signOfAbsence(first, observer);
  const missing = absence && fault('not-offered', `peers are declared, but no query can reach them: ${absence}`);
  const stages = { offered: missing || (first.problem ? undefined : null) };
  const subject = { label: `POST ${url}`, value: { stages }, parent: document, evidence: first.fetched.evidence };
  const offer = { mesh: { subjects: peers.length > 0 ? [subject] : [] } };
  if (absence) return { facts: offer, notes: [`${url} is not offered (${absence}); mesh queries are optional`] };

  const mesh: Mesh = { url, document, fetched, own, peers, first };
  const rest = later.map((one) => ({ ...one, query: atMost(first.query.max_results, one.query) }));
  const canary = first.problem ? undefined : canaryOf(context);
  const federated = rest.map(({ query }) => query).filter(({ federate }) => federate);
  const probe = canary && (await import('../probe/canary/probes.js')).enlist(context, canary, mesh, federated);
  const queried = run.optIns.includes('queries') ? await examineQueries(context, mesh, rest) : undefined;
  const facts = { ...offer, ...queried?.facts };
  if (first.problem) {
    const gap = unobserved('no-answer', `a plain query was not answered: ${first.problem.message}`);
    return { facts: { ...facts, canary: { subjects: [], gap }, bursts: { subjects: [], gap } }, notes: [] };
  }
  const probed = await probe?.(queried?.federates ?? false);
  const last = async (): Promise<Facts> => ({ bursts: await probeLimits(mesh, observer) });
  return {
    facts: { ...facts, ...(probed && { canary: probed.collection }) },
    notes: probed?.notes ?? [],
    last: run.optIns.includes('probe-limits') ? last : undefined,
  };
}
