import type { Collection, Facts, Staged, Subject } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { obstacleIn } from '../../../observe/status.js';
import type { Collecting } from '../../kit/protocol.js';
import type { Listing } from './listings.js';
import { readNeighbours } from './neighbours.js';
import { MALFORMED, type Planned } from './plan.js';
import { type Answer, ask, post } from './query.js';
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

export function isRefusal({ response }: Fetched): boolean {
  return response !== undefined && response.status >= 400 && response.status < 500 && !obstacleIn(response);
}

/** More queries would only wait as long, or add to the load. */
export function obstacleOf({ response, problem }: Fetched): Problem | undefined {
  return response ? obstacleIn(response) : problem;
}

async function askEach(planned: Planned[], url: string, observer: Observer): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const { query, mayBeRefused } of planned) {
    const answer = await ask(observer, url, query);
    answers.push(excused(answer, mayBeRefused));
    if (obstacleOf(answer.fetched)) break;
  }
  return answers;
}

/** A registry that answered the first query may say "none found" with 404. */
function excused(answer: Answer, mayBeRefused = false): Answer {
  if (answer.fetched.response?.status === 404) return { ...answer, problem: undefined, results: [] };
  return mayBeRefused && isRefusal(answer.fetched) ? { ...answer, problem: undefined } : answer;
}

async function sendMalformed({ url, document }: Mesh, observer: Observer): Promise<Collection<Staged>> {
  const subjects: Subject<Staged>[] = [];
  for (const [what, body] of Object.entries(MALFORMED)) {
    const fetched = await post(observer, url, body);
    const obstacle = obstacleOf(fetched);
    const status = fetched.response?.status ?? 0;
    const details = { found: `status ${status}`, expected: 'a 4xx status' };
    const wrong = fault(status >= 500 ? 'server-error' : 'accepted', `${what} gets ${status}`, details);
    const stages = { refused: isRefusal(fetched) ? null : (obstacle ?? wrong) };
    subjects.push({ label: `POST ${url}`, value: { stages }, parent: document, evidence: fetched.evidence });
    if (obstacle) break;
  }
  return { subjects };
}

/** `rest` is the plan after its first query. `federates` is whether federating brought in an agent that a peer publishes. */
export async function examineQueries(
  { observer, now }: Collecting,
  mesh: Mesh,
  rest: Planned[],
): Promise<{ facts: Facts; federates: boolean }> {
  const { url, own, document, first } = mesh;
  const those = (federate: boolean): Planned[] => rest.filter(({ query }) => query.federate === federate);
  const local = first.problem ? [first] : [first, ...(await askEach(those(false), url, observer))];
  const isCutShort = first.problem !== undefined || local.some(({ fetched }) => obstacleOf(fetched));
  const malformed = isCutShort ? { subjects: [] } : await sendMalformed(mesh, observer);
  const federated = isCutShort ? [] : await askEach(those(true), url, observer);

  const answers = [...local, ...federated];
  const ownDids = new Set(own.map(({ did }) => did));
  const strangers = answers.flatMap(didsIn).filter((did) => !ownDids.has(did));
  const neighbours = await readNeighbours({ own: mesh.fetched, peers: mesh.peers }, strangers, observer, now);
  const atHand = new Set([...ownDids, ...local.flatMap(didsIn)]);
  const brought = new Set(federated.flatMap(didsIn).filter((did) => !atHand.has(did)));
  return {
    facts: { queries: { subjects: querySubjects(answers, { own, neighbours, document, now }) }, malformed },
    federates: neighbours.documents.some((agents) => agents.some(({ did }) => brought.has(did))),
  };
}
