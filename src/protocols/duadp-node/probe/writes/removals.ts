import type { Fetched } from '../../../../observe/fetch.js';
import { bodyOf, isStatus, statusOf, succeeded, unclearReply } from '../../replies.js';
import type { WriteStep } from '../../rules/writes.js';
import { type NoSecondPublisher, REFUSALS } from './changes.js';
import type { Draft, Drafts } from './drafts.js';
import { GONE, impostor, NOBODY, OWNER, type Sender, STRANGER, type WriteSession } from './session.js';

/** A way in which someone other than its publisher might take a resource down: a deletion, or else a revocation. */
type Attempt = [step: WriteStep, what: string, sender: Sender, revocationUrl?: string];

interface Means {
  /** Where the node may take revocations. */
  revocationUrls: string[];
  inventedToken: string;
  noSecondPublisher?: NoSecondPublisher;
}

function attemptsBy({ revocationUrls, inventedToken, noSecondPublisher }: Means): Attempt[] {
  const byOther: Attempt = ['delete-by-other', 'a deletion by another publisher', STRANGER];
  return [
    ['delete-unauthenticated', 'a deletion with an invented token', impostor(inventedToken)],
    ...(noSecondPublisher ? [] : [byOther]),
    ...revocationUrls.map(
      (url): Attempt => ['revoke-unauthenticated', 'a revocation with no credentials', NOBODY, url],
    ),
  ];
}

function revocationOf({ identity: { gaid }, kind, metadata: { name } }: Draft): object {
  return { gaid, kind, name, reason: 'publisher-request' };
}

/** A site may answer any unknown path with a page. */
function lacksRoute(reply: Fetched): boolean {
  return isStatus(reply, 404, 405, 501) || (isStatus(reply, 200) && reply.mediaType === 'text/html' && !bodyOf(reply));
}

/** Each attempt is on a resource of our own, and is judged by what is served afterwards as well as by its reply. */
export async function probeRemovals(session: WriteSession, drafts: Drafts, means: Means): Promise<void> {
  if (means.noSecondPublisher) session.record('delete-by-other', 'a deletion', ...means.noSecondPublisher);
  let target: { draft: Draft; isServed: boolean } | undefined;
  for (const [index, [step, what, sender, revocationUrl]] of attemptsBy(means).entries()) {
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
    const reply = revocationUrl
      ? await session.send('POST', revocationUrl, sender, revocationOf(draft))
      : await session.send('DELETE', session.urlOf(draft), sender);
    const afterwards = isServed ? statusOf(await session.read(draft)) : undefined;
    // The route for revocations is optional, so a node that lacks it shows nothing.
    if (step === 'revoke-unauthenticated' && lacksRoute(reply) && !GONE.includes(afterwards ?? 0)) continue;
    const reception = session.recordAttempt(step, what, reply, REFUSALS, { afterwards });
    if (reception === 'refused') continue;
    if (reception === 'accepted') session.doubt(draft);
    target = undefined;
  }
}
