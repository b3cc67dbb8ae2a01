import { member } from '../../../base/values.js';
import { PREVIEW } from '../../../model/preview.js';
import { inconclusive, notAttempted, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { canaryOf } from '../../kit/canary.js';
import type { Collecting, Probed } from '../../kit/protocol.js';
import type { DuadpFacts } from '../collections.js';
import { ownListing } from '../listings.js';
import { atMost, MESH_PATH } from '../query.js';
import type { RegistryReading } from '../read/index.js';
import { signOfAbsence } from '../rules/mesh.js';
import { askFirst, type MeshAnswer, post } from './ask.js';
import { agentsAt } from './neighbours.js';
import { type Planned, planQueries } from './plan.js';
import { examineQueries, type Mesh, probeLimits } from './queries.js';

const GROUPS = ['queries', 'canary', 'probe-limits'];

/** The whitepaper does not say that anyone may query a registry. */
function lockOn({ response, problem }: Fetched): Problem | undefined {
  if (problem?.reason === 'robots-disallow' || problem?.reason === PREVIEW)
    return notAttempted(problem.reason, problem.message);
  if (response?.status !== 401) return undefined;
  return notAttempted('needs-credentials', 'the mesh endpoint asks for credentials (401); give them with --header');
}

/** A reply that holds no results, or is the document itself, may be what every path gives. */
async function askElsewhere({ fetched, query, results }: MeshAnswer, observer: Observer): Promise<Fetched | undefined> {
  const { response, problem, document, url } = fetched;
  if (!response || response.status >= 500 || problem?.outcome === 'inconclusive') return undefined;
  if (signOfAbsence({ fetched }) || (results && member(document?.value, 'uadp_version') === undefined))
    return undefined;
  return post(observer, new URL(`/${observer.io.nonce('mesh catch-all')}`, url).href, JSON.stringify(query));
}

type MeshFindings = Probed & { facts: DuadpFacts };

function unexamined(gap: Problem): MeshFindings {
  const none = { subjects: [], gap };
  return { facts: { mesh: none, queries: none, malformed: none, bursts: none, canary: none } };
}

async function examineMesh(
  context: Collecting,
  { registry }: RegistryReading,
  peers: Fetched[],
): Promise<MeshFindings> {
  const { observer, run, now, given } = context;
  const { fetched, document } = registry;
  if (given) return unexamined(notAttempted('offline', 'a file answers no queries; `assay check` tests this'));
  if (!fetched || !document || !run.optIns.some((group) => GROUPS.includes(group))) return { facts: {} };

  const own = registry.entries.map((entry) => ownListing(entry, now)).filter(({ did }) => did !== '');
  // The canary's agents belong to queries of their own.
  const others = peers.filter(({ url }) => new URL(url).origin !== run.canary?.url);
  const foreign = others.flatMap((peer) => agentsAt(peer, now));
  const [opening, ...later] = planQueries(own, foreign, `assay-${observer.io.nonce('mesh unknown')}`);
  const url = new URL(MESH_PATH, fetched.url).href;
  const first = await askFirst(observer, url, (opening as Planned).query);
  const lock = lockOn(first.fetched);
  if (lock) return unexamined(lock);

  const value = { fetched: first.fetched, elsewhere: await askElsewhere(first, observer) };
  const subject = { label: `POST ${url}`, value, parent: document, evidence: first.fetched.evidence };
  const offer = { mesh: { subjects: peers.length > 0 ? [subject] : [] } };
  const absence = signOfAbsence(value);
  if (absence) return { facts: offer, notes: [`${url} is not offered (${absence}); mesh queries are optional`] };

  const mesh: Mesh = { url, document, fetched, own, peers, first };
  const rest = later.map((one) => ({ ...one, query: atMost(first.query.max_results, one.query) }));
  const canary = first.problem ? undefined : canaryOf(context);
  const federated = rest.map(({ query }) => query).filter(({ federate }) => federate);
  const probe = canary && (await import('./canary/probes.js')).enlist(context, canary, mesh, federated);
  const queried = run.optIns.includes('queries') ? await examineQueries(context, mesh, rest) : undefined;
  const facts = { ...offer, ...queried?.facts };
  if (first.problem) {
    const gap = inconclusive('no-answer', `a plain query was not answered: ${first.problem.message}`);
    return { facts: { ...facts, canary: { subjects: [], gap }, bursts: { subjects: [], gap } } };
  }
  const probed = await probe?.(queried?.federates ?? false);
  return {
    facts: { ...facts, ...(probed && { canary: probed.collection }) },
    notes: probed?.notes,
    last: run.optIns.includes('probe-limits') ? () => probeLimits(mesh, observer) : undefined,
  };
}

export async function probe(context: Collecting, reading: RegistryReading): Promise<Probed> {
  const { peers } = reading;
  const subjects = await Promise.all(
    peers.subjects.map(async (peer) => {
      if (peer.value.own.includes(peer.value.url)) return peer;
      const fetched = await context.observer.fetchJson(peer.value.url);
      return { ...peer, value: { ...peer.value, fetched }, evidence: fetched.evidence };
    }),
  );
  const documents = subjects.flatMap(({ value }) => value.fetched ?? []);
  const mesh = await examineMesh(context, reading, documents);
  return { ...mesh, facts: { peers: { ...peers, subjects }, ...mesh.facts } };
}
