import { distinct, member } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Watch } from '../../../model/canary.js';
import { jsonReply } from '../../../model/canary.js';
import { fault, leftOpenBy, type Problem, unobserved } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Observer } from '../../../observe/observer.js';
import { type CanaryPeer, canarySubject, notReached, type Probe } from '../../kit/canary.js';
import { WELL_KNOWN } from '../announcement.js';
import type { Endpoint } from '../manifest.js';
import { OWNER } from '../probe/writes/session.js';
import { bodyOf, isStatus, JSON_BODY, problemIn, statusOf, statusProblem } from '../replies.js';
import { type Standing, standingOf } from './listing.js';
import { identityAt, nodeResident } from './resident.js';

export interface Registrar {
  federation: Endpoint;
  canary: CanaryPeer;
  observer: Observer;
  scope: string;
  maxHops: number;
  gossips: boolean;
  /** Why the canary may be out of reach. */
  doubt?: string;
}

/** `sighting` holds the fetches of the applicant's manifest. */
interface Application extends Probe {
  url: string;
  standing: Standing;
}

export interface Applied {
  /** To be called once the node has had time to pass a registration on. */
  conclude(): Promise<{ subjects: Subject[]; notes: string[] }>;
}

function applicantUrl({ canary, observer, scope }: Registrar, name: string): string {
  return `${canary.url}/assay-${observer.io.nonce(`${scope} applicant ${name}`)}`;
}

async function apply(registrar: Registrar, url: string, hop: number, which = 'applicant'): Promise<Application> {
  const { federation, canary, observer, scope } = registrar;
  const resident = nodeResident(canary.url, observer.io);
  const watch = canary.watch(`${scope} manifest of the ${which} at hop ${hop}`, {
    claims: ({ method, path }) => method === 'GET' && path.endsWith(WELL_KNOWN),
    respond: (visit) => resident(visit) ?? jsonReply({ error: 'No such node.', code: 'not_found' }, 404),
  });
  const { node_id, node_name: name } = identityAt(url, observer.io);
  const body = JSON.stringify({ url, name, node_id, hop });
  const fetched = await observer.send(federation.url, { method: 'POST', headers: JSON_BODY, body, ...OWNER });
  const standing = await standingOf(url, federation, observer);
  return { url, fetched, standing, sighting: await watch.close() };
}

function unseen({ fetched, standing }: Application): Problem | undefined {
  const problem = statusOf(fetched) === undefined ? problemIn(fetched) : problemIn(standing.fetched);
  return problem && leftOpenBy(problem, 'publisher');
}

function admissionProblem(application: Application, { doubt }: Registrar): Problem | null {
  const { fetched, standing, sighting } = application;
  if (isStatus(fetched, 401, 403)) return unobserved('token-refused', `${OWNER.credential} may not register a peer`);
  if (isStatus(fetched, 409))
    return unobserved('already-a-peer', 'the node takes the applicant for a peer that it has');
  const refusal = unseen(application) ?? statusProblem(fetched, 'an applicant with a sound manifest', 201);
  if (sighting.count === 0 && (sighting.unrecorded || (refusal && (doubt || sighting.emptyConnections > 0)))) {
    return notReached(application);
  }
  if (refusal) return refusal;
  if (!standing.peer) return fault('not-listed', 'the applicant got 201, but is not among the peers');
  return sighting.count > 0 ? null : fault('manifest-not-read', 'the applicant was admitted with its manifest unread');
}

function gossipProblem(fetched: Fetched): Problem | null {
  if (Array.isArray(member(bodyOf(fetched), 'peers'))) return null;
  return fault('no-peers', 'the node says that it gossips, but its reply to a registration has no "peers"');
}

function refusalProblem(application: Application, hop: number): Problem | null {
  if (application.standing.peer)
    return fault('admitted', `an applicant at hop ${hop} was admitted, at max_hops ${hop}`);
  return unseen(application) ?? null;
}

/** Undefined when a node that does not gossip admits the applicant, and so spreads nothing by it. */
async function spreadProblem(
  beyond: Application,
  relays: Watch,
  registrar: Registrar,
): Promise<Problem | null | undefined> {
  const what = `an applicant at hop ${registrar.maxHops + 1}, past max_hops ${registrar.maxHops},`;
  const { count, unrecorded } = await relays.close();
  if (count > 0) return fault('passed-on', `${what} was passed on to the canary`);
  if (!beyond.standing.peer) return unrecorded ? notReached(beyond) : (unseen(beyond) ?? null);
  return registrar.gossips ? fault('gossiped', `${what} is now among the peers that the node hands out`) : undefined;
}

/** The canary applies at hop 0: as itself when it is no peer yet, and else under a path. Then it applies too late. */
export async function applyToNode(registrar: Registrar, isListed: boolean): Promise<Applied> {
  const { canary, federation, maxHops, gossips, scope } = registrar;
  const nothing = { conclude: async () => ({ subjects: [], notes: [] }) };
  // With max_hops 0 every applicant is refused, and a refusal shows nothing.
  if (maxHops === 0) return nothing;
  const first = await apply(registrar, isListed ? applicantUrl(registrar, 'first') : canary.url, 0);
  if (isStatus(first.fetched, 404, 405, 501)) return nothing;
  const admitted = admissionProblem(first, registrar);
  const stages = { admitted, gossiped: gossips && first.standing.peer ? gossipProblem(first.fetched) : undefined };
  const subjects = [canarySubject('applicant', first, stages, federation.subject)];
  const leftBehind = (...applications: Application[]): string[] =>
    applications.flatMap(({ url, fetched, standing }) =>
      standing.peer || (standing.fetched.problem && isStatus(fetched, 200, 201))
        ? `canary: left behind the peer ${url}; DUADP has no request to remove one`
        : [],
    );
  if (!first.standing.peer) {
    // Where a sound applicant is refused, so would a late one be.
    const contained = admitted?.outcome === 'inconclusive' ? admitted : undefined;
    subjects.push(canarySubject('beyond', first, { contained, refused: contained }, federation.subject));
    return { conclude: async () => ({ subjects, notes: leftBehind(first) }) };
  }

  const beyondUrl = applicantUrl(registrar, 'beyond');
  const relays = canary.watch(`${scope} gossip about the applicant past max_hops`, {
    claims: ({ method, body }) => method === 'POST' && body.includes(new URL(beyondUrl).pathname.slice(1)),
    respond: () => jsonReply({ error: 'This is past max_hops.', code: 'too_far' }, 422),
  });
  const late = await apply(registrar, applicantUrl(registrar, 'late'), maxHops);
  const beyond = await apply(registrar, beyondUrl, maxHops + 1);
  // A node may take one peer for each host. Its refusals count only if it admits a timely applicant under a path.
  const control = isListed ? first : await apply(registrar, applicantUrl(registrar, 'control'), 0, 'control');
  const otherCause = control.standing.peer
    ? null
    : unobserved('refused-anyway', 'a second applicant at the same host is not admitted at hop 0 either');
  return {
    async conclude() {
      const refused = refusalProblem(late, maxHops) ?? otherCause;
      const spread = await spreadProblem(beyond, relays, registrar);
      return {
        subjects: [
          ...subjects,
          canarySubject('late', late, { refused }, federation.subject),
          canarySubject('beyond', beyond, { contained: spread === null ? otherCause : spread }, federation.subject),
        ],
        notes: distinct(leftBehind(first, late, beyond, control)),
      };
    },
  };
}
