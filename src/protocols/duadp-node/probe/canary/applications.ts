import { distinct, member } from '../../../../base/values.js';
import type { Subject } from '../../../../engine/facts.js';
import { jsonReply } from '../../../../model/canary.js';
import { WELL_KNOWN } from '../../announcement.js';
import { bodyOf, isStatus, JSON_BODY, statusOf } from '../../replies.js';
import type { Application } from '../../rules/applications.js';
import { OWNER } from '../writes/session.js';
import { identityAt, nodeResident } from './resident.js';
import { type Peering, standingOf } from './searcher.js';

interface Registrar extends Peering {
  maxHops: number;
  gossips: boolean;
}

/** To be called once the node has had time to pass a registration on. */
type Conclude = () => Promise<{ subjects: Subject<Application>[]; notes: string[] }>;

function applicantUrl({ canary, observer, scope }: Registrar, name: string): string {
  return `${canary.url}/assay-${observer.io.nonce(`${scope} applicant ${name}`)}`;
}

async function apply(registrar: Registrar, url: string, hop: number, which = 'applicant'): Promise<Application> {
  const { federation, canary, observer, scope, gossips, outOfReach } = registrar;
  const resident = nodeResident(canary.url, observer.io);
  const watch = canary.watch(`${scope} manifest of the ${which} at hop ${hop}`, {
    claims: ({ method, path }) => method === 'GET' && path.endsWith(WELL_KNOWN),
    respond: (visit) => resident(visit) ?? jsonReply({ error: 'No such node.', code: 'not_found' }, 404),
  });
  const { node_id, node_name: name } = identityAt(url, observer.io);
  const body = JSON.stringify({ url, name, node_id, hop });
  const fetched = await observer.send(federation.url, { method: 'POST', headers: JSON_BODY, body, ...OWNER });
  const standing = await standingOf(registrar, url);
  const reply = { fetched, status: statusOf(fetched), peers: member(bodyOf(fetched), 'peers') ?? null };
  const seen = { standing, isPeer: !!standing.peer, sighting: await watch.close() };
  return { role: 'applicant', url, hop, gossips, outOfReach, ...reply, ...seen };
}

function conclusion({ federation }: Registrar, judged: Application[], sent = judged): Awaited<ReturnType<Conclude>> {
  const left = sent.filter(
    ({ isPeer, fetched, standing }) => isPeer || (standing.fetched.problem && isStatus(fetched, 200, 201)),
  );
  return {
    subjects: judged.map((value) => {
      const evidence = [...value.fetched.evidence, value.sighting.id];
      return { label: value.fetched.url, value, parent: federation.subject, evidence };
    }),
    notes: distinct(left.map(({ url }) => `canary: left behind the peer ${url}; DUADP has no request to remove one`)),
  };
}

/** The canary applies at hop 0: as itself when it is no peer yet, and else under a path. Then it applies too late. */
export async function applyToNode(registrar: Registrar, isListed: boolean): Promise<Conclude> {
  const { canary, maxHops, scope } = registrar;
  // With max_hops 0 every applicant is refused, and a refusal shows nothing.
  const first = maxHops > 0 && (await apply(registrar, isListed ? applicantUrl(registrar, 'first') : canary.url, 0));
  if (!first || isStatus(first.fetched, 404, 405, 501)) return async () => conclusion(registrar, []);
  if (!first.isPeer) return async () => conclusion(registrar, [first]);

  const beyondUrl = applicantUrl(registrar, 'beyond');
  const watch = canary.watch(`${scope} gossip about the applicant past max_hops`, {
    claims: ({ method, body }) => method === 'POST' && body.includes(new URL(beyondUrl).pathname.slice(1)),
    respond: () => jsonReply({ error: 'This is past max_hops.', code: 'too_far' }, 422),
  });
  const late = await apply(registrar, applicantUrl(registrar, 'late'), maxHops);
  const beyond = await apply(registrar, beyondUrl, maxHops + 1);
  const control = isListed ? first : await apply(registrar, applicantUrl(registrar, 'control'), 0, 'control');
  return async () => {
    const relays = await watch.close();
    const judged: Application[] = [
      first,
      { ...late, role: 'late', control },
      { ...beyond, role: 'beyond', control, relays },
    ];
    return conclusion(registrar, judged, [...judged, control]);
  };
}
