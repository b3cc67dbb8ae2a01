import { collection, type Ruling } from '../../../engine/facts.js';
import type { Sighting } from '../../../model/canary.js';
import { fault, inconclusive, leftOpenBy, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { notReached } from '../../kit/canary-rules.js';
import { problemIn } from '../replies.js';
import type { PeerStanding } from './canary.js';
import { WRITE_TOKEN } from './writes.js';

/** The canary's registration as a peer: in time (`applicant`), at `max_hops` (`late`), or past it (`beyond`). */
export interface Application {
  role: 'applicant' | 'late' | 'beyond';
  url: string;
  hop: number;
  gossips: boolean;
  /** Why the canary's URL does not lead to it from here. */
  outOfReach?: string;
  fetched: Fetched;
  status?: number;
  /** The member of that name in the reply, or null. */
  peers: unknown;
  /** The node lists the applicant afterwards. */
  isPeer: boolean;
  standing: PeerStanding;
  /** The fetches of the applicant's manifest. */
  sighting: Sighting;
  /** The registrations of the applicant that the node passed on to the canary. */
  relays?: Sighting;
  /** A timely applicant under a path. A node may take one peer for each host, and then its refusals show nothing. */
  control?: Application;
}

function unseen({ fetched, status, standing }: Application): Problem | undefined {
  const problem = problemIn(status === undefined ? fetched : standing.fetched);
  return problem && leftOpenBy(problem, 'publisher');
}

function admitsApplicant(application: Application): Problem | null {
  const { status, sighting, outOfReach } = application;
  if (status === 401 || status === 403) return inconclusive('token-refused', `${WRITE_TOKEN} may not register a peer`);
  if (status === 409) return inconclusive('already-a-peer', 'the node takes the applicant for a peer that it has');
  const details = { found: `status ${status}`, expected: 'status 201' };
  const unexpected = fault('unexpected-status', `an applicant with a sound manifest gets ${status}`, details);
  const refusal = unseen(application) ?? (status === 201 ? null : unexpected);
  if (sighting.count === 0 && (sighting.unrecorded || (refusal && (outOfReach || sighting.emptyConnections > 0)))) {
    return notReached(application);
  }
  if (refusal) return refusal;
  if (!application.isPeer) return fault('not-listed', 'the applicant got 201, but is not among the peers');
  return sighting.count > 0 ? null : fault('manifest-not-read', 'the applicant was admitted with its manifest unread');
}

/** Why it proves nothing that an applicant is not listed. */
function doubtAboutRefusal(application: Application): Problem | null {
  const anyway = inconclusive('refused-anyway', 'a second applicant at the same host is not admitted at hop 0 either');
  return unseen(application) ?? (application.control?.isPeer ? null : anyway);
}

/** Where a sound applicant is refused, so would a late one be, and none is sent. */
function doubtAboutUnsent(application: Application): Problem | undefined {
  const problem = application.role === 'applicant' && !application.isPeer ? admitsApplicant(application) : null;
  return problem?.outcome === 'inconclusive' ? problem : undefined;
}

function refusesLastHop(application: Application): Ruling {
  const { role, hop, isPeer } = application;
  if (role !== 'late') return doubtAboutUnsent(application);
  if (!isPeer) return doubtAboutRefusal(application);
  return fault('admitted', `an applicant at hop ${hop} was admitted, at max_hops ${hop}`);
}

/** A node that does not gossip spreads nothing by admitting the applicant. */
function stopsSpread(application: Application): Ruling {
  const { relays, hop, isPeer, gossips } = application;
  if (!relays) return doubtAboutUnsent(application);
  const what = `an applicant at hop ${hop}, past max_hops ${hop - 1},`;
  if (relays.count > 0) return fault('passed-on', `${what} was passed on to the canary`);
  if (!isPeer) return relays.unrecorded ? notReached(application) : doubtAboutRefusal(application);
  return gossips ? fault('gossiped', `${what} is now among the peers that the node hands out`) : undefined;
}

export const APPLICATIONS = collection<Application>({
  about: 'Each registration of the canary as a peer.',
  fields: ['role', 'hop', 'gossips', 'status', 'peers', 'isPeer'],
  rules: { 'admits-applicant': admitsApplicant, 'refuses-last-hop': refusesLastHop, 'stops-spread': stopsSpread },
});
