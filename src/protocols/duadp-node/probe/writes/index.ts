import { hostOf } from '../../../../base/names.js';
import { distinct, textsAt } from '../../../../base/values.js';
import { locateDidWeb } from '../../../../crypto/did.js';
import type { Collection } from '../../../../engine/facts.js';
import type { Collecting } from '../../../kit/protocol.js';
import type { NodeProbed } from '../../collections.js';
import type { DuadpNode, List } from '../../node.js';
import type { NodeReading } from '../../read/node.js';
import { isStatus, itemUrl, statusOf } from '../../replies.js';
import type { WriteFact, WriteStep } from '../../rules/writes.js';
import { probeDeletion, probeRevocation, probeUnknownNames, probeUpdates } from './changes.js';
import { Drafts } from './drafts.js';
import { probeCreation, probeRefusals, probeTiers } from './publishing.js';
import { probeRemovals } from './removals.js';
import { NOBODY, OWNER, obstacleToWriting, SECOND_WRITE_TOKEN, type Sender, WriteSession } from './session.js';

interface Written extends Collection<WriteFact> {
  notes?: string[];
}

/** The reference node takes its peers' revocations under the federation endpoint, and declares that nowhere. */
function revocationUrlsOf({ endpoints }: DuadpNode, context: Collecting): string[] {
  const federation = endpoints.get('federation');
  const urls = [federation && itemUrl(federation.url, 'revocations'), endpoints.get('revocations')?.url];
  return distinct(urls.flatMap((url) => (url && !obstacleToWriting([url], context) ? url : [])));
}

async function writeResources(node: DuadpNode, lists: List[], context: Collecting): Promise<Written> {
  const { observer, run, target } = context;
  const list = lists.find(({ front }) => front.items) ?? lists[0];
  const publishes = textsAt(node.manifest.value, 'capabilities').includes('publishing');
  const endpoint = node.endpoints.get('publish') ?? (publishes ? list?.endpoint : undefined);
  if (!endpoint || !list) return { subjects: [] };
  const gap = obstacleToWriting([endpoint.url, list.endpoint.url], context);
  if (gap) return { subjects: [], gap };

  const session = new WriteSession(context, endpoint.subject, list.endpoint.url, endpoint.url);
  const namespaces = [
    ...node.dids.flatMap((did) => locateDidWeb(did)?.host ?? []),
    target.host,
    ...node.manifestUrls.map((url) => hostOf(new URL(url))),
  ];
  const drafts = new Drafts(observer.io, namespaces[0] as string, list.type, node.manifest.label);
  try {
    const draft = drafts.named('sound');
    if (await probeCreation(session, draft, namespaces)) {
      const inventedToken = observer.io.nonce('invented token');
      await probeRefusals(session, drafts, inventedToken);
      await probeTiers(session, drafts);
      const hasSecondToken = !!run.credentials?.includes(SECOND_WRITE_TOKEN);
      const noSecondPublisher = await probeUpdates(session, drafts, draft, hasSecondToken);
      await probeRevocation(session, drafts);
      await probeDeletion(session, draft);
      await probeUnknownNames(session, drafts);
      const revocationUrls = revocationUrlsOf(node, context);
      await probeRemovals(session, drafts, { revocationUrls, inventedToken, noSecondPublisher });
    }
  } finally {
    await session.cleanUp();
  }
  return { subjects: session.subjects, notes: session.notes };
}

/** The applicants are under `.invalid`, so a node that looks for their manifests troubles nobody. */
async function writePeers(node: DuadpNode, context: Collecting): Promise<Written> {
  const endpoint = node.endpoints.get('federation');
  const gap = endpoint && obstacleToWriting([endpoint.url], context);
  if (!endpoint || gap) return { subjects: [], gap };
  const session = new WriteSession(context, endpoint.subject, endpoint.url, endpoint.url);
  const name = `assay-probe-${context.observer.io.nonce('applicant')}`;
  const attempts: [WriteStep, string, Sender, url: string | undefined, refusals: number[]][] = [
    ['register-unauthenticated', 'a registration with no credentials', NOBODY, `https://${name}-1.invalid`, [401, 403]],
    ['register-invalid', 'a registration with no "url"', OWNER, undefined, [400, 422]],
    ['register-invalid', 'an applicant that has no manifest', OWNER, `https://${name}-2.invalid`, [400, 409, 422, 424]],
  ];
  const notes: string[] = [];
  for (const [step, what, sender, url, refusals] of attempts) {
    const reply = await session.send('POST', endpoint.url, sender, { url, name });
    // A node that only lists its peers takes no registrations, and no rule says that it must.
    if (isStatus(reply, 404, 405, 501)) break;
    const isAccepted = session.recordAttempt(step, what, reply, refusals) === 'accepted';
    if (!isAccepted && (reply.unsent || (statusOf(reply) ?? 500) < 500)) continue;
    const certainty = isAccepted ? 'left behind' : 'may have left behind';
    notes.push(`the write checks ${certainty} the peer ${url ?? name}; DUADP has no request to remove one`);
  }
  return { subjects: session.subjects, notes };
}

export async function examineWrites({ node, lists }: NodeReading, context: Collecting): Promise<NodeProbed> {
  if (!context.run.optIns.includes('allow-writes')) return { facts: {}, notes: [] };
  const writes = await writeResources(node, lists, context);
  const registrations = await writePeers(node, context);
  return { facts: { writes, registrations }, notes: [writes, registrations].flatMap(({ notes = [] }) => notes) };
}
