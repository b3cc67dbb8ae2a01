import type { Fetched } from '../../../../observe/fetch.js';
import { bodyOf, isStatus, statusOf } from '../../replies.js';
import type { WriteStep } from '../../rules/writes.js';
import { type NoSecondPublisher, REFUSALS } from './changes.js';
import type { Draft, Drafts } from './drafts.js';
import {
  GONE,
  impostor,
  NOBODY,
  OWNER,
  type Sender,
  STRANGER,
  succeeded,
  unclearReply,
  type WriteSession,
} from './session.js';

/** A way in which someone other than its publisher might take a resource down. */
interface Attempt {
  step: WriteStep;
  what: string;
  send(draft: Draft): Promise<Fetched>;
}

interface Means {
  /** Where the node may take revocations. */
  revocationUrls: string[];
  inventedToken: string;
  noSecondPublisher?: NoSecondPublisher;
}

function attemptsOn(session: WriteSession, { revocationUrls, inventedToken, noSecondPublisher }: Means): Attempt[] {
  const deletion = (step: WriteStep, what: string, sender: Sender): Attempt => ({
    step,
    what,
    send: (draft) => session.send('DELETE', session.urlOf(draft), sender),
  });
  const revocation = (url: string): Attempt => ({
    step: 'revoke-unauthenticated',
    what: 'a revocation with no credentials',
    send: ({ identity: { gaid }, kind, metadata: { name } }) =>
      session.send('POST', url, NOBODY, { gaid, kind, name, reason: 'publisher-request' }),
  });
  return [
    deletion('delete-unauthenticated', 'a deletion with an invented token', impostor(inventedToken)),
    ...(noSecondPublisher ? [] : [deletion('delete-by-other', 'a deletion by another publisher', STRANGER)]),
    ...revocationUrls.map(revocation),
  ];
}

/** A site may answer any unknown path with a page. */
function lacksRoute(reply: Fetched): boolean {
  return isStatus(reply, 404, 405, 501) || (isStatus(reply, 200) && reply.mediaType === 'text/html' && !bodyOf(reply));
}

/** Each attempt is on a resource of our own, and is judged by what is served afterwards as well as by its reply. */
export async function probeRemovals(session: WriteSession, drafts: Drafts, means: Means): Promise<void> {
  if (means.noSecondPublisher) session.record('delete-by-other', 'a deletion', ...means.noSecondPublisher);
  let target: { draft: Draft; isServed: boolean } | undefined;
  for (const [index, { step, what, send }] of attemptsOn(session, means).entries()) {
    if (!target) {
      const draft = drafts.named(`removal ${index}`);
      const created = await session.publish(draft, OWNER);
      if (!succeeded(created)) {
        session.record(step, what, created, { unseen: unclearReply(created, 'a further resource') });
        continue;
      }
      target = { draft, isServed: !!(await session.read(draft)).document };
    }
    const { draft, isServed } = target;
    const reply = await send(draft);
    const afterwards = isServed ? statusOf(await session.read(draft)) : undefined;
    // The route for revocations is optional, so a node that lacks it shows nothing.
    if (step === 'revoke-unauthenticated' && lacksRoute(reply) && !GONE.includes(afterwards ?? 0)) continue;
    const reception = session.recordAttempt(step, what, reply, REFUSALS, { afterwards });
    if (reception === 'refused') continue;
    if (reception === 'accepted') session.doubt(draft);
    target = undefined;
  }
}
