import { hostOf, isAtOrUnder } from '../../../../base/names.js';
import { distinct, textsAt } from '../../../../base/values.js';
import { locateDidWeb } from '../../../../crypto/did.js';
import type { Collection, Facts } from '../../../../engine/facts.js';
import { notAttempted, type Problem } from '../../../../model/problems.js';
import type { Collecting } from '../../../kit/protocol.js';
import type { List } from '../../lists.js';
import type { DuadpNode } from '../../manifest.js';
import { itemUrl } from '../../replies.js';
import { probeDeletion, probeRevocation, probeUnknownNames, probeUpdates } from './changes.js';
import { Drafts } from './drafts.js';
import { probeAuthentication, probeCreation, probeTiers, probeValidation } from './publishing.js';
import { probeRegistration } from './registration.js';
import { probeRemovals } from './removals.js';
import { SECOND_WRITE_TOKEN, WRITE_TOKEN, WriteSession } from './session.js';

interface Written {
  collection: Collection;
  notes: string[];
}

const unwritten = (gap?: Problem): Written => ({ collection: { subjects: [], gap }, notes: [] });

/** Nothing is written without the token that cleans up, nor outside the domain whose owner agreed. */
function obstacleTo(urls: string[], { run, target }: Collecting): Problem | undefined {
  if (!run.credentials?.includes(WRITE_TOKEN)) {
    return notAttempted('needs-token', `set ${WRITE_TOKEN} to a bearer token that may write to the node`);
  }
  const foreign = urls.find((url) => !isAtOrUnder(hostOf(new URL(url)), target.host));
  return foreign ? notAttempted('other-domain', `nothing is written to ${foreign}, outside ${target.host}`) : undefined;
}

/** The reference node takes its peers' revocations under the federation endpoint, and declares that nowhere. */
function revocationUrlsOf({ endpoints }: DuadpNode, context: Collecting): string[] {
  const federation = endpoints.get('federation');
  const urls = [federation && itemUrl(federation.url, 'revocations'), endpoints.get('revocations')?.url];
  return distinct(urls.flatMap((url) => (url && !obstacleTo([url], context) ? url : [])));
}

async function writeResources(node: DuadpNode, lists: List[], context: Collecting): Promise<Written> {
  const { observer, run, target } = context;
  const list = lists.find(({ front }) => front.items) ?? lists[0];
  const publishes = textsAt(node.manifest.value, 'capabilities').includes('publishing');
  const endpoint = node.endpoints.get('publish') ?? (publishes ? list?.endpoint : undefined);
  if (!endpoint || !list) return unwritten();
  const obstacle = obstacleTo([endpoint.url, list.endpoint.url], context);
  if (obstacle) return unwritten(obstacle);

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
      await probeAuthentication(session, drafts, inventedToken);
      await probeValidation(session, drafts);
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
  return { collection: { subjects: session.subjects }, notes: session.notes };
}

async function writePeers(node: DuadpNode, context: Collecting): Promise<Written> {
  const endpoint = node.endpoints.get('federation');
  const obstacle = endpoint && obstacleTo([endpoint.url], context);
  if (!endpoint || obstacle) return unwritten(obstacle);
  const session = new WriteSession(context, endpoint.subject, endpoint.url, endpoint.url);
  await probeRegistration(session, endpoint.url, context.observer.io.nonce('applicant'));
  return { collection: { subjects: session.subjects }, notes: session.notes };
}

export async function examineWrites(
  node: DuadpNode,
  lists: List[],
  context: Collecting,
): Promise<{ facts: Facts; notes: string[] }> {
  if (!context.run.optIns.includes('allow-writes')) return { facts: {}, notes: [] };
  const resources = await writeResources(node, lists, context);
  const peers = await writePeers(node, context);
  return {
    facts: { writes: resources.collection, registrations: peers.collection },
    notes: [...resources.notes, ...peers.notes],
  };
}
