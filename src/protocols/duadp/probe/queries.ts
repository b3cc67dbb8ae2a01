import type { Subject } from '../../../engine/facts.js';
import type { Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { obstacleIn } from '../../../observe/status.js';
import type { Collecting } from '../../kit/protocol.js';
import type { DuadpFacts } from '../collections.js';
import type { Listing } from '../listings.js';
import { type Answer, ask, post } from './ask.js';
import { readNeighbours } from './neighbours.js';
import { MALFORMED, type Planned } from './plan.js';
import { didsIn, querySubjects } from './replies.js';

/** A registry that offers the mesh endpoint. */
export interface Mesh {
  url: string;
  document: Subject;
  fetched: Fetched;
  own: Listing[];
  peers: Fetched[];
  /** The reply to the plainest query. */
  first: Answer;
}

export interface MalformedFact {
  /** In words. */
  sent: string;
  status?: number;
}

/** More queries would only wait as long, or add to the load. */
export function obstacleOf({ response, problem }: Fetched): Problem | undefined {
  return response ? obstacleIn(response) : problem;
}

async function askEach(planned: Planned[], url: string, observer: Observer): Promise<(Answer & Planned)[]> {
  const answers: (Answer & Planned)[] = [];
  for (const one of planned) {
    const answer = await ask(observer, url, one.query);
    // A registry that answered the first query may say "none found" with 404.
    answers.push({ ...one, ...answer, results: answer.fetched.response?.status === 404 ? [] : answer.results });
    if (obstacleOf(answer.fetched)) break;
  }
  return answers;
}

async function sendMalformed({ url, document }: Mesh, observer: Observer): Promise<Subject<MalformedFact>[]> {
  const subjects: Subject<MalformedFact>[] = [];
  for (const [sent, body] of Object.entries(MALFORMED)) {
    const fetched = await post(observer, url, body);
    const unseen = obstacleOf(fetched);
    const value = { sent, status: fetched.response?.status };
    subjects.push({ label: `POST ${url}`, value, unseen, parent: document, evidence: fetched.evidence });
    if (unseen) break;
  }
  return subjects;
}

/** `rest` is the plan after its first query. `federates` is whether federating brought in an agent that a peer publishes. */
export async function examineQueries(
  { observer, now }: Collecting,
  mesh: Mesh,
  rest: Planned[],
): Promise<{ facts: DuadpFacts; federates: boolean }> {
  const { url, own, document, first } = mesh;
  const those = (federate: boolean): Planned[] => rest.filter(({ query }) => query.federate === federate);
  const local = first.problem ? [first] : [first, ...(await askEach(those(false), url, observer))];
  const isCutShort = first.problem !== undefined || local.some(({ fetched }) => obstacleOf(fetched));
  const malformed = isCutShort ? [] : await sendMalformed(mesh, observer);
  const federated = isCutShort ? [] : await askEach(those(true), url, observer);

  const answers = [...local, ...federated];
  const ownDids = new Set(own.map(({ did }) => did));
  const strangers = answers.flatMap(didsIn).filter((did) => !ownDids.has(did));
  const neighbours = await readNeighbours({ own: mesh.fetched, peers: mesh.peers }, strangers, observer, now);
  const atHand = new Set([...ownDids, ...local.flatMap(didsIn)]);
  const brought = new Set(federated.flatMap(didsIn).filter((did) => !atHand.has(did)));
  const subjects = querySubjects(answers, { own, neighbours, document, now });
  return {
    facts: { queries: { subjects }, malformed: { subjects: malformed } },
    federates: neighbours.documents.some((agents) => agents.some(({ did }) => brought.has(did))),
  };
}
