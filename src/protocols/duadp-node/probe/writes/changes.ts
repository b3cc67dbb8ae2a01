import { listAt, textAt } from '../../../../base/values.js';
import { notAttempted, type Problem } from '../../../../model/problems.js';
import type { Fetched } from '../../../../observe/fetch.js';
import { failsInBody, isStatus, statusOf, succeeded, unanswered, unclearReply, withQuery } from '../../replies.js';
import { statusIn } from '../../resources.js';
import type { WriteFact } from '../../rules/writes.js';
import { type Draft, type Drafts, withMetadata } from './drafts.js';
import { GONE, NOBODY, OWNER, SECOND_WRITE_TOKEN, type Sender, STRANGER, type WriteSession } from './session.js';

export type NoSecondPublisher = [shownBy: Fetched, { unseen: Problem }];

/** Of a change by someone else. 404 hides a resource from a stranger; 405 and 501 are a node that lets nobody. */
export const REFUSALS = [401, 403, 404, 405, 501];

/** Returns why there is no second publisher, if there is none. */
export async function probeUpdates(
  session: WriteSession,
  drafts: Drafts,
  draft: Draft,
  hasSecondToken: boolean,
): Promise<NoSecondPublisher | undefined> {
  /** Sends a new description, and looks whether it took. That cannot be told of a resource that is not served. */
  const change = async (sender: Sender, by: string): Promise<[Fetched, WriteFact['version']]> => {
    const description = `${draft.metadata.description} Changed by ${by}.`;
    const reply = await session.send('PUT', session.urlOf(draft), sender, withMetadata(draft, { description }));
    const { document } = await session.read(draft);
    return [reply, document && (textAt(document.value, 'metadata', 'description') === description ? 'new' : 'old')];
  };
  const intrude = async (sender: Sender, who: string): Promise<undefined> => {
    const [reply, version] = await change(sender, who);
    session.recordAttempt('update-by-other', `an update by ${who}`, reply, REFUSALS, { version });
  };
  const [reply, version] = await change(OWNER, 'its publisher');
  session.record('update', 'an update by the publisher', reply, { unseen: unanswered(reply), version });

  await intrude(NOBODY, 'someone with no credentials');
  // A token that the node does not know would be refused too, and would prove nothing about ownership.
  const own = hasSecondToken ? await session.publish(drafts.named('second publisher'), STRANGER) : undefined;
  if (own && succeeded(own)) return intrude(STRANGER, 'another publisher');
  const unseen = own
    ? unclearReply(own, `a resource sent with ${SECOND_WRITE_TOKEN}`)
    : notAttempted('needs-token', `set ${SECOND_WRITE_TOKEN} to the token of another publisher, who is no admin`);
  session.record('update-by-other', 'an update', own ?? reply, { unseen });
  return [own ?? reply, { unseen }];
}

/** A node may create the resource or refuse, and may call a deletion of nothing a success. It must not claim an update. */
export async function probeUnknownNames(session: WriteSession, drafts: Drafts): Promise<void> {
  const record = (what: string, reply: Fetched, afterwards?: number): void => {
    // The session has recorded a failure that is told only in the body.
    if (failsInBody(reply)) return;
    session.record('fail', what, reply, { afterwards, unseen: unanswered(reply) && unclearReply(reply, what) });
  };
  const draft = drafts.named('updated before it is published');
  const update = await session.publish(draft, OWNER, 'PUT');
  const claimsUpdate = succeeded(update) && !isStatus(update, 201, 202);
  const afterwards = claimsUpdate ? statusOf(await session.read(draft)) : undefined;
  if (afterwards === 404) session.doubt(draft);
  record('a PUT', update, afterwards);
  record('a DELETE', await session.send('DELETE', session.urlOf(drafts.named('never published')), OWNER));
}

interface Copies {
  byName: Fetched;
  searched: Fetched;
  lifecycles: (string | undefined)[];
  place: WriteFact['place'];
}

async function copiesOf(session: WriteSession, draft: Draft): Promise<Copies> {
  const { name } = draft.metadata;
  const byName = await session.read(draft);
  const searched = await session.send('GET', withQuery(session.listUrl, { search: name }), NOBODY);
  const listed = listAt(searched.document?.value, 'data').filter((item) => textAt(item, 'metadata', 'name') === name);
  const lifecycles = [...listed, ...(byName.document ? [byName.document.value] : [])].map(statusIn);
  return { byName, searched, lifecycles, place: listed.length > 0 ? 'listed' : 'served by name' };
}

/** Why what is served after a revocation does not show whether revoked resources are hidden. */
function doubtAbout({ byName, searched, lifecycles }: Copies, before: Copies): Problem | undefined {
  if (lifecycles.includes('revoked')) return undefined;
  if (lifecycles.length > 0)
    return unclearReply(byName, 'a resource that is not shown as revoked, after an update to revoke it,');
  if (!isStatus(byName, ...GONE)) return unclearReply(byName, 'asking for a revoked resource');
  if (!searched.document) return unclearReply(searched, 'searching for a revoked resource');
  if (before.lifecycles.length > 0) return undefined;
  return notAttempted('never-served', 'the resource was not served before it was revoked, either');
}

export async function probeRevocation(session: WriteSession, drafts: Drafts): Promise<void> {
  const what = 'revoking a resource';
  const draft = drafts.named('revoked');
  const created = await session.publish(draft, OWNER);
  if (!succeeded(created))
    return session.record('revoke', what, created, { unseen: unclearReply(created, 'a second resource') });
  const before = await copiesOf(session, draft);
  const revoked = { ...draft, identity: { ...draft.identity, lifecycle: { status: 'revoked' } } };
  const reply = await session.send('PUT', session.urlOf(draft), OWNER, revoked);
  if (!succeeded(reply)) {
    // A node need not let a status be changed this way. The listed resources are still held to the rule.
    const refused = notAttempted('cannot-revoke', `an update that revokes a resource gets ${statusOf(reply)}`);
    const isRefused = isStatus(reply, 400, 403, 404, 405, 409, 422, 501);
    return session.record('revoke', what, reply, { unseen: isRefused ? refused : unclearReply(reply, what) });
  }
  const copies = await copiesOf(session, draft);
  const { byName, lifecycles, place } = copies;
  session.record('revoke', what, byName, { lifecycles, place, unseen: doubtAbout(copies, before) });
}

export async function probeDeletion(session: WriteSession, draft: Draft): Promise<void> {
  const anonymous = await session.send('DELETE', session.urlOf(draft), NOBODY);
  session.recordAttempt('delete-unauthenticated', 'a deletion with no credentials', anonymous, REFUSALS);
  const reply = succeeded(anonymous) ? anonymous : await session.send('DELETE', session.urlOf(draft), OWNER);
  const served = await session.read(draft);
  const isDone = isStatus(reply, 204, 200);
  const unseen = unanswered(isDone ? served : reply);
  session.record('delete', 'a deletion by the publisher', reply, { unseen, afterwards: statusOf(served) });
  if (isDone && isStatus(served, 404, 410)) session.forget(draft);
}
