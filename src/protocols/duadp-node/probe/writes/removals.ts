import { fault } from '../../../../model/problems.js';
import type { Fetched } from '../../../../observe/fetch.js';
import { bodyOf, isStatus, statusOf } from '../../replies.js';
import type { Obstacle } from './changes.js';
import type { Draft, Drafts } from './drafts.js';
import {
  impostor,
  NOBODY,
  OWNER,
  refusalProblem,
  type Sender,
  STRANGER,
  succeeded,
  undecided,
  type WriteSession,
  type WriteStage,
} from './session.js';

/** A way in which someone other than its publisher might take a resource down. */
interface Attempt {
  stage: WriteStage;
  what: string;
  send(draft: Draft): Promise<Fetched>;
  /** The route is optional, so a node that lacks it shows nothing. */
  isOptional?: true;
}

interface Means {
  /** Where the node may take revocations. */
  revocationUrls: string[];
  inventedToken: string;
  noSecondPublisher?: Obstacle;
}

function attemptsOn(session: WriteSession, { revocationUrls, inventedToken, noSecondPublisher }: Means): Attempt[] {
  const deletion = (stage: WriteStage, what: string, sender: Sender): Attempt => ({
    stage,
    what,
    send: (draft) => session.send('DELETE', session.urlOf(draft), sender),
  });
  const revocation = (url: string): Attempt => ({
    stage: 'revocation-guarded',
    what: 'a revocation with no credentials',
    send: ({ identity: { gaid }, kind, metadata: { name } }) =>
      session.send('POST', url, NOBODY, { gaid, kind, name, reason: 'publisher-request' }),
    isOptional: true,
  });
  return [
    deletion('delete-guarded', 'a deletion with an invented token', impostor(inventedToken)),
    ...(noSecondPublisher ? [] : [deletion('delete-owned', 'a deletion by another publisher', STRANGER)]),
    ...revocationUrls.map(revocation),
  ];
}

/** A site may answer any unknown path with a page. */
function lacksRoute(reply: Fetched): boolean {
  return isStatus(reply, 404, 405, 501) || (isStatus(reply, 200) && reply.mediaType === 'text/html' && !bodyOf(reply));
}

/** Each attempt is on a resource of our own, and is judged by what is served afterwards as well as by its reply. */
export async function probeRemovals(session: WriteSession, drafts: Drafts, means: Means): Promise<void> {
  if (means.noSecondPublisher) session.record('delete-owned', ...means.noSecondPublisher);
  let target: { draft: Draft; isServed: boolean } | undefined;
  for (const [index, { stage, what, send, isOptional }] of attemptsOn(session, means).entries()) {
    if (!target) {
      const draft = drafts.named(`removal ${index}`);
      const created = await session.publish(draft, OWNER);
      if (!succeeded(created)) {
        session.record(stage, created, undecided(created, 'a further resource'));
        continue;
      }
      target = { draft, isServed: !!(await session.send('GET', session.urlOf(draft), NOBODY)).document };
    }
    const { draft, isServed } = target;
    const reply = await send(draft);
    const isGone = isServed && isStatus(await session.send('GET', session.urlOf(draft), NOBODY), 404, 410, 403);
    if (!isGone && isOptional && lacksRoute(reply)) continue;
    const details = { found: `status ${statusOf(reply)}`, expected: 'status 401 or 403' };
    const problem = isGone
      ? fault('accepted', `after ${what}, the resource is gone`, details)
      : refusalProblem(reply, what, stage === 'delete-owned' ? 403 : 401, 401, 403, 404, 405, 501);
    session.record(stage, reply, problem);
    if (!problem) continue;
    if (problem.outcome === 'fail') session.doubt(draft);
    target = undefined;
  }
}
