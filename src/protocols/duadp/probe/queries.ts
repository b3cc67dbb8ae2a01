import type { Subject } from '../../../engine/facts.js';
import type { Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { obstacleIn } from '../../../observe/status.js';
import type { Collecting } from '../../kit/protocol.js';
import type { DuadpFacts } from '../collections.js';
import type { Listing } from '../listings.js';
import { queryFor } from '../query.js';
import { ask, type MeshAnswer, post } from './ask.js';
import { readNeighbours } from './neighbours.js';
import type { Planned } from './plan.js';
import { didsIn, querySubjects } from './replies.js';

/** Only what no reading of the whitepaper could take for a query. */
const MALFORMED = {
  'a body that is not JSON': '{"capability": ',
  'a body that is not an object': '["capability"]',
  'a capability that is not text': JSON.stringify({ ...queryFor(''), capability: 42 }),
};

/** A registry that offers the mesh endpoint. */
export interface Mesh {
  url: string;
  document: Subject;
  fetched: Fetched;
  own: Listing[];
  peers: Fetched[];
  /** The reply to the plainest query. */
  first: MeshAnswer;
}

/** More queries would only wait as long, or add to the load. */
function obstacleOf({ response, problem }: Fetched): Problem | undefined {
  return response ? obstacleIn(response) : problem;
}

async function askEach(planned: Planned[], url: string, observer: Observer): Promise<(MeshAnswer & Planned)[]> {
  const answers: (MeshAnswer & Planned)[] = [];
  for (const one of planned) {
    const answer = await ask(observer, url, one.query);
    // A registry that answered the first query may say "none found" with 404.
    answers.push({ ...one, ...answer, results: answer.fetched.response?.status === 404 ? [] : answer.results });
    if (obstacleOf(answer.fetched)) break;
  }
  return answers;
}

async function sendMalformed({ url, document }: Mesh, observer: Observer): Promise<DuadpFacts['malformed']> {
  const subjects = [];
  for (const [sent, body] of Object.entries(MALFORMED)) {
    const fetched = await post(observer, url, body);
    const unseen = obstacleOf(fetched);
    const value = { sent, status: fetched.response?.status };
    subjects.push({ label: `POST ${url}`, value, unseen, parent: document, evidence: fetched.evidence });
    if (unseen) break;
  }
  return { subjects };
}

/** `rest` is the plan after its first query. `federates` is whether federating brought in an agent that a peer publishes. */
export async function examineQueries(
  context: Collecting,
  mesh: Mesh,
  rest: Planned[],
): Promise<{ facts: DuadpFacts; federates: boolean }> {
  const { observer, now } = context;
  const { url, own, document, first } = mesh;
  const those = (federate: boolean): Planned[] => rest.filter(({ query }) => query.federate === federate);
  const local = first.problem ? [first] : [first, ...(await askEach(those(false), url, observer))];
  const isCutShort = first.problem !== undefined || local.some(({ fetched }) => obstacleOf(fetched));
  const malformed = isCutShort ? { subjects: [] } : await sendMalformed(mesh, observer);
  const federated = isCutShort ? [] : await askEach(those(true), url, observer);

  const answers = [...local, ...federated];
  const ownDids = new Set(own.map(({ did }) => did));
  const strangers = answers.flatMap(didsIn).filter((did) => !ownDids.has(did));
  const neighbours = await readNeighbours(context, mesh, strangers);
  const atHand = new Set([...ownDids, ...local.flatMap(didsIn)]);
  const brought = new Set(federated.flatMap(didsIn).filter((did) => !atHand.has(did)));
  const subjects = querySubjects(answers, { own, neighbours, document, now });
  return {
    facts: { queries: { subjects }, malformed },
    federates: neighbours.documents.some((agents) => agents.some(({ did }) => brought.has(did))),
  };
}

const BURST = 100;
const AT_ONCE = 10;

/** The reply that ended a burst: a 429, or else the first that was not a 200, or else the last. */
export interface BurstFact {
  /** How many queries were sent. */
  sent: number;
  /** Null when no reply came. */
  status: number | null;
  headers?: Record<string, string>;
}

/** Local queries in waves, up to the first that is not simply answered. */
export async function probeLimits({ url, document, first }: Mesh, observer: Observer): Promise<DuadpFacts> {
  const body = JSON.stringify(queryFor(first.query.capability, { max_results: 1 }));
  const replies: Fetched[] = [];
  const isOdd = ({ response }: Fetched): boolean => response?.status !== 200;
  while (replies.length < BURST && !replies.some(isOdd)) {
    const wave = Array.from({ length: AT_ONCE }, (_, index) =>
      post(observer, url, body, { label: `burst ${replies.length + index + 1}`, ownConnection: true, unpaced: true }),
    );
    replies.push(...(await Promise.all(wave)));
  }
  const limited = replies.find(({ response }) => response?.status === 429);
  const last = limited ?? replies.find(isOdd) ?? (replies.at(-1) as Fetched);
  const { status = null, headers } = last.response ?? {};
  // 503 is how nginx limits by default. Any other obstacle may have nothing to do with the burst.
  const unseen = status === 200 || status === 429 || status === 503 ? undefined : obstacleOf(last);
  const value = { sent: replies.length, status, headers };
  return { bursts: { subjects: [{ label: `POST ${url}`, value, unseen, parent: document, evidence: last.evidence }] } };
}
